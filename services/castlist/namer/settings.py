"""The weights of the naming model. Evidence is in log odds, so that it adds."""

from dataclasses import dataclass

from castlist_core.settings import Pack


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


FACES = {
    Pack.STANDARD: FaceSettings(different=0.15, gain=0.47, noise=0.08, lookalike=0.085),
    Pack.BASIC: FaceSettings(different=0.0, gain=0.25, noise=0.2, lookalike=0.12),
}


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
    nearby_seconds: float = 10.0
    """Who was seen this recently is likely to be seen again."""


@dataclass(frozen=True)
class TextSettings:
    on_screen: float = 1.0
    """For being seen during a line: the camera is on the speaker more often than on anyone else."""
    full_seconds: float = 1.5
    """Being seen for this much of a line counts in full."""
    lips: float = 1.0
    """The weight of the speaker-detector's odds."""
    mistaken: float = 0.08
    """The share of lines whose speaker or time is wrong. It bounds what one line can say against a name."""
    around_seconds: float = 2.0
    """Whoever speaks is seen during the line or this close to it, nearly always."""
    absent: float = 0.02
    """The least share of a name's lines that a group is taken to be around for."""
    in_scene: float = 0.7
    """For a name that the script puts in the scene, and against one that it does not."""


@dataclass(frozen=True)
class NamingSettings:
    context: ContextSettings = ContextSettings()
    text: TextSettings = TextSettings()
    sure_match: float = 4.0
    """Face evidence at which two tracks are one person whatever else is known."""
    newcomer: float = -2.5
    """A track's prior log odds of being someone who has not been seen, against someone who has."""
    speaking_part: float = 1.0
    """A newcomer's prior log odds of being one given character, against being an extra."""
    lead_height: float = 0.15
    """Of the picture. Faces that are never this large are less likely to have lines."""
    join: float = 0.7
    """The probability at which a group is merged into another."""
    answer: float = 0.6
    """The probability that a name needs. Above a half, since a wrong name is worse than none."""


NAMING = NamingSettings()
