"""Match the subtitles' words to the script's (Everingham et al., section 2.1), in two passes.

One pass over single words would scatter a short excerpt across a whole script, since every common
word has a match somewhere. So runs of words are aligned first, as anchors, and single words are
matched only near them.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from castlist.text_aligner.forward_path import Match, heaviest_path
from castlist.text_aligner.settings import AlignmentSettings
from castlist.text_aligner.words import Word


@dataclass(frozen=True)
class WordAlignment:
    matches: list[Match]
    anchored: float
    """The share of the shorter text's words that lie in anchors. Chance leaves it near zero."""


def align_words(said: Sequence[Word], written: Sequence[Word], settings: AlignmentSettings) -> WordAlignment:
    """Align the subtitles' words, `said`, with the script's. Neither may be empty."""
    shorter = min(len(said), len(written))
    length = min(settings.anchor_words, shorter)
    anchors = heaviest_path(_shared_runs(said, written, length, settings))
    # A text of a line or two cannot hold as many anchors as are asked of a longer one.
    fewest = min(settings.stretch_anchors, shorter // settings.stretch_anchors)
    anchors = [
        anchor for stretch in _stretches(anchors, settings) if len(stretch) >= fewest for anchor in stretch
    ]
    anchored = {anchor.said + step for anchor in anchors for step in range(length)}
    matches = heaviest_path(_matches_near(anchors, said, written, settings))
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
) -> Iterator[Match]:
    places = _places(written, length)
    for at, run in enumerate(_runs(said, length)):
        if len(found := places.get(run, [])) <= settings.anchor_repeats:
            yield from (Match(at, place, _evidence(said, at, written, place)) for place in found)


def _stretches(anchors: Sequence[Match], settings: AlignmentSettings) -> list[list[Match]]:
    """Group the anchors that follow one another closely in both texts."""
    stretches: list[list[Match]] = []
    for anchor in anchors:
        last = stretches[-1][-1] if stretches else None
        if last and max(anchor.said - last.said, anchor.written - last.written) <= settings.reach_words:
            stretches[-1].append(anchor)
        else:
            stretches.append([anchor])
    return stretches


def _matches_near(
    anchors: Sequence[Match], said: Sequence[Word], written: Sequence[Word], settings: AlignmentSettings
) -> Iterator[Match]:
    """Pair each subtitle word with the equal script words near where the anchors on either side put it."""
    places = _places(written, 1)
    anchored_at = [anchor.said for anchor in anchors]
    reach = settings.reach_words
    for at, word in enumerate(said):
        equal = places.get((word.key,), [])
        following = bisect_left(anchored_at, at)
        near: set[int] = set()
        for anchor in anchors[max(following - 1, 0) : following + 1]:
            if abs(at - anchor.said) <= reach:
                expected = anchor.written + at - anchor.said
                near.update(
                    equal[bisect_left(equal, expected - reach) : bisect_right(equal, expected + reach)]
                )
        yield from (Match(at, place, _evidence(said, at, written, place)) for place in near)


def _evidence(said: Sequence[Word], at: int, written: Sequence[Word], place: int) -> int:
    """One for the word, and one for each side on which both texts have the same word or a sentence's edge.

    So a lone `No.` prefers a speech that is just that to a `no` in the middle of another.
    """
    ours, theirs = said[at], written[place]
    left = ours.opens and theirs.opens
    if not (ours.opens or theirs.opens):
        left = said[at - 1].key == written[place - 1].key
    right = ours.closes and theirs.closes
    if not (ours.closes or theirs.closes):
        right = said[at + 1].key == written[place + 1].key
    return 1 + left + right
