"""The Python API: the jobs of `castlist name`, `review` and `export`."""

import os
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack

from pydantic import TypeAdapter

from castlist.app.exporting import export_file, format_of, read_result
from castlist.app.local.backend import LocalBackend, name_locally
from castlist.app.local.workspace import Workspace
from castlist.app.request import EpisodeOptions, Request, refusing_options
from castlist.episodes.corrections.request import Edit
from castlist.output.exports import ExportFormat
from castlist_core.errors import RefusedInput
from castlist_core.records.corrections import Action
from castlist_core.results.names import FaceNamed, VoiceNamed, appearances_of
from castlist_core.results.result import Result
from castlist_core.settings import Method, Pack

AnyPath = str | PathLike[str]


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
        asked = {"action": action, "tracks": tracks, "groups": groups, "correction": correction}
        seen = self.result.model_dump(include={"series", "episode", "revision"})
        with refusing_options(prefix=""):
            edit = Edit(**seen, **asked, character=character, name=name, into=into)
        workspace = Workspace.open(self.out)
        self.result = LocalBackend(workspace.store.root, folders=[workspace.out]).correct(edit)
        return self.result

    def export(
        self, file: AnyPath, kind: ExportFormat | str | None = None, *, video: AnyPath | None = None
    ) -> Path:
        """By default, in the format of the file's suffix. An MP4 needs `video` if the source has moved."""
        if kind and kind not in list(ExportFormat):
            raise RefusedInput("kind", f"{kind!r} is none of {', '.join(ExportFormat)}")
        chosen = ExportFormat(kind) if kind else format_of(Path(file))
        export_file(self.out, chosen, Path(file), _path(video))
        return Path(file)


class Keywords(TypedDict, total=False):
    """The command's options for one video, as loosely as Python programs give them."""

    subtitles: AnyPath | None
    script: AnyPath | None
    cast: AnyPath | None
    series: str | None
    episode: str | None
    meta: Mapping[str, str] | None
    language: str | None
    fps: float | None
    method: Method | str
    landmarks: AnyPath | None
    min_confidence: float
    pack: Pack | str | None


def name(
    video: AnyPath,
    *,
    out: AnyPath,
    library: AnyPath | None = None,
    models: AnyPath | None = None,
    workers: int | None = None,
    **options: Unpack[Keywords],
) -> NamedEpisode:
    """Name the faces in a video, as `castlist name` does with the options of the same names.

    Raises RefusedInput, ModelUnavailable or RunFailed. A partial result says so in its `status`.
    """
    if workers is not None and workers < 1:
        raise RefusedInput("workers", "there must be at least one")
    given: dict[str, Any] = {
        key: os.fspath(value) if isinstance(value, PathLike) else value
        for key, value in options.items()
        if value is not None
    }
    with refusing_options(prefix=""):
        chosen = TypeAdapter(EpisodeOptions).validate_python(vars(EpisodeOptions(**given)))
    request = Request(Path(video), **vars(chosen))
    result = name_locally(request, Path(out), _path(library), models=_path(models), workers=workers)
    return NamedEpisode(Path(out), result)


def open_episode(out: AnyPath) -> NamedEpisode:
    """A folder that `name`, `castlist name` or `castlist submit --out` wrote."""
    return NamedEpisode(Path(out), read_result(Path(out)))


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)
