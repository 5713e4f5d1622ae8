"""The weights of the naming model. Evidence is in log odds, so that it adds."""

from dataclasses import dataclass

from castlist_core.models.catalogue import PARTS, SFACE


@dataclass(frozen=True)
class FaceSettings:
    """How the cosine of two tracks' descriptors is distributed."""

    different: float
    """Its mean for two people."""
    gain: float
    """How much higher it is for one person, when both views are good."""
    noise: float
    """Its deviation from pose and light, which averages out over a group."""
    lookalike: float
    """Its deviation from one pair of people to the next, which does not."""
    change: float
    """Its further deviation for one person, whose hair, make-up and age change."""
    adaptation: float
    """How strongly the directions that vary within tracks are shrunk."""
    centred: bool
    """The episode's mean face is taken out first, since it is most of what these descriptors hold."""


@dataclass(frozen=True)
class ContextSettings:
    reach_seconds: float = 40.0
    """Clothes and camera set-ups say nothing of tracks that are further apart."""
    clothing: tuple[tuple[float, float], ...] = ((0.2, -1.0), (0.6, 0.0), (0.8, 0.7), (0.9, 3.0), (0.97, 4.5))
    """Log odds of one person, by the Bhattacharyya coefficient of two torsos' histograms."""
    set_up: tuple[tuple[float, float], ...] = ((0.4, 0.0), (0.6, 1.5), (0.8, 5.0))
    """The same, by the correlation of two pictures in which the faces are in the same place."""
    same_place: float = 0.2
    """The overlap of boxes that counts as the same place."""
    nearby_seconds: float = 12.0
    """Who was seen this recently is likely to be seen again."""


@dataclass(frozen=True)
class LineSettings:
    on_screen: float = 1.0
    """For being seen during a line: the camera is on the speaker more often than on anyone else."""
    full_seconds: float = 1.5
    """Being seen for this much of a line counts in full."""
    lips: float = 1.0
    """The weight of the speaker-detector's odds."""
    opening: float = 1.2
    """For being seen as the line begins, and against not: editors cut away from a speaker, seldom to one."""
    rival: float = 0.4
    """The weight, against a face, of the likeliest speaker beside it in the frame."""
    clear_face: float = 0.88
    """The detector's score from which a face counts as such a rival."""
    mistaken: float = 0.08
    """The share of lines whose speaker or time is wrong. It bounds what one line can say against a name."""
    around_seconds: float = 2.0
    """Whoever speaks is seen during the line or this close to it, nearly always."""
    absent: float = 0.02
    """The least share of a name's lines that a group is taken to be around for."""
    saturation: float = 5.0
    """Past this, more lines add ever less. Their errors repeat, as with a listener who is always in shot."""
    in_scene: float = 0.7
    """For a name that the script puts in the scene, and against one that it does not."""


@dataclass(frozen=True)
class MemorySettings:
    learn: float = 0.9
    """The confidence, from the text alone, at which a track is remembered. Where its group was seen to
    speak the character's line, being named is enough."""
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
    second_opinion: float = 0.5
    """The weight of a remembered likeness for a group that is more of another, which it partly repeats.

    A group with too few tracks to be witnesses gets none.
    """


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
    context: ContextSettings = ContextSettings()
    text: LineSettings = LineSettings()
    memory: MemorySettings = MemorySettings()
    spread: SpreadSettings = SpreadSettings()
    sure_match: float = 4.0
    """The lead in face evidence at which a track joins a group whatever else is known."""
    newcomer: float = -2.1
    """A track's prior log odds of being someone who has not been seen, against someone who has."""
    habit: float = 0.7
    """How closely the prior for someone who has been seen follows their share of the screen, as a power."""
    speaking_part: float = 2.0
    """A newcomer's prior log odds of being one given character, against being an extra."""
    doubtful_face: tuple[tuple[float, float], ...] = ((0.76, -4.0), (0.88, 0.0))
    """Log odds against any name, by the detector's best score. Backs of heads and lamps score low."""
    background: float = 1.0
    """The weight of a face's being small or unclear, against its being someone who has been seen."""
    lead_height: float = 0.12
    """Of the picture. Faces that are never this large are less likely to have lines."""
    join: float = 0.7
    """The probability at which a group is merged into another."""
    answer: float = 0.55
    """The probability that a name needs. Above a half, since a wrong name is worse than none."""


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

NAMING = {
    SFACE.sha256: NamingSettings(
        FaceSettings(
            different=0.14,
            gain=0.42,
            noise=0.045,
            lookalike=0.05,
            change=0.035,
            adaptation=0.5,
            centred=False,
        )
    ),
    PARTS: NamingSettings(
        FaceSettings(
            different=-0.02,
            gain=0.14,
            noise=0.12,
            lookalike=0.035,
            change=0.03,
            adaptation=1.25,
            centred=True,
        ),
        newcomer=-3.0,
        speaking_part=3.0,
        habit=0.5,
        answer=0.65,
    ),
}
