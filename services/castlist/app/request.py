"""What a user asks for one episode, wherever it is then named."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import ValidationError

from castlist.app.files import check_readable, name_of
from castlist.protocol.bodies import Submission
from castlist_core.errors import RefusedInput
from castlist_core.events import Upload
from castlist_core.keys import digest
from castlist_core.settings import Method, Pack
from castlist_core.store.identity import fingerprint


@dataclass(frozen=True)
class Help:
    text: str
    variable: bool = False
    """On the command line, the `CASTLIST_*` variable of its name stands in for the option."""


@dataclass(frozen=True, kw_only=True)
class EpisodeOptions:
    """Each is the submission's field of the same name. The commands make their options from this type."""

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


@dataclass(frozen=True)
class InBucket:
    """A video at `s3://BUCKET/KEY`, which the services read in place."""

    url: str

    def __str__(self) -> str:
        return self.url


def video_at(place: str) -> Path | InBucket:
    return InBucket(place) if place.startswith("s3://") else Path(place)


@dataclass(frozen=True)
class Request(EpisodeOptions):
    video: Path | InBucket
    _: KW_ONLY
    portrait_of: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def files(self) -> dict[str, Path]:
        """Those on this machine, by their fields in a submission."""
        roles = ("video", "subtitles", "script", "cast", "landmarks")
        return {role: path for role in roles if isinstance(path := getattr(self, role), Path)}

    def draft(self, option_prefix: str = "--") -> Submission:
        """The submission, still without its `files`. Raises RefusedInput for what is wrong at a glance."""
        for path in self.files.values():
            check_readable(path)
        fields = {name: value for name, value in vars(self).items() if name not in self.files}
        fields["episode"] = self.episode or default_episode(self.video)
        fields["video"] = Upload(key=self.video.url if isinstance(self.video, InBucket) else "")
        with refusing_options(option_prefix):
            return Submission(**fields)


@contextmanager
def refusing_options(prefix: str = "--") -> Iterator[None]:
    """For building a record whose fields are named after the options."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0]) if fault["loc"] else "arguments"
        option = field.replace("_", "-") if prefix == "--" else field
        raise RefusedInput(prefix + option, fault["msg"]) from error


def default_episode(video: Path | InBucket) -> str:
    if isinstance(video, InBucket):
        name, mark = video.url, digest(ascii(video.url).encode())
    else:
        with video.open("rb") as file:
            name, mark = name_of(video), fingerprint(file, video.stat().st_size)
    return f"{PurePosixPath(name).stem[:200]}-{mark[:8]}"


def stamp_of(path: Path) -> tuple[int, int]:
    """Changes when the file does."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns
