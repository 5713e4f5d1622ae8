"""Find who speaks when: subtitles give the words and their times, and a script gives the speakers."""

from collections.abc import Sequence
from itertools import islice

from castlist.text_aligner.attribution import (
    Attribution,
    Vote,
    attribute,
    drop_chance_matches,
    fill_enclosed,
    fill_sentences,
)
from castlist.text_aligner.cast import Cast
from castlist.text_aligner.cast_file import read_cast_file
from castlist.text_aligner.coverage import cause_of_mismatch, coverage_notes, unmatched_stretches
from castlist.text_aligner.labels import Label
from castlist.text_aligner.scenes import time_scenes
from castlist.text_aligner.scripts.reader import read_script
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.settings import TextSettings
from castlist.text_aligner.subtitles.cue import Cue
from castlist.text_aligner.subtitles.reader import read_subtitles
from castlist.text_aligner.subtitles.utterances import Utterance, utterances_of
from castlist.text_aligner.text_file import TextFile
from castlist.text_aligner.word_alignment import Compounds, align_words
from castlist.text_aligner.words import words_of
from castlist_core.errors import RefusedInput
from castlist_core.records.text import AlignedText, Alignment, Turn

_SETTINGS = TextSettings()


def align_text(
    subtitles: TextFile,
    script: TextFile | None,
    cast: TextFile | None = None,
    frame_rate: float | None = None,
) -> AlignedText:
    """The turns and scenes of an episode. With no script, only the subtitles' own labels name speakers.

    Raises `RefusedInput` if a file cannot be read, or if the files do not belong together.
    """
    return align_cues(read_subtitles(subtitles, frame_rate), subtitles.name, script, cast)


def align_cues(
    cues: Sequence[Cue], source: str, script: TextFile | None, cast_file: TextFile | None
) -> AlignedText:
    """The same, for cues that have been read. `source` is what messages call them."""
    listed = read_cast_file(cast_file) if cast_file else ()
    utterances = utterances_of(cues, _SETTINGS.layout)
    if not utterances:
        raise RefusedInput(source, "none of its cues holds any dialogue")

    if script is None:
        written = Script(scenes=(), speeches=())
        shares = [Attribution(utterance, len(words_of(utterance.text)), None) for utterance in utterances]
    else:
        written = read_script(script, _SETTINGS.layout)
        shares = _attribute_all(utterances, source, written, script.name)

    labels = [utterance.label for utterance in utterances if utterance.label]
    cast = Cast(written, labels, _SETTINGS.cast, listed)
    turns = [_turn(share, written, cast) for share in shares]
    named = sum(share.words for share, turn in zip(shares, turns, strict=True) if turn.speakers)
    matched = named / sum(share.words for share in shares)
    turns.sort(key=lambda turn: turn.start)
    members = cast.members({name for turn in turns for name in turn.speakers})
    return AlignedText(
        turns=tuple(turns),
        scenes=tuple(time_scenes(written, shares, cast)),
        alignment=Alignment(
            matched=matched,
            unmatched=tuple(unmatched_stretches(turns, _SETTINGS.coverage)),
            aliases={alias: member.name for member in members for alias in member.aliases},
        ),
        cast=members,
        notes=coverage_notes(matched, script.name if script else None, _SETTINGS.coverage),
    )


def _attribute_all(
    utterances: Sequence[Utterance], source: str, script: Script, script_name: str
) -> list[Attribution]:
    """Each speaker's share of each utterance. A script that has too little in common with them is refused."""
    said = [words_of(utterance.text) for utterance in utterances]
    all_said = [word for words in said for word in words]
    settings = _SETTINGS.alignment.in_letters(sum(word.is_letter for word in all_said) / len(all_said))
    compounds = Compounds(all_said)
    written = [
        (at, word)
        for at, speech in enumerate(script.speeches)
        for word in compounds.respell(words_of(speech.text))
    ]
    all_written = [word for _, word in written]
    alignment = align_words(all_said, all_written, settings)
    if alignment.anchored < settings.anchored_share:
        raise RefusedInput(
            script_name,
            f"it does not match {source}: only {alignment.anchored:.0%} of the dialogue agrees. "
            + cause_of_mismatch(all_said, all_written, settings),
        )

    votes: list[Vote | None] = [None] * len(all_said)
    for match in alignment.matches:
        speech, _ = written[match.written]
        votes[match.said] = Vote(speech, script.speeches[speech].label, match.evidence)
    remaining = iter(votes)
    shares = [
        share
        for utterance, words in zip(utterances, said, strict=True)
        for share in attribute(utterance, words, list(islice(remaining, len(words))), settings)
    ]
    return fill_sentences(fill_enclosed(drop_chance_matches(shares, settings), settings), settings)


def _turn(share: Attribution, script: Script, cast: Cast) -> Turn:
    utterance = share.utterance
    label = Label() if share.speech is None else script.speeches[share.speech].label
    # The subtitler saw who spoke, but often writes `MAN` for someone whom the script names.
    if (own := utterance.label) and (cast.is_scripted(own) or not label.names):
        agrees = cast.speakers(own) == cast.speakers(label)
        label = Label(own.names, own.off_screen or (agrees and label.off_screen))
    return Turn(
        start=round(utterance.start, 3),
        end=round(utterance.end, 3),
        speakers=cast.speakers(label),
        text=utterance.text,
        off_screen=label.off_screen,
    )
