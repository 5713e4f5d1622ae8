"""The names and settings that every service must agree on.

The picture stages' settings stand here because their values are part of the key of the stored work: changing
one makes that stage and the later ones run again. Thresholds that act on stored work live with their service.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

MAX_TEXT_BYTES = 8 * 2**20
"""About thirty times a feature film's screenplay. Anything larger is the wrong file."""
MAX_LANDMARKS_BYTES = 64 * 2**20
"""Three times the largest landmark finder that castlist trains."""


class Priority(StrEnum):
    """Backfill has queues of its own, and gets the processor time that normal runs leave."""

    NORMAL = "normal"
    BACKFILL = "backfill"


class Pack(StrEnum):
    """A set of models."""

    STANDARD = "standard"
    BASIC = "basic"


class Method(StrEnum):
    """castlist's own, the two published systems, and the two baselines of Everingham et al."""

    JOINT = "joint"
    EVERINGHAM = "everingham"
    EVERINGHAM_SVM = "everingham-svm"
    MARTER = "marter"
    SUBTITLES_ONLY = "subtitles-only"
    PRIOR = "prior"


class FinderKind(StrEnum):
    """The landmark finders of Everingham et al. and of Marter et al."""

    PICTORIAL = "pictorial"
    CASCADE = "cascade"


@dataclass(frozen=True)
class CutSettings:
    """A distance is the mean absolute difference of two thumbnails, in 8-bit levels."""

    min_distance: float = 3.0
    """Low enough for a cut between two night shots; grain and keyframes stay under 1."""
    contrast: float = 2.2
    """How many times a cut exceeds the motion around it. In a pan, every frame differs."""
    flash_seconds: float = 0.17
    """A picture that comes back within four frames was interrupted, not cut."""
    max_correlation: tuple[tuple[float, float], ...] = ((8.0, 0.5), (16.0, 0.9))
    """By distance. Two pictures more alike in structure are one view, relit or with something moved."""
    blank_deviation: float = 2.5
    """Levels. A picture flatter than this is the middle of a fade."""
    dissolve_frames: int = 12
    """How far to look each way for the two ends of a dissolve: half a second."""
    dissolve_residual: float = 0.2
    """Of the distance between the ends. A blend lies at 0, and moving things near 0.5."""
    dissolve_correlation: float = 0.5
    """The ends of a dissolve are unrelated pictures, which those of a fade are not."""
    unrelated_correlation: float = 0.25
    """Under this, quiet on one side is enough: a shot of a frame or two leaves none on the other."""
    gradual_seconds: float = 0.2
    """Signs of a fade or a dissolve that are closer together than this are one boundary."""


@dataclass(frozen=True)
class SegmentSettings:
    min_seconds: float = 15.0
    """A segment ends at the first cut after this, which makes it about 20 s long."""
    max_seconds: float = 25.0
    """With no cut by then, the shot is split."""
    max_bytes: int = 120 << 20
    """A master's segment ends sooner, at this size, which bounds the memory of two services."""
    looks_per_second: float = 10.0
    """Frames that are looked at: twice the rate of syllables, so that lips are seen to move."""
    max_lead_in_seconds: float = 20.0
    """Past this distance from a keyframe, encoding a segment anew costs less than copying it."""


@dataclass(frozen=True)
class CropSettings:
    crop_margin: float = 1.6
    """A crop's side over the face's longer side: the mesh's 1.35, and room for drift."""
    crop_pixels: int = 192
    """The largest crop, at which the face is as large as SFace takes it."""


@dataclass(frozen=True)
class TrackerSettings(CropSettings):
    detect_every: int = 3
    """Looks from one detection to the next. KLT points carry the faces between them."""
    detect_every_still: int = 6
    """The same, while the picture hardly changes and every face is being followed."""
    still_levels: float = 14.0
    """The most that any of the picture's 144 cells changes in a still shot. A newcomer changes more."""
    fine_every: int = 24
    """Looks from one fine pass, which costs three detections, to the next. A shot begins with one."""
    fine_every_wide: int = 9
    """The same while a small face is in view, which shows that the shot is wide."""
    close_up: float = 0.2
    """Behind a face this large, anyone small is out of focus, so there is no fine pass."""
    large_face: float = 0.08
    """While every face in view is this large, a quick pass finds them again."""
    quick_in_a_row: int = 2
    """A usual pass follows so many quick ones, and finds any smaller newcomer."""
    start_score: float = 0.6
    """The detector's score that starts a track."""
    follow_score: float = 0.4
    """The score that continues one: the points vouch for a face that has turned away."""
    keep_score: float = 0.7
    """A track's best detection reaches this. Backs of heads and lamps seldom do."""
    lone_score: float = 0.8
    """The same, for a track of a single detection."""
    min_agreement: float = 0.2
    """The least agreement between a track's points and a detection that links them."""
    max_growth: float = 1.5
    """A detection this much larger or smaller than the face is someone passing in front or behind."""
    max_coast_seconds: float = 1.5
    """How long the points alone may carry a face."""


@dataclass(frozen=True)
class ViewSettings:
    seconds_per_view: float
    """A track is described by its best view in each stretch of this length."""
    min_views: int
    max_views: int
    min_share: float = 0.0
    """Of the best view's quality. A poorer one has next to no weight in the track's mean."""
    enough: float = math.inf
    """Views are taken, best first, until their qualities add up to this."""


@dataclass(frozen=True)
class DescriptorSettings:
    lock: float = 0.5
    """The mesh's presence probability above which its points are trusted."""
    large_pixels: float = 70.0
    """A face this large is in focus, so if the mesh never locks, it is turned away or tilted."""
    tilts: tuple[int, ...] = (90, -90, 45, -45)
    """Degrees by which such a face is turned, in search of one that lies on its side."""
    head_score: float = 0.755
    """Failing that, it is the back of a head unless the detector once reaches this. Profiles do."""
    sface: ViewSettings = ViewSettings(0.8, 2, 5, min_share=0.5, enough=1.5)
    """More views add cost and no accuracy."""
    parts: ViewSettings = ViewSettings(0.3, 2, 10)
    """These cost little, and each depends much on pose."""


@dataclass(frozen=True)
class SpeakerSettings:
    window_seconds: float = 0.7
    """Motion is averaged over about three syllables."""
    mouth_weight: float = 2.45
    """Log odds of speaking for each e-fold of change in the mouth's patch."""
    nose_weight: float = 1.3
    """The same, against, for the nose's patch: it shows the change that turning and noise cause."""
    bias: float = 2.8
    """With the two weights, a logistic fit to lines of TV dialogue, for even prior odds."""
    sync_weight: float = 1.5
    """Log odds for a mouth whose changes correlate fully with those of the sound's loudness."""
    speaking_odds: float = 0.3
    """Log odds above which a face is speaking, and below whose negative it is silent."""


@dataclass(frozen=True)
class PictureSettings:
    cuts: CutSettings = CutSettings()
    segments: SegmentSettings = SegmentSettings()
    tracker: TrackerSettings = TrackerSettings()
    descriptor: DescriptorSettings = DescriptorSettings()
    speaker: SpeakerSettings = SpeakerSettings()


PICTURE = PictureSettings()
