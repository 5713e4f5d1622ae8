"""Fit subtitles that were made for another release to this video's speech.

A correction is a rate and one or more shifts. Each turn is scored at every shift by how well it lies
on speech with its pauses on silence, and Viterbi finds the best sequence of shifts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castlist_core.records.arrays import Floats, Integers
from castlist_core.records.base import Span
from castlist_core.records.footage import SPEECH_STEP, SpeechActivity
from castlist_core.records.text import ClockCorrection, Shift

STEP = 3 * SPEECH_STEP  # seconds between the shifts that are tried
_FILM, _NTSC_FILM, _PAL = 24, 24000 / 1001, 25
RATES = (1.0, *(a / b for a in (_FILM, _NTSC_FILM, _PAL) for b in (_FILM, _NTSC_FILM, _PAL) if a != b))


@dataclass(frozen=True)
class ClockSettings:
    """Scores are in standard deviations of a turn's score at a random shift. The right one gives 1 to 2."""

    reach_seconds: float = 900.0
    """How far a shift may be from the main one: all the advert breaks of an hour of TV."""
    pause_seconds: float = 0.8
    """How much of the pause on each side of a turn is expected to be silent."""
    break_cost: float = 10.0
    """Of a change of shift. Chance does not pay for one, and a dozen turns do."""
    min_mean: float = 0.65
    """The least mean score of the turns under a shift."""
    margin: float = 2.5
    """By which their total, as a z-score, must pass the best that chance would find among all shifts."""
    gain: float = 5.0
    """By which a correction must beat leaving the times alone, or another rate beat the usual one."""
    tolerance_seconds: float = 0.5
    """Subtitlers bring cues in early and hold them late, so a smaller shift is no fault."""


def fit_clock(
    turns: Sequence[Span], speech: SpeechActivity, origin: float, settings: ClockSettings
) -> ClockCorrection | None:
    """The correction, on clear evidence against the video's simply starting at `origin` on their clock."""
    heard = _Heard(speech)
    if len(turns) < 2 or not heard.varies:
        return None
    times = np.array([(turn.start, turn.end) for turn in turns])
    unchanged = _Scores(times, heard, settings).at(np.array([round(-origin / STEP)])).sum()
    fits = [fit for rate in RATES if (fit := _fit(times, rate, heard, settings))]
    best = max(fits, key=lambda fit: fit.total - settings.gain * (fit.correction.rate != 1), default=None)
    if not best or best.total < unchanged + settings.gain:
        return None
    moves = [abs(best.correction.apply(time) + origin - time) for time in times[:, 0]]
    return best.correction if max(moves) > settings.tolerance_seconds else None


