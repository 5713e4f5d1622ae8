"""Match the subtitles' words to the script's (Everingham et al., section 2.1), in two passes.

One pass over single words would scatter a short excerpt across a whole script, since every common
word has a match somewhere. So runs of words are chained first, into passages, and single words
are matched only near those.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from castlist.text_aligner.forward_path import Match, heaviest_path
from castlist.text_aligner.passages import Anchor, Passage, find_passages
from castlist.text_aligner.settings import AlignmentSettings
from castlist.text_aligner.words import Word


@dataclass(frozen=True)
class WordAlignment:
    matches: list[Match]
    anchored: float
    """The share of the shorter text's words that lie in anchors. Chance leaves it near zero."""


class _Guide(NamedTuple):
    """An anchor, with what the second pass must know of it."""

    said: int
    written: int
    passage: int
    reading: int
    """How often the subtitles have gone back in the script before it."""


def align_words(said: Sequence[Word], written: Sequence[Word], settings: AlignmentSettings) -> WordAlignment:
    """Align the subtitles' words, `said`, with the script's. Neither may be empty."""
    shorter = min(len(said), len(written))
    length = min(settings.anchor_words, shorter)
    # A text of a line or two cannot hold as many anchors as are asked of a longer one.
    jump = min(settings.jump_anchors, shorter / (2 * length) - 0.5)
    passages = find_passages(_shared_runs(said, written, length, settings), max(jump, 0.5), settings)
    guides = list(_guides(passages))
    # Each reading has a copy of the script to itself, laid after the last. One forward path then
    # serves them all, and settles to which of two passages the words between them belong.
    path = heaviest_path(_matches_near(guides, said, written, length, settings.reach_words))
    matches = [match._replace(written=match.written % len(written)) for match in path]
    anchored = {guide.said + step for guide in guides for step in range(length)}
    return WordAlignment(matches, min(1.0, len(anchored) / shorter))


def _runs(words: Sequence[Word], length: int) -> Iterator[tuple[str, ...]]:
    keys = [word.key for word in words]
    return zip(*(keys[step:] for step in range(length)), strict=False)


def _places(words: Sequence[Word], length: int) -> dict[tuple[str, ...], list[int]]:
    places = defaultdict(list)
    for at, run in enumerate(_runs(words, length)):
        places[run].append(at)
    return places


def _shared_runs(
    said: Sequence[Word], written: Sequence[Word], length: int, settings: AlignmentSettings
) -> Iterator[Anchor]:
    places = _places(written, length)
    for at, run in enumerate(_runs(said, length)):
        if len(found := places.get(run, [])) <= settings.anchor_repeats:
            yield from (Anchor(at, place) for place in found)


def _guides(passages: Sequence[Passage]) -> Iterator[_Guide]:
    reading, reached = 0, -1
    for at, passage in enumerate(passages):
        reading += passage[0].written <= reached
        reached = passage[-1].written
        yield from (_Guide(*anchor, at, reading) for anchor in passage)


def _matches_near(
    guides: Sequence[_Guide], said: Sequence[Word], written: Sequence[Word], length: int, reach: int
) -> Iterator[Match]:
    """Pair each subtitle word with the equal script words near where the anchors on either side put it."""
    places = _places(written, 1)
    guided_at = [guide.said for guide in guides]
    claimed = {guide.written + step for guide in guides for step in range(length)}
    for at, word in enumerate(said):
        equal = places.get((word.key,), [])
        following = bisect_right(guided_at, at)
        sides = guides[max(following - 1, 0) : following + 1]
        is_inside = len(sides) == 2 and sides[0].passage == sides[1].passage
        near: set[tuple[int, int]] = set()
        for guide in (side for side in sides if abs(at - side.said) <= reach):
            expected = guide.written + at - guide.said
            for place in equal[bisect_left(equal, expected - reach) : bisect_right(equal, expected + reach)]:
                # A passage does not spread over lines that were heard elsewhere.
                if is_inside or place not in claimed or (place == expected and 0 <= at - guide.said < length):
                    near.add((guide.reading, place))
        for reading, place in near:
            if evidence := _evidence(said, at, written, place):
                yield Match(at, reading * len(written) + place, evidence)


def _evidence(said: Sequence[Word], at: int, written: Sequence[Word], place: int) -> int:
    """One for the word, and one for each side on which both texts have the same word or a sentence's edge.

    So a lone `No.` prefers a speech that is just that to a `no` in the middle of another. A letter earns
    nothing by itself, as an alphabet is small enough for any line to hold it.
    """
    ours, theirs = said[at], written[place]
    left = ours.opens and theirs.opens
    if not (ours.opens or theirs.opens):
        left = said[at - 1].key == written[place - 1].key
    right = ours.closes and theirs.closes
    if not (ours.closes or theirs.closes):
        right = said[at + 1].key == written[place + 1].key
    return (not ours.is_letter) + left + right


class Compounds:
    """How one text joins and parts its words, so that `goodnight` can match `good night` in any language."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._whole = {word.key for word in words}
        self._parted = {a.key + b.key: (a.key, b.key) for a, b in pairwise(words) if not a.closes}

    def respell(self, words: Sequence[Word]) -> Iterator[Word]:
        """Another text's words, joined or parted wherever this text has them only the other way."""
        at = 0
        while at < len(words):
            word = words[at]
            at += 1
            if word.key in self._parted and word.key not in self._whole:
                first, second = self._parted[word.key]
                yield word._replace(key=first, closes=False)
                yield word._replace(key=second, opens=False)
            elif not word.closes and self._is_only_whole(joined := word.key + words[at].key):
                yield word._replace(key=joined, end=words[at].end, closes=words[at].closes)
                at += 1
            else:
                yield word

    def _is_only_whole(self, key: str) -> bool:
        return key in self._whole and key not in self._parted
