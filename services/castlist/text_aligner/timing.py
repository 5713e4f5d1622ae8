"""Put aligned text on the video's clock."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from castlist.text_aligner.belonging import Belonging, BelongingSettings, judge_belonging
from castlist.text_aligner.clock import ClockSettings, fit_clock
from castlist.text_aligner.ending import lost_ending
from castlist_core.errors import RefusedInput
from castlist_core.records.base import Span
from castlist_core.records.footage import SPEECH_STEP, SpeechActivity, Timeline
from castlist_core.records.text import AlignedText, ClockCorrection, Shift, Turn

S = TypeVar("S", bound=Span)

_BELONGING = BelongingSettings()
_HOUR = 3600
_SPEECH = 0.3  # a probability; low, since trimming must not cut off a soft beginning
_PAD_SECONDS = 0.1
_MIN_SPEECH_SECONDS = (
    0.2  # with less than this the detector has missed the line, and the cue is the better guide
)


def on_video_clock(text: AlignedText, video: Timeline, source: str) -> AlignedText:
    """Correct the clock on clear evidence, leave out what is not in the video, and trim the turns.

    Raises `RefusedInput` if the text is another programme's. `source` is the file that held the subtitles.
    """
    origin = _origin(text.turns[0].start, video) if text.turns else 0.0
    stated = ClockCorrection(rate=1, shifts=(Shift(start=0, seconds=-origin),))
    fitted, fit = _clock_and_fit(text.turns, stated, video, source)
    correction = fitted or stated
    missing = lost_ending(text.turns, correction, video)
    end = max([video.seconds, *(span.end for span in (*video.damaged, *missing))])
    turns = [_trimmed(turn, video.speech) for turn in _moved(text.turns, correction, end)]
    notes = list(text.notes)
    if fitted or origin:
        notes.append(f"The subtitles were timed for another release, and were {_described(correction)}.")
    if missing:
        notes.append("The video states no length, and stops while its subtitles go on: it seems cut short.")
    if outside := len(text.turns) - len(turns):
        notes.append(
            f"{outside} of the subtitles' {len(text.turns)} turns fall outside the video, and are left out."
        )
    if text.turns and video.speech and not video.speech.any:
        notes.append(
            "No speech was heard in the sound, so only the lips tell who speaks. Is it the right track?"
        )
    if fit is not None and fit < 0:
        notes.append(
            "The subtitles fit the speech poorly, so names from the text are less sure. "
            "Are they of this episode, and of this cut?"
        )
    report = {
        "fit": fit,
        "clock": correction if fitted or origin else None,
        "unmatched": tuple(_moved(text.alignment.unmatched, correction, end)),
    }
    return text.model_copy(
        update={
            "turns": tuple(sorted(turns, key=lambda turn: turn.start)),
            "scenes": tuple(_moved(text.scenes, correction, end)),
            "alignment": text.alignment.model_copy(update=report),
            "notes": tuple(notes),
            "missing": missing,
        }
    )


def _clock_and_fit(
    turns: Sequence[Turn], stated: ClockCorrection, video: Timeline, source: str
) -> tuple[ClockCorrection | None, float | None]:
    """The correction that the speech calls for, and the evidence that the text, so timed, is the video's."""
    if not turns or not (speech := video.speech) or not speech.any:
        return None, None

    def judged(found: ClockCorrection | None) -> Belonging:
        placed = _moved(turns, found or stated, video.seconds)
        decoded = [
            turn
            for turn in placed
            if not any(turn.start < gap.end and gap.start < turn.end for gap in video.damaged)
        ]
        return judge_belonging(turns, decoded, found, speech, _BELONGING)

    unmoved = judged(None)
    found = fit_clock(turns, speech, -stated.apply(0), ClockSettings())
    # With enough breaks, a search lays some of any text on speech.
    if found and ((fit := judged(found).fit) > 0 or fit >= unmoved.fit):
        return found, fit
    if unmoved.fits_nowhere:
        raise RefusedInput(
            source,
            "the subtitles do not fit the speech in the video at any offset or frame rate. "
            "They are probably of another episode, or the sound is another track, such as a commentary",
        )
    return None, unmoved.fit


def _origin(first_cue: float, video: Timeline) -> float:
    """Where the video starts on the subtitles' clock. Broadcast subtitles count in the tape's timecode."""
    if label := re.match(r"(\d+):(\d+):(\d+)", video.timecode or ""):
        start = int(label[1]) * _HOUR + int(label[2]) * 60 + int(label[3])
        if _HOUR / 2 < start <= first_cue < start + video.seconds:
            return start
    return first_cue // _HOUR * _HOUR if first_cue > video.seconds else 0.0


def _moved(spans: Iterable[S], correction: ClockCorrection, end: float) -> Iterator[S]:
    for span in spans:
        # A scene may have a break in it. A turn ends before the next one's shift begins, or overlaps it.
        start = correction.apply(span.start)
        stop = (
            start + correction.rate * span.seconds
            if isinstance(span, Turn)
            else correction.apply(span.end - 1e-3)
        )
        if max(start, 0) < min(stop, end):
            yield span.model_copy(update={"start": round(max(start, 0), 3), "end": round(min(stop, end), 3)})


def _trimmed(turn: Turn, speech: SpeechActivity | None) -> Turn:
    times = np.arange(turn.start, turn.end, SPEECH_STEP)
    spoken = times[speech.at(times) > _SPEECH] if speech else times[:0]
    if len(spoken) * SPEECH_STEP < _MIN_SPEECH_SECONDS:
        return turn
    start, end = max(turn.start, spoken[0] - _PAD_SECONDS), min(turn.end, spoken[-1] + _PAD_SECONDS)
    return turn.model_copy(update={"start": round(float(start), 3), "end": round(float(end), 3)})


def _described(correction: ClockCorrection) -> str:
    moved = "moved by " + ", then ".join(f"{shift.seconds:+.1f} s" for shift in correction.shifts)
    return moved if correction.rate == 1 else f"scaled by {correction.rate:.4f} and {moved}"
