"""Judge whether timed text belongs to a video, or to another programme.

However loosely subtitles are timed, there is less speech between their cues than under them. That
contrast is measured at every shift. Nearly all shifts are wrong, so they show what chance gives with
these very cues and this very sound.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from castlist.text_aligner.clock import RATES, STEP, in_steps, sliding_sums
from castlist_core.records.arrays import Floats
from castlist_core.records.base import Span
from castlist_core.records.footage import SpeechActivity
from castlist_core.records.text import ClockCorrection


@dataclass(frozen=True)
class BelongingSettings:
    """Evidence is the natural log of a likelihood ratio: this video's text, against another programme's."""

    edge_seconds: float = 0.2
    """A cue's end, and as long before its start, count as a pause: cues that touch still part at a breath."""
    onset_seconds: float = 0.1
    """So does its beginning, since the detector hears a line this late."""
    pause_seconds: float = 1.5
    """How far from a cue silence is expected. Further off, there may be speech that has no subtitles."""
    sharpness: float = 4.0
    """The power to which the probability of speech is raised. Laughter and music get middling ones."""
    contrast: float = 0.85
    """That of the right text, in standard deviations of the speech activity."""
    contrast_spread: float = 0.32
    """Its own standard deviation. It is wide: held cues, laughter and omitted lines all lower it."""
    chance_seconds: float = 0.6
    """How long chance keeps text and speech in step. A short video has too few shifts to show it."""
    trusted_seconds: float = 60.0
    """The range of shifts at which they count for as much as `chance_seconds`."""
    slack_seconds: float = 0.3
    """The standard deviation of a shift that is nobody's fault."""
    piece_seconds: float = 300.0
    """Advert breaks leave about this much in one piece."""
    discount: float = 2.5
    """Taken off evidence in favour, down to none. Otherwise chance would vouch for many a short text."""
    limit: float = 20.0
    """More evidence than this would be only faith in the model."""
    doubt: float = -1.5
    """Evidence between this and none counts as none, since a few right cues often give as much."""
    refusal: float = -3.5
    """The evidence below which text is refused, if it is doubtful at every other clock too."""
    refusal_turns: int = 100
    """Among fewer, loosely timed text can look as bad as another programme's."""
    least_speech: float = 0.3
    """Seconds heard for each second of cues. With less, the detector misses the dialogue."""
    least_deviation: float = 0.25
    """Of the speech activity. With less, the detector does not tell speech from the other sound."""


class Belonging(NamedTuple):
    fit: float
    """The evidence for the text at the times that it was given in the video."""
    fits_nowhere: bool


def judge_belonging(
    stated: Sequence[Span],
    placed: Sequence[Span],
    found: ClockCorrection | None,
    speech: SpeechActivity,
    settings: BelongingSettings,
) -> Belonging:
    """`stated` are all turns, on their own clock, and `placed` those in the video, on its clock.

    `found` is the correction between the two, if it took a search.
    """
    activity, times = in_steps(speech) ** settings.sharpness, _times(placed)
    if not placed or not len(activity):
        return Belonging(0.0, fits_nowhere=False)
    evidence = _unshifted(times, activity, settings)
    if found:
        evidence -= _search_cost(found, max(len(activity) * STEP, float(np.ptp(_times(stated)))), settings)
    heard = activity.sum() * STEP >= settings.least_speech * sum(turn.seconds for turn in placed)
    if not heard or activity.std() < settings.least_deviation:
        evidence = max(evidence, 0.0)  # such sound cannot speak against any text
    fit = evidence if evidence < settings.doubt else max(evidence - settings.discount, 0.0)
    return Belonging(
        round(float(np.clip(fit, -settings.limit, settings.limit)), 2),
        fits_nowhere=len(placed) >= settings.refusal_turns
        and fit < settings.refusal
        and _at_any_clock(_times(stated), times, activity, settings) < settings.doubt,
    )


