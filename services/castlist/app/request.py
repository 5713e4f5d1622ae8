"""What a user asks for one episode, wherever it is then named."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path, PurePosixPath

from castlist.app.files import check_readable, name_of
from castlist.app.options import refusing_options
from castlist.protocol.bodies import Submission
from castlist_core.events import Upload
from castlist_core.keys import digest
from castlist_core.settings import Method, Pack, Priority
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
class Request:
    video: Path | InBucket
    _: KW_ONLY
    subtitles: Path | None = None
    script: Path | None = None
    cast: Path | None = None
    language: str | None = None
    fps: float | None = None
    series: str | None = None
    episode: str | None = None
    """By default, the video's name and a fingerprint of its content."""
    meta: Mapping[str, str] = field(default_factory=dict)
    pack: Pack | None = None
    """By default standard, or basic where the hub cannot be reached. Through a gateway, its own."""
    method: Method = Method.JOINT
    landmarks: Path | None = None
    min_confidence: float = 0.0
    portrait_of: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def files(self) -> dict[str, Path]:
        """Those on this machine, by their fields in a submission."""
        given = {
            "video": self.video,
            "subtitles": self.subtitles,
            "script": self.script,
            "cast": self.cast,
            "landmarks": self.landmarks,
        }
        return {role: path for role, path in given.items() if isinstance(path, Path)}

    def draft(self, priority: Priority = Priority.NORMAL, option_prefix: str = "--") -> Submission:
        """The submission, still without its `files`. Raises RefusedInput for what is wrong at a glance."""
        for path in self.files.values():
            check_readable(path)
        with refusing_options(option_prefix):
            return Submission(
                series=self.series,
                episode=self.episode or default_episode(self.video),
                video=Upload(key=self.video.url if isinstance(self.video, InBucket) else ""),
                language=self.language,
                fps=self.fps,
                pack=self.pack,
                method=self.method,
                min_confidence=self.min_confidence,
                portrait_of=self.portrait_of,
                meta=dict(self.meta),
                notes=self.notes,
                priority=priority,
            )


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
