"""Give each utterance the speech that it comes from, and split it where the speaker changes."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from castlist.text_aligner.labels import Label
from castlist.text_aligner.settings import AlignmentSettings
from castlist.text_aligner.subtitles.utterances import Utterance, share_time
from castlist.text_aligner.words import Word, ends_sentence


class Vote(NamedTuple):
    """What one matched word says of its speaker."""

    speech: int
    """An index into `Script.speeches`."""
    label: Label
    evidence: int


@dataclass(frozen=True)
class Attribution:
    """An utterance, or one speaker's share of it, and its source in the script."""

    utterance: Utterance
    words: int
    speech: int | None
    """An index into `Script.speeches`, or `None` where the evidence is too weak."""
    evidence: int = 0
    """What its words hold for that speech's speaker."""


def attribute(
    utterance: Utterance, words: Sequence[Word], votes: Sequence[Vote | None], settings: AlignmentSettings
) -> Iterator[Attribution]:
    """Share out one utterance, given its words and each word's vote."""
    changes = [] if utterance.label else _speaker_changes(words, votes, settings)
    offsets = [0, *(_cut_before(utterance.text, words, at) for at in changes), len(utterance.text)]
    texts = [utterance.text[start:end].strip() for start, end in pairwise(offsets)]
    times = share_time(utterance.start, utterance.end, texts)
    runs = pairwise([0, *changes, len(words)])
    for (first, stop), text, (start, end) in zip(runs, texts, times, strict=True):
        share = replace(utterance, start=start, end=end, text=text, marked=utterance.marked or first > 0)
        yield Attribution(share, stop - first, *_elect(votes[first:stop], settings))


def drop_chance_matches(
    attributions: Sequence[Attribution], settings: AlignmentSettings
) -> list[Attribution]:
    """Unname the weak matches in dialogue that the script lacks, where any `Yes.` would find a speaker."""

    def is_close(share: Attribution) -> bool:
        return share.speech is not None and share.evidence >= settings.firm_evidence_per_word * share.words

    def is_firm(share: Attribution) -> bool:
        return is_close(share) and share.evidence >= settings.firm_evidence

    kept: list[Attribution] = []
    for _, group in groupby(attributions, key=is_firm):
        run = list(group)
        unnamed = sum(share.words for share in run if share.speech is None)
        if unnamed >= max(settings.unscripted_words, sum(share.words for share in run) / 2):
            # Close matches that lead on from a firm turn, or up to one, belong to its passage.
            loose = [at for at, share in enumerate(run) if not is_close(share)]
            lacking = slice(loose[0], loose[-1] + 1)
            run[lacking] = [replace(share, speech=None) for share in run[lacking]]
        kept += run
    return kept


def fill_enclosed(attributions: Sequence[Attribution], settings: AlignmentSettings) -> list[Attribution]:
    """Give a reworded passage the speech that lies on both sides of it, unless a dash marks another voice."""
    runs = [list(run) for _, run in groupby(attributions, key=lambda share: share.speech)]
    for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
        if (
            run[0].speech is None
            and before[-1].speech == after[0].speech
            and sum(share.words for share in run) <= settings.enclosed_words
            and not any(share.utterance.marked for share in [*run, after[0]])
        ):
            run[:] = [replace(share, speech=after[0].speech) for share in run]
    return [share for run in runs for share in run]


def fill_sentences(attributions: Sequence[Attribution], settings: AlignmentSettings) -> list[Attribution]:
    """Give an unmatched cue the speech of the neighbour with which it shares a sentence."""
    shares = list(attributions)
    pairs = enumerate(pairwise(share.utterance for share in shares), start=1)
    joined = [at for at, (first, second) in pairs if _runs_on(first, second, settings)]
    for at, neighbour in [*((at, at - 1) for at in joined), *((at - 1, at) for at in reversed(joined))]:
        if shares[at].speech is None:
            shares[at] = replace(shares[at], speech=shares[neighbour].speech)
    return shares


def _runs_on(first: Utterance, second: Utterance, settings: AlignmentSettings) -> bool:
    """Whether a sentence plainly crosses from one to the next. Unpunctuated subtitles never show that."""
    return (
        (first.text[-1].isalnum() or first.text.endswith(","))
        and second.text[0].islower()
        and ends_sentence(second.text)
        and not second.marked
        and second.start - first.end <= settings.sentence_pause
    )


def _speaker_changes(
    words: Sequence[Word], votes: Sequence[Vote | None], settings: AlignmentSettings
) -> list[int]:
    """The words at which another speaker takes over: Viterbi over the speakers, with a cost per change."""
    best: dict[tuple[str, ...], tuple[float, list[int]]] = {
        vote.label.names: (0, []) for vote in votes if vote
    }
    if len(best) < 2:
        return []
    for at, (word, vote) in enumerate(zip(words, votes, strict=True)):
        lead, lead_changes = max(best.values())
        changed = lead - (settings.change_at_break if word.opens else settings.change_in_sentence)
        for names, (score, changes) in best.items():
            if changed > score:
                score, changes = changed, [*lead_changes, at]
            best[names] = (score + (vote.evidence if vote and vote.label.names == names else 0), changes)
    return max(best.values())[1]


def _cut_before(text: str, words: Sequence[Word], at: int) -> int:
    """Cut at a space, so that a full stop stays with the word before and an opening quote goes on."""
    gap = range(words[at - 1].end, words[at].start)
    space = text.rfind(" ", gap.start, gap.stop)
    opening = (offset for offset in gap if unicodedata.category(text[offset]) in ("Ps", "Pi"))
    return space if space >= 0 else next(opening, gap.stop)


def _elect(votes: Sequence[Vote | None], settings: AlignmentSettings) -> tuple[int | None, int]:
    """The speech with the most evidence, if its speaker has enough for so many words, and that evidence."""
    by_speech: Counter[int] = Counter()
    for vote in filter(None, votes):
        by_speech[vote.speech] += vote.evidence
    if not by_speech:
        return None, 0
    [(speech, _)] = by_speech.most_common(1)
    names = next(vote.label.names for vote in votes if vote and vote.speech == speech)
    support = sum(vote.evidence for vote in votes if vote and vote.label.names == names)
    return (speech if support >= settings.evidence_per_word * len(votes) else None), support
