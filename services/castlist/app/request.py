"""What a user asks for one episode, wherever it is then named."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path, PurePosixPath

from pydantic import ValidationError

from castlist.app.files import check_readable, name_of
from castlist.app.options import EpisodeOptions
from castlist.protocol.bodies import Submission
from castlist_core.errors import RefusedInput
from castlist_core.events import Upload
from castlist_core.keys import digest
from castlist_core.store.identity import fingerprint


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
        raise RefusedInput(
            prefix + (field.replace("_", "-") if prefix == "--" else field), fault["msg"]
        ) from error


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
