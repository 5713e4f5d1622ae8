"""The namer's settings. Evidence is in log odds, and `make fit` keeps the cues' weights in `weights.json`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from castlist_core.models.catalogue import PARTS, SFACE

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class FaceSettings:
    """How the cosine of two tracks' descriptors is usually distributed. Each episode moves the first four."""

    different: float
    """Its mean for two people."""
    gain: float
    """How much higher it is for one person, when both views are good."""
    noise: float
    """Its deviation from one track's pose and light, which averages out over a group."""
    lookalike: float
    """Its deviation from one pair of people to the next, which does not."""
    change: float
    """Its further deviation for one person, whose hair, make-up and age change."""
    adaptation: float
    """How strongly the directions that vary within tracks are shrunk."""
    centred: bool = False
    """The episode's mean face is taken out first, since it is most of what these descriptors hold."""


@dataclass(frozen=True)
class MemorySettings:
    learn: float = 0.8
    """The confidence, from the text alone, at which a track is remembered."""
    same_label: float = 1.0
    """The face evidence at which one label in two episodes is one character."""
    other_label: float = 7.0
    """The same for two labels, where the text gives no reason to expect it."""
    contradiction: float = -2.0
    """Face evidence under this shows two people."""
    recall: float = 5.0
    """What a group needs to bring a character into an episode whose text lacks them."""
    rarity: float = 0.5
    """It needs this much more for each e-fold by which the character's episodes are fewer than all."""
    witness: float = 2.0
    """What a track of that group needs on its own, to count as a witness."""
    witnesses: int = 2
    """One track may be a lookalike."""
    disputed: float = 0.7
    """The most confidence in a name on which the text and the memory disagree, so that review shows it."""


@dataclass(frozen=True)
class SpreadSettings:
    odds: float = 4.0
    """The face evidence at which a correction spreads."""
    support: int = 10
    """A named group follows as a whole only if it has at most this many tracks and lines per corrected track.

    Otherwise one stray track, put right, would rename a lead.
    """
    confidence: float = 0.9


@dataclass(frozen=True)
class NamingSettings:
    faces: FaceSettings
    weights: Mapping[str, float]
    memory: MemorySettings = MemorySettings()
    spread: SpreadSettings = SpreadSettings()
    sure_match: float = 4.0
    """The face evidence at which a track joins a group, unless its lines say otherwise."""
    answer: float = 0.55
    """The probability that a name needs. Above a half, since a wrong name is worse than none."""
    distinct: float = 2.2
    """Faces that are fewer deviations apart than this cannot be told apart, and a note says so."""


@dataclass(frozen=True)
class EveringhamSettings:
    """The paper gives no values: it tuned them coarsely on one episode, and so are these."""

    face_sigma: float = 0.6
    """Descriptors have unit length, so two are at most 2 apart."""
    clothing_sigma: float = 2.0
    """Two histograms are at most 1 apart."""
    unseen_clothing: float = 0.6
    """The distance that is taken where a torso is out of the picture: the usual one between two shots."""
    svm_weight: float = 1.0
    """The cost of an exemplar on the wrong side. It is low, since some exemplars are wrong."""


@dataclass(frozen=True)
class MarterSettings:
    dimensions: int = 99
    """Principal components kept of a face. The paper keeps as many of each landmark, at 68 times the cost."""
    sampled_faces: int = 2000
    """The most faces from which the components are found. As floats they take 70 MB."""
    restarts: int = 10
    """Of k-means, which keeps the tightest. The names hang on the clusters' sizes, which vary by start."""
    seed: int = 0


EVERINGHAM = EveringhamSettings()
MARTER = MarterSettings()

_WEIGHTS = json.loads(WEIGHTS_FILE.read_text())

NAMING = {
    SFACE.sha256: NamingSettings(
        FaceSettings(different=0.14, gain=0.52, noise=0.047, lookalike=0.05, change=0.045, adaptation=0.5),
        _WEIGHTS[SFACE.sha256],
    ),
    PARTS: NamingSettings(
        FaceSettings(
            -0.02, gain=0.12, noise=0.036, lookalike=0.035, change=0.07, adaptation=1.25, centred=True
        ),
        _WEIGHTS[PARTS],
        answer=0.6,
        distinct=0,  # its own note says that it names fewer faces
    ),
}
"""By face model."""
