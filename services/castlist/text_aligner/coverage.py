"""Say how much of the dialogue has no speaker, and why two texts do not belong together."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from castlist.text_aligner.settings import AlignmentSettings, CoverageSettings
from castlist.text_aligner.words import Word
from castlist_core.records.base import Span
from castlist_core.records.text import Turn


def unmatched_stretches(turns: Sequence[Turn], settings: CoverageSettings) -> Iterator[Span]:
    """Where several turns in a row have no speaker. `turns` are in time order."""
    for named, group in groupby(turns, key=lambda turn: bool(turn.speakers)):
        run = list(group)
        if not named and len(run) >= settings.unmatched_turns:
            yield Span(start=run[0].start, end=max(turn.end for turn in run))


def coverage_notes(matched: float, script_name: str | None, settings: CoverageSettings) -> tuple[str, ...]:
    """A warning, if the share of words that have a speaker is low."""
    if matched >= settings.low_share:
        return ()
    cause = (
        f"{script_name} may be a draft, or cover only a part of the episode"
        if script_name
        else "the subtitles name too few speakers, and no script was given"
    )
    return (f"Only {matched:.0%} of the dialogue has a speaker: {cause}.",)


def cause_of_mismatch(said: Sequence[Word], written: Sequence[Word], settings: AlignmentSettings) -> str:
    """Any two texts in one language share most of their words, though not in runs."""
    shorter, longer = sorted((said, written), key=len)
    if len(longer) < settings.vocabulary_words:
        return "It may be of another episode, another language or an early draft"
    vocabulary = {word.key for word in longer}
    if sum(word.key in vocabulary for word in shorter) < settings.vocabulary_share * len(shorter):
        return "They have few words in common, so one is probably in another language"
    return "They seem to share a language, so it is probably of another episode or an early draft"
