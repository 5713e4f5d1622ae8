"""An episode's options. The commands make theirs from this type, so it loads nothing that is slow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from castlist_core.settings import Method, Pack


@dataclass(frozen=True)
class Help:
    text: str
    variable: bool = False
    """On the command line, the `CASTLIST_*` variable of its name stands in for the option."""


@dataclass(frozen=True, kw_only=True)
class EpisodeOptions:
    """Each is the submission's field of the same name."""

    script: Annotated[Path | None, Help("Who says what: a transcript or screenplay.")] = None
    subtitles: Annotated[Path | None, Help("What is said, and when.")] = None
    cast: Annotated[Path | None, Help("A table of names, aliases, actors and ids.")] = None
    series: Annotated[str | None, Help("The series' name.", variable=True)] = None
    episode: Annotated[str | None, Help("Your own id. Default: the video's name and a fingerprint.")] = None
    meta: Annotated[Mapping[str, str], Help("Comes back in the result. Repeatable.")] = field(
        default_factory=dict
    )
    language: Annotated[
        str | None, Help("Of the video's sound and subtitle tracks to use.", variable=True)
    ] = None
    fps: Annotated[float | None, Help("For subtitles that count frames.")] = None
    method: Annotated[Method, Help("castlist's own, or a paper's.", variable=True)] = Method.JOINT
    landmarks: Annotated[Path | None, Help("A file of train-landmarks, for the papers' methods.")] = None
    min_confidence: Annotated[float, Help("Withhold a name that has less.")] = 0.0
    pack: Annotated[
        Pack | None,
        Help("Default: the gateway's, or standard if the model hub can be reached.", variable=True),
    ] = None