def in_steps(speech: SpeechActivity) -> Floats:
    """(steps,) the probability of speech, every STEP seconds."""
    probability = speech.probability.astype(np.float32)
    steps: Floats = probability[: len(probability) // 3 * 3].reshape(-1, 3).mean(axis=1)
    return steps


def sliding_sums(pattern: Floats, activity: Floats) -> Floats:
    """(shifts,) of the activity under the pattern, from where its last step meets the activity's first."""
    count = len(pattern) + len(activity) - 1
    size = 1 << count.bit_length()
    return np.fft.irfft(np.fft.rfft(activity, size) * np.fft.rfft(pattern[::-1], size), size)[:count]


class _Heard:
    """Speech activity less its mean, so that it sums to nothing over a long stretch or outside the video."""

    def __init__(self, speech: SpeechActivity) -> None:
        steps = in_steps(speech)
        self.varies = len(steps) > 1 and steps.std() > 0.05
        self.activity: Floats = steps - steps.mean() if self.varies else steps
        self.running: Floats = np.concatenate([[0], self.activity.cumsum()], dtype=np.float32)


class _Scores:
    """Scores turns at shifts, all in steps."""

    def __init__(self, times: Floats, heard: _Heard, settings: ClockSettings) -> None:
        starts, ends = times.T
        pauses = ((starts[1:] - np.maximum.accumulate(ends)[:-1]) / 2).clip(0, settings.pause_seconds)
        before, after = (np.insert(pauses, at, settings.pause_seconds) for at in (0, len(pauses)))
        self._edges = (
            (np.column_stack([starts - before, starts, ends, ends + after]) / STEP).round().astype(int)
        )
        self._heard = heard
        # Turns and pauses weigh the same in all, or in dense dialogue any speech would match any other.
        self._duty = float((ends - starts).sum() / (ends - starts + before + after).sum())
        self._deviation = 1.0
        # The turns' own shapes, at places spread over the video, give the scale.
        places = np.linspace(0, len(heard.activity), 64).astype(int)
        self._deviation = (
            float(np.std([self.of(turn, places - edges[1]) for turn, edges in enumerate(self._edges)])) or 1.0
        )

    def __len__(self) -> int:
        return len(self._edges)

    def of(self, turn: int, shifts: Integers) -> Floats:
        before, start, end, after = self._heard.running.take(self._edges[turn][:, None] + shifts, mode="clip")
        return (end - start - self._duty * (after - before)) / self._deviation

    def at(self, shifts: Integers) -> Floats:
        """(turns,) each at its own shift, or all at one."""
        return np.array(
            [self.of(turn, shift[None])[0] for turn, shift in enumerate(np.broadcast_to(shifts, len(self)))]
        )

    def best_shift(self) -> int:
        """For all turns at once, by cross-correlation."""
        first = self._edges.min()
        changes = np.bincount((self._edges - first).ravel(), [-self._duty, 1, -1, self._duty] * len(self))
        pattern = changes.cumsum()
        return int(sliding_sums(pattern, self._heard.activity).argmax() - len(pattern) + 1 - first)


@dataclass(frozen=True)
class _ClockFit:
    correction: ClockCorrection
    total: float


def _fit(times: Floats, rate: float, heard: _Heard, settings: ClockSettings) -> _ClockFit | None:
    scores = _Scores(times * rate, heard, settings)
    reach = min(round(settings.reach_seconds / STEP), len(heard.activity))
    path = _best_path(scores, scores.best_shift() + np.arange(-reach, reach + 1), settings.break_cost)
    on_path = scores.at(path)
    chance = math.sqrt(
        2 * math.log(max(len(heard.activity) * STEP, 2))
    )  # a second apart, shifts are independent

    def convincing(of_turns: Floats) -> bool:
        inside = np.count_nonzero(of_turns)  # the others lie outside the video
        return bool(
            of_turns.sum() > max(settings.min_mean * inside, (chance + settings.margin) * math.sqrt(inside))
        )

    pieces = np.split(np.arange(len(path)), np.flatnonzero(np.diff(path)) + 1)
    firsts = np.array([piece[0] for piece in pieces if convincing(on_path[piece])], int)
    if not len(firsts):
        return None
    # The turns of any other piece go with the convincing one before it.
    final = scores.at(path[firsts[(np.searchsorted(firsts, np.arange(len(path)), "right") - 1).clip(min=0)]])
    if not convincing(final):
        return None
    starts = [0.0, *times[firsts[1:], 0]]
    shifts = (
        Shift(start=start, seconds=round(path[first] * STEP, 3))
        for start, first in zip(starts, firsts, strict=True)
    )
    return _ClockFit(
        ClockCorrection(rate=rate, shifts=tuple(shifts)),
        final.sum() - settings.break_cost * (len(firsts) - 1),
    )


def _best_path(scores: _Scores, shifts: Integers, break_cost: float) -> Integers:
    """(turns,) each one's shift."""
    totals = np.zeros(len(shifts), np.float32)
    began = np.zeros(len(shifts), int)  # the turn at which the best path to each shift took it up
    leaders = []  # before each turn: the leading shift, and where it began
    for turn in range(len(scores)):
        leader = totals.argmax()
        leaders.append((leader, began[leader]))
        floor = totals[leader] - break_cost
        began[totals < floor] = turn
        totals = np.maximum(totals, floor) + scores.of(turn, shifts)
    path = np.empty(len(scores), int)
    stop, leader = len(scores), totals.argmax()
    first = began[leader]
    while stop:
        path[first:stop] = shifts[leader]
        stop = first
        leader, first = leaders[first]
    return path
