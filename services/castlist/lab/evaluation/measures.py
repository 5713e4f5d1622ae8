"""The measures of a result. docs/reference/evaluation.md defines each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from castlist.lab.evaluation.matching import REACH_SECONDS, Matching
from castlist.lab.evaluation.reading import AnsweredTrack, identity
from castlist_core.records.arrays import Floats

RECALLS = (40, 60, 80, 90, 100)
"""Percent: the columns of the table in Everingham et al."""
SURE = 0.9
_DECIMALS = 4
_FOUND_ONE_IN = 3  # of a true track's boxes


@dataclass(frozen=True)
class Measures:
    """A measure is None where there is nothing to count."""

    tracks: int
    found: float | None
    accuracy: float | None
    name_precision: float | None
    mean_per_character: float | None
    extras_left_unnamed: float | None
    box_accuracy: float | None
    pieces_per_track: float | None
    stray_named_time: float | None
    precision_at_recall: dict[int, float | None]
    sure: float | None
    sure_errors: float | None


@dataclass(frozen=True)
class Mark:
    """On one true track that was found."""

    true: str | None
    given: str | None
    confidence: float

    @property
    def right(self) -> bool:
        return self.given == self.true


class Marking:
    """A result's names, held against the truth's."""

    def __init__(self, matching: Matching, tracks: Sequence[AnsweredTrack]) -> None:
        self._tracks = tracks
        self._covers = matching.covers
        self._true = [identity(track.name) for track in matching.truth.tracks]
        self._given = [identity(track.name) for track in tracks]
        self._true_boxes = [len(track.boxes) for track in matching.truth.tracks]
        marks = (
            self._mark(true, cover)
            for true, cover, boxes in zip(self._true, self._covers, self._true_boxes, strict=True)
            if len(cover) * _FOUND_ONE_IN >= boxes
        )
        self._surest_first = sorted(marks, key=lambda mark: mark.confidence, reverse=True)

    def measures(self) -> Measures:
        marks, appearances = self._surest_first, Counter(self._true)
        right = Counter(mark.true for mark in marks if mark.right)
        return Measures(
            tracks=len(self._true),
            found=ratio(len(marks), len(self._true)),
            accuracy=ratio(right.total(), len(self._true)),
            name_precision=mean(mark.right for mark in marks if mark.given),
            mean_per_character=mean(
                round(right[name] / count, _DECIMALS) for name, count in appearances.items() if name
            ),
            extras_left_unnamed=mean(mark.right for mark in marks if not mark.true),
            box_accuracy=ratio(self._right_boxes(), sum(self._true_boxes)),
            pieces_per_track=mean(len(set(cover)) for cover in self._covers if cover),
            stray_named_time=self._stray_share(),
            precision_at_recall={
                recall: mean(mark.right for mark in marks[: round(len(marks) * recall / 100)])
                for recall in RECALLS
            },
            sure=mean(mark.confidence >= SURE for mark in marks),
            sure_errors=mean(not mark.right for mark in marks if mark.confidence >= SURE),
        )

    def curve(self) -> Floats:
        """(found tracks, 2) recall and precision, as the threshold on confidence falls.

        No threshold parts equally confident answers, so among them the right ones are spread evenly.
        """
        answered = np.arange(1, len(self._surest_first) + 1)
        right = np.cumsum([0, *(mark.right for mark in self._surest_first)])
        confidences = np.round([mark.confidence for mark in self._surest_first], 9)
        steps = np.flatnonzero(np.diff(confidences, prepend=2, append=-1))
        return np.column_stack(
            [answered / answered.size, np.interp(answered, steps, right[steps]) / answered]
        )

    def _mark(self, true: str | None, cover: Sequence[int]) -> Mark:
        votes: defaultdict[str | None, list[float]] = defaultdict(list)
        for index in cover:
            votes[self._given[index]].append(self._tracks[index].confidence)
        given, confidences = max(votes.items(), key=lambda vote: len(vote[1]))
        return Mark(true, given, sum(confidences) / len(confidences))

    def _right_boxes(self) -> int:
        pairs = zip(self._true, self._covers, strict=True)
        return sum(self._given[index] == true for true, cover in pairs for index in cover)

    def _stray_share(self) -> float | None:
        seconds = {
            index: float(np.ptp(track.times)) + REACH_SECONDS
            for index, track in enumerate(self._tracks)
            if self._given[index]
        }
        strays = seconds.keys() - chain.from_iterable(self._covers)
        return ratio(sum(seconds[index] for index in strays), sum(seconds.values()))


def ratio(part: float, whole: float) -> float | None:
    return round(part / whole, _DECIMALS) if whole else None


def mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return ratio(sum(listed), len(listed))
