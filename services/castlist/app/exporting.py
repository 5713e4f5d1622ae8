"""Exporting a result that is in a folder or a file."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from castlist.app.files import RESULT_FILE, check_readable, make_folder, read_start, write_whole
from castlist.app.local.workspace import VIDEO_KEY, Workspace
from castlist.output.exports import ExportFormat
from castlist.output.exports.text import export
from castlist_core.errors import MissingObject, RefusedInput
from castlist_core.results.result import Result

MAX_RESULT_BYTES = 128 * 2**20
"""An hour's result has about 4 MB."""


def read_result(source: Path) -> Result:
    """Of an output folder, or a `names.json` under any name."""
    path = _result_file(source)
    content = read_start(path, MAX_RESULT_BYTES + 1)
    if len(content) > MAX_RESULT_BYTES:
        raise RefusedInput(str(path), f"it is larger than the {MAX_RESULT_BYTES >> 20} MiB allowed a result")
    try:
        result = Result.model_validate(json.loads(content))  # which knows the encodings that Windows saves in
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the whole"
        raise RefusedInput(str(path), f"it is not a {RESULT_FILE} ({place}: {fault['msg']})") from error
    except (ValueError, RecursionError) as error:
        raise RefusedInput(str(path), f"it is not a {RESULT_FILE}, nor any JSON ({error})") from error
    _check_cast(result, path)
    return result


def format_of(out: Path) -> ExportFormat:
    try:
        return ExportFormat(out.suffix.lower().removeprefix("."))
    except ValueError:
        cause = f"its suffix is none of {', '.join(ExportFormat)}, so give --format"
        raise RefusedInput(str(out), cause) from None


def export_file(
    source: Path,
    kind: ExportFormat,
    out: Path,
    video: Path | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> None:
    """`out` is replaced whole or not at all. For an MP4, `progress` is told the share that is done."""
    result = read_result(source)
    if out.exists() and not out.is_file():
        raise RefusedInput(str(out), "it is not a file")
    _spare(_result_file(source).stat(), out)
    out = Path(os.path.realpath(out))  # a link is written through, and not replaced
    if kind is not ExportFormat.MP4:
        write_whole(out, export(result, kind))
        return

    from castlist.output.exports.mp4 import write_mp4  # FFmpeg and OpenCV are slow to load

    with _open_video(source, video, result) as file:
        _spare(os.fstat(file.fileno()), out)
        make_folder(out.parent)
        name = str(video or result.video.name)
        write_mp4(result, file, name, out, lambda seconds: progress(seconds / result.video.seconds))


def _result_file(source: Path) -> Path:
    return source / RESULT_FILE if source.is_dir() else source


def _check_cast(result: Result, path: Path) -> None:
    """A file that was edited by hand may have a name changed in only some of its places."""
    seen = {track.name for track in result.tracks if track.name is not None}
    heard = {name for turn in result.turns for name in turn.speakers}
    if strangers := (seen | heard) - result.character_ids.keys():
        raise RefusedInput(str(path), f"{min(strangers)!r} is seen or heard, but is not among its characters")


def _open_video(source: Path, video: Path | None, result: Result) -> BinaryIO:
    if video:
        check_readable(video)
        return video.open("rb")
    with suppress(RefusedInput, MissingObject):  # a result from a gateway has no store
        workspace = Workspace.open(source)
        if workspace.episode.path == result.path:
            return workspace.store.open(VIDEO_KEY)
    raise RefusedInput(result.video.name, "it is not known where this video is now, so give it as --video")


def _spare(original: os.stat_result, out: Path) -> None:
    if out.exists() and os.path.samestat(original, out.stat()):
        raise RefusedInput(str(out), "the export is made from this file, and would replace it")
