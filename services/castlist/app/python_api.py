"""The Python API: the jobs of `castlist name`, `review` and `export`."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TypeVar

from castlist.app.exporting import export_file, format_of, read_result
from castlist.app.job import Job, name_locally
from castlist.app.local.workspace import Workspace
from castlist.app.options import refusing_options
from castlist.app.revisions import correct_locally
from castlist.episodes.corrections.request import Edit
from castlist.output.exports import ExportFormat
from castlist_core.errors import RefusedInput
from castlist_core.records.corrections import Action
from castlist_core.results.names import FaceNamed, VoiceNamed, appearances_of
from castlist_core.results.result import Result
from castlist_core.settings import Method, Pack

AnyPath = str | PathLike[str]
Choice = TypeVar("Choice", bound=StrEnum)


class NamedEpisode:
    """An episode's output folder. Get one from `name` or `open_episode`."""

    def __init__(self, out: Path, result: Result) -> None:
        self.out = out
        self.result = result
        """As it was when this was opened, or last corrected through it."""

    def appearances(self, character: str | None = None) -> list[FaceNamed | VoiceNamed]:
        """In order of their start: everyone's, or one character's by name or id."""
        return appearances_of(self.result, character)

    def correct(
        self,
        action: Action | str,
        *,
        tracks: Sequence[str] = (),
        groups: Sequence[str] = (),
        character: str | None = None,
        name: str | None = None,
        into: str | None = None,
        correction: str | None = None,
    ) -> Result:
        """As on the review page. Raises Conflict if someone has corrected the same thing since `result`."""
        fields = {"character": character, "name": name, "into": into, "correction": correction}
        seen = self.result.model_dump(include={"series", "episode", "revision"})
        with refusing_options(prefix=""):
            edit = Edit.model_validate(
                {"action": action, "tracks": tracks, "groups": groups, **fields, **seen}
            )
        self.result = correct_locally(Workspace.open(self.out), edit)
        return self.result

    def export(
        self, file: AnyPath, kind: ExportFormat | str | None = None, *, video: AnyPath | None = None
    ) -> Path:
        """By default, in the format of the file's suffix. An MP4 needs `video` if the source has moved."""
        chosen = _choice("kind", ExportFormat, kind) if kind else format_of(Path(file))
        export_file(self.out, chosen, Path(file), _path(video))
        return Path(file)


def name(
    video: AnyPath,
    *,
    out: AnyPath,
    subtitles: AnyPath | None = None,
    script: AnyPath | None = None,
    cast: AnyPath | None = None,
    series: str | None = None,
    episode: str | None = None,
    library: AnyPath | None = None,
    meta: Mapping[str, str] | None = None,
    language: str | None = None,
    fps: float | None = None,
    method: Method | str = Method.JOINT,
    landmarks: AnyPath | None = None,
    min_confidence: float = 0.0,
    pack: Pack | str | None = None,
    models: AnyPath | None = None,
    workers: int | None = None,
) -> NamedEpisode:
    """Name the faces in a video, as `castlist name` does with the options of the same names.

    Raises RefusedInput, ModelUnavailable or RunFailed. A partial result says so in its `status`.
    """
    if workers is not None and workers < 1:
        raise RefusedInput("workers", "there must be at least one")
    job = Job(
        video=Path(video),
        out=Path(out),
        subtitles=_path(subtitles),
        script=_path(script),
        cast=_path(cast),
        series=series,
        episode=episode,
        library=_path(library),
        meta=meta or {},
        language=language,
        fps=fps,
        method=_choice("method", Method, method),
        landmarks=_path(landmarks),
        min_confidence=min_confidence,
        pack=_choice("pack", Pack, pack) if pack else None,
        models=_path(models),
        workers=workers,
    )
    return NamedEpisode(job.out, name_locally(job))


def open_episode(out: AnyPath) -> NamedEpisode:
    """A folder that `name`, `castlist name` or `castlist submit --out` wrote."""
    return NamedEpisode(Path(out), read_result(Path(out)))


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def _choice(argument: str, kind: type[Choice], value: str) -> Choice:
    try:
        return kind(value)
    except ValueError:
        raise RefusedInput(argument, f"{value!r} is none of {', '.join(kind)}") from None