def _unshifted(times: Floats, activity: Floats, settings: BelongingSettings) -> float:
    shifts, evidence = _at_every_shift(times, activity, settings)
    slack = shifts / settings.slack_seconds
    near = np.abs(slack) <= 3
    return _log_mean(evidence[near], np.exp(-0.5 * slack[near] ** 2))


def _search_cost(found: ClockCorrection, seconds: float, settings: BelongingSettings) -> float:
    """The log of how many clocks are no stranger than this one, when shifts range over so many seconds."""
    jumps = np.abs(np.diff([0, *(shift.seconds for shift in found.shifts)]))
    choices = 1 + np.minimum(jumps, seconds) / settings.slack_seconds
    return float(np.log(choices).sum()) + (math.log(len(RATES)) if found.rate != 1 else 0)


def _at_any_clock(stated: Floats, placed: Floats, activity: Floats, settings: BelongingSettings) -> float:
    """The evidence at any rate, for the whole at one shift, or for pieces at a shift each."""

    def at_any_shift(times: Floats) -> float:
        return _log_mean(_at_every_shift(times, activity, settings)[1])

    count = min(math.ceil(np.ptp(placed) / settings.piece_seconds), len(placed))
    return max(
        _log_mean(np.array([sum(at_any_shift(piece * rate) for piece in pieces) for rate in RATES]))
        for pieces in ([stated], np.array_split(placed, count))
    )


def _at_every_shift(times: Floats, activity: Floats, settings: BelongingSettings) -> tuple[Floats, Floats]:
    """(shifts,) in seconds, and the evidence at each. Those with under half the best overlap are left out."""
    first, cues, pauses = _pattern(times, settings)
    cued, paused = (sliding_sums(pattern, np.ones(len(activity))).round() for pattern in (cues, pauses))
    usable = np.flatnonzero((cued > cued.max() / 2) & (paused > 0))
    if not len(usable):
        return np.zeros(0), np.zeros(0)
    cued, paused = cued[usable], paused[usable]
    standard = (activity - activity.mean()) / (activity.std() or 1.0)
    contrast = sliding_sums(cues, standard)[usable] / cued - sliding_sums(pauses, standard)[usable] / paused

    steps = 1 / (1 / cued + 1 / paused)  # a difference of two means varies as one mean of so many
    trust = len(usable) / (len(usable) + settings.trusted_seconds / STEP)
    by_chance = (trust * np.mean(contrast**2 * steps) + (1 - trust) * settings.chance_seconds / STEP) / steps
    if_right = by_chance + settings.contrast_spread**2
    evidence = _log_normal(contrast - settings.contrast, if_right) - _log_normal(contrast, by_chance)
    return (usable - len(cues) + 1 - first) * STEP, evidence


def _pattern(times: Floats, settings: BelongingSettings) -> tuple[int, Floats, Floats]:
    """The first step, and from there (steps,) that are 1 under a cue, and (steps,) that are 1 in a pause."""
    edge, onset, pause = (
        round(seconds / STEP)
        for seconds in (settings.edge_seconds, settings.onset_seconds, settings.pause_seconds)
    )
    steps = (times / STEP).round().astype(int)
    first = int(steps.min()) - pause
    cues, near = np.zeros((2, steps.max() + pause - first))
    for start, end in steps - first:
        cues[start : end - edge] = 1
        near[start - pause : end + pause] = 1
    for start in steps[:, 0] - first:
        cues[start - edge : start + onset] = 0
    return first, cues, near - cues


def _times(turns: Sequence[Span]) -> Floats:
    """(turns, 2) in seconds."""
    return np.array([(turn.start, turn.end) for turn in turns])


def _log_normal(deviations: Floats, variances: Floats) -> Floats:
    return -0.5 * (deviations**2 / variances + np.log(variances))


def _log_mean(evidence: Floats, weights: Floats | None = None) -> float:
    """The evidence that any one of several alternatives holds."""
    if not len(evidence):
        return 0.0
    most = evidence.max()
    return float(most + np.log(np.average(np.exp(evidence - most), weights=weights)))
