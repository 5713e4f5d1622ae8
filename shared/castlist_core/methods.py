"""The methods. Each is a choice of algorithms for the same stages, made by the type of their settings."""

from dataclasses import dataclass, replace

from castlist_core.settings import (
    PICTURE,
    CropSettings,
    CutSettings,
    DescriptorSettings,
    Method,
    SegmentSettings,
    SpeakerSettings,
    TrackerSettings,
)


@dataclass(frozen=True)
class HistogramCutSettings:
    """Shots by Everingham et al."""

    bins: int = 16
    """For each of Y, Cb and Cr."""
    min_distance: float = 0.2
    """The share of the pixels that change bin from one frame to the next, at a cut."""


@dataclass(frozen=True)
class HomographyCutSettings:
    """Shots by Marter et al."""

    min_area: float = 0.5
    """The mapped frame's area over the original's, under which a homography is invalid."""
    max_error: float = 1.5
    """Pixels, of 160 across, from where a homography puts a corner to where it went, for an inlier."""
    min_inliers: int = 8
    """Twice the four corners that any homography fits."""
    min_inlier_share: float = 0.25
    """Of the corners. Across a cut a few agree by chance; within a shot, the set or a person does."""
    blank_deviation: float = 3.0
    """Of 8-bit luma. Under it a frame is blank, and its corners are only noise."""


@dataclass(frozen=True)
class AgreementSettings(CropSettings):
    """Tracks by Everingham et al."""

    min_score: float = 0.7
    """The detector's. It is the score that the default tracker asks of a track's best detection."""
    min_agreement: float = 0.5
    """Points through both of two detections, over those through only one, at which clustering stops."""
    min_seconds: float = 0.4
    """Ten frames of PAL. Shorter tracks are mostly false detections."""


@dataclass(frozen=True)
class PixelSettings:
    """Nine landmarks, and the pixel and clothing descriptors of Everingham et al., at every detection."""


@dataclass(frozen=True)
class SiftSettings:
    """SIFT at 68 landmarks, by Marter et al."""

    every: int = 2
    """Looks from one described face to the next. The faces are counted, so they are evenly spaced."""


@dataclass(frozen=True)
class LipThresholdSettings:
    """Speaking by Everingham et al. Both are mean squared differences of 8-bit levels."""

    speaking: float = 120.0
    """It makes a third of the tracks exemplars, as in the paper."""
    silent: float = 10.0
    """What noise and compression leave of a still mouth."""


@dataclass(frozen=True)
class Recipe:
    """What a method has the picture stages do. A stage with no settings analyses nothing."""

    cuts: CutSettings | HistogramCutSettings | HomographyCutSettings
    tracker: TrackerSettings | AgreementSettings
    descriptor: DescriptorSettings | PixelSettings | SiftSettings | None
    speaker: SpeakerSettings | LipThresholdSettings | None
    segments: SegmentSettings = PICTURE.segments

    @property
    def listens(self) -> bool:
        return isinstance(self.speaker, SpeakerSettings)

    @property
    def describes_faces(self) -> bool:
        return self.descriptor is not None

    @property
    def looks_at_every_frame(self) -> bool:
        return isinstance(self.tracker, AgreementSettings)

    @property
    def describes_clothing(self) -> bool:
        return isinstance(self.descriptor, DescriptorSettings | PixelSettings)

    @property
    def takes_a_landmark_finder(self) -> bool:
        return isinstance(self.descriptor, PixelSettings | SiftSettings)


_EVERINGHAM = Recipe(HistogramCutSettings(), AgreementSettings(), PixelSettings(), LipThresholdSettings())
_BASELINE = replace(_EVERINGHAM, descriptor=None, speaker=None)

RECIPES = {
    Method.JOINT: Recipe(PICTURE.cuts, PICTURE.tracker, PICTURE.descriptor, PICTURE.speaker),
    Method.EVERINGHAM: _EVERINGHAM,
    Method.EVERINGHAM_SVM: _EVERINGHAM,
    Method.MARTER: Recipe(HomographyCutSettings(), PICTURE.tracker, SiftSettings(), None),
    Method.SUBTITLES_ONLY: _BASELINE,
    Method.PRIOR: _BASELINE,
}
