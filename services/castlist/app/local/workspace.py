"""An episode's output folder, and the store behind it: its own, or a library that episodes share."""

import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal, Self
from urllib.parse import quote, unquote_to_bytes, urlsplit

from pydantic import ValidationError

from castlist.app.files import REPORT_FILE, RESULT_FILE, SOURCE_FILE, check_readable, write_whole
from castlist.app.request import Request
from castlist.episodes.log import named_run, newest_named
from castlist.output.report import render_report
from castlist_core.errors import RefusedInput
from castlist_core.keys import INPUTS, EpisodeKeys, RunKeys, digest
from castlist_core.records.base import R, Record, Stored
from castlist_core.records.runs import Episode, Run
from castlist_core.results.result import Result
from castlist_core.store.folder import FolderStore
from castlist_core.store.identity import identify

STORE_FOLDER = "store"
VIDEO_KEY = f"{INPUTS}video"


class Source(Record):
    """`source.json`. Paths are `file:` URIs, since a file's name need not be text."""

    version: Literal[1] = 1
    video: str | None = None
    library: str | None = None
    library_from_here: str | None = None
    """A relative reference, which holds when the two are moved or copied together."""


class _Folder(Stored):
    """In a library: an output folder that shows the episode."""

    path: bytes
    path_from_here: bytes | None = None


@dataclass(frozen=True)
class Workspace:
    out: Path
    store: FolderStore
    episode: Episode

    @classmethod
    def open(cls, out: Path, video: Path | None = None) -> Self:
        """Of a folder that `castlist name` wrote. The store has the video if it is given, or is unchanged."""
        out = out.parent if out.is_file() else out
        episode = episode_in(out)
        source, root = _source(out), store_folder(out)
        if not (run := newest_named(FolderStore(root), EpisodeKeys.of(episode))):
            raise RefusedInput(str(out), f"the episode's stored work is not in {root}")
        if video:
            check_readable(video)
        elif source.video and _is_unchanged(_path(source.video), run):
            video = _path(source.video)
        return cls(out, FolderStore(root, {VIDEO_KEY: video} if video else {}), episode)

    @classmethod
    def all_in(cls, library: FolderStore, episode: Episode, *likely: Path) -> list[Self]:
        """The folders that still show an episode of a store: its own, those that it lists, and any given."""
        root, folders = library.root.resolve(), []
        noted = [library.read(key, _Folder) for key in library.keys(EpisodeKeys.of(episode).folders)]
        paths = (path for folder in noted for path in (folder.path, folder.path_from_here) if path)
        listed = (root / os.fsdecode(path) for path in paths)
        for out in sorted({path.resolve() for path in (root.parent, *listed, *likely)}):
            with suppress(RefusedInput):  # it has been moved or deleted
                shown = _read(out / RESULT_FILE, Episode)
                if shown.path == episode.path and store_folder(out).resolve() == root:
                    folders.append(cls(out, library, episode))
        return folders

    @property
    def run(self) -> Run:
        """The one whose result stands."""
        return named_run(self.store, self.episode)

    def link(self, video: Path) -> None:
        """Note where the video and the store are, and in a library where the folder is."""
        source, out = Source(video=video.resolve().as_uri()), self.out.resolve()
        if (root := self.store.root.resolve()) != (out / STORE_FOLDER).resolve():
            way = quote(_way(out, root))
            source = Source(video=source.video, library=root.as_uri(), library_from_here=way)
            folder = _Folder(path=os.fsencode(out), path_from_here=_way(root, out))
            self.store.write(EpisodeKeys.of(self.episode).folders + digest(folder.path), folder)
        write_whole(out / SOURCE_FILE, source.model_dump_json().encode())

    def refresh(self) -> Result:
        """Write the result that stands, and its report."""
        stored = self.store.get(RunKeys.of(self.run).result)
        result = Result.model_validate_json(stored)
        write_whole(self.out / RESULT_FILE, stored)
        write_whole(self.out / REPORT_FILE, render_report(result, self.store.get).encode())
        return result


def check_vacant(out: Path, request: Request) -> None:
    """Raises RefusedInput if saving would replace the result of another episode, from another file."""
    try:
        shown, source = _read(out / RESULT_FILE, Episode), _source(out)
    except RefusedInput:  # there is no result to lose
        return
    # A file that is edited in place gets a new default id.
    is_same_file = isinstance(request.video, Path) and source.video == request.video.resolve().as_uri()
    if not is_same_file and shown.path != request.draft().path:
        raise RefusedInput(
            str(out),
            f"it holds the result of episode {shown.episode!r}; "
            f"give each video a folder of its own, or delete {RESULT_FILE} to replace that result",
        )


def episode_in(out: Path) -> Episode:
    below = chain(out.glob(f"*/{RESULT_FILE}"), out.glob(f"*/*/{RESULT_FILE}"))
    if not (out / RESULT_FILE).exists() and (inner := next(below, None)):
        raise RefusedInput(str(out), f"it holds several episodes; give one's folder, such as {inner.parent}")
    return _read(out / RESULT_FILE, Episode)


def store_folder(out: Path) -> Path:
    source = _source(out)
    if source == Source() and not (out / STORE_FOLDER).exists():
        raise RefusedInput(
            str(out),
            "it has no stored work. If the services named it, use the gateway's /review or /v1/export, "
            "or `castlist erase --episode`",
        )
    if source.library_from_here:
        beside = (out / _path(source.library_from_here)).resolve()
        if (beside / EpisodeKeys.of(episode_in(out)).prefix).is_dir():
            return beside
    return _path(source.library) if source.library else out / STORE_FOLDER


def _source(out: Path) -> Source:
    return _read(out / SOURCE_FILE, Source) if (out / SOURCE_FILE).exists() else Source()


def _read(path: Path, kind: type[R]) -> R:
    check_readable(path)
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise RefusedInput(str(path), "it is not as castlist wrote it") from error


def _path(uri: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(uri).path)))


def _way(start: Path, end: Path) -> bytes:
    return os.fsencode(os.path.relpath(end, start))


def _is_unchanged(video: Path, run: Run) -> bool:
    store = FolderStore(video.parent, {VIDEO_KEY: video})
    return store.has(VIDEO_KEY) and identify(store, VIDEO_KEY, video.name) == run.inputs.video.identity
