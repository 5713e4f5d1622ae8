"""Chain the runs of words that both texts share into passages, in whatever order the edit left them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from castlist.text_aligner.settings import AlignmentSettings


class Anchor(NamedTuple):
    """A run of words that both texts share, by the positions of its first word."""

    said: int
    written: int


Passage = list[Anchor]
"""Anchors that follow one another closely in both texts."""


class _Chain(NamedTuple):
    """The best way found to explain the subtitles up to an anchor."""

    score: float
    anchor: Anchor
    previous: int
    """An index into the list of chains, or -1 at the start."""
    jumped: bool


def find_passages(anchors: Iterable[Anchor], jump: float, settings: AlignmentSettings) -> list[Passage]:
    """The passages that best explain the subtitles, in the order heard. `anchors` must rise in `said`.

    Each anchor earns one, and each passage costs `jump`. A word of the subtitles lies in one passage
    at most, but a word of the script may lie in many, as it does when a recap repeats it.
    """
    chains = _chains(anchors, jump, settings.reach_words)
    at = max(range(len(chains)), key=lambda at: chains[at].score, default=-1)
    if at < 0 or chains[at].score <= 0:
        return []
    passages: list[Passage] = [[]]
    while at >= 0:
        passages[-1].append(chains[at].anchor)
        if chains[at].jumped:
            passages.append([])
        at = chains[at].previous
    return list(_believed([passage[::-1] for passage in reversed(passages) if passage], settings))


def _chains(anchors: Iterable[Anchor], jump: float, reach: int) -> list[_Chain]:
    chains: list[_Chain] = []
    # Recent chains by where they end in the script, so that an anchor looks only at those within reach.
    recent: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=reach))
    best, best_score = -1, 0.0
    for _, rivals in groupby(anchors, key=lambda anchor: anchor.said):
        first = len(chains)
        for anchor in rivals:
            chain = _Chain(best_score - jump + 1, anchor, best, jumped=True)
            band = anchor.written // reach
            for at in (*reversed(recent[band]), *reversed(recent[band - 1])):
                last = chains[at]
                heard, read = anchor.said - last.anchor.said, anchor.written - last.anchor.written
                if heard <= reach and 0 < read <= reach:
                    # Drifting by the whole reach costs what an anchor earns.
                    score = last.score + 1 - abs(heard - read) / reach
                    if score > chain.score:
                        chain = _Chain(score, anchor, at, jumped=False)
                    if heard == read == 1:
                        break
            chains.append(chain)
        for at in range(first, len(chains)):
            recent[chains[at].anchor.written // reach].append(at)
            if chains[at].score > best_score:
                best, best_score = at, chains[at].score
    return chains


def _believed(passages: Sequence[Passage], settings: AlignmentSettings) -> Iterator[Passage]:
    """Drop the short passages that are out of order: any script holds some long stock phrase."""
    for at, passage in enumerate(passages):
        around = passages[max(at - 1, 0) : at + 2]
        starts = [other[0].written for other in around]
        is_placed = len(around) == len(passages) or len(around) == 3
        if len(passage) >= settings.moved_anchors or (is_placed and starts == sorted(starts)):
            yield passage
