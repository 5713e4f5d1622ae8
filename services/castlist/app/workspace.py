"""An episode's output folder, and the store behind it: its own, or a library that episodes share."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self
from urllib.parse import unquote_to_bytes, urlsplit

from pydantic import ValidationError

from castlist.app.files import check_readable, write_whole
from castlist_core.errors import RefusedInput
from castlist_core.keys import INPUTS, EpisodeKeys, RunKeys, digest
from castlist_core.records.base import R, Record, Stored
from castlist_core.records.runs import Episode, Run
from castlist_core.results.report import render_report
from castlist_core.results.result import Result
from castlist_core.store import Store
from castlist_core.store.folder import FolderStore
from castlist_core.store.identity import identify
from castlist_core.store.log import newest_named

RESULT_FILE = "names.json"
REPORT_FILE = "report.html"
SOURCE_FILE = "source.json"
STORE_FOLDER = "store"
VIDEO_KEY = f"{INPUTS}video"


class Source(Record):
    """`source.json`. Paths are `file:` URIs, since a file's name need not be text."""

    version: Literal[1] = 1
    video: str | None = None
    library: str | None = None


class _Folder(Stored):
    """In a library: an output folder that shows the episode."""

    path: bytes


@dataclass(frozen=True)
class Workspace:
    out: Path
    store: Store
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
    def all_in(cls, library: Store, episode: Episode) -> list[Self]:
        """The folders that still show an episode of a library."""
        folders = []
        for key in library.keys(EpisodeKeys.of(episode).folders):
            out = Path(os.fsdecode(library.read(key, _Folder).path))
            with suppress(RefusedInput):  # it has been moved or deleted
                if episode_in(out).path == episode.path:
                    folders.append(cls(out, library, episode))
        return folders

    @property
    def run(self) -> Run:
        """The one whose result stands."""
        if not (run := newest_named(self.store, EpisodeKeys.of(self.episode))):
            raise RefusedInput(str(self.out), "the episode has no result")
        return run

    def link(self, video: Path, library: Path | None) -> None:
        """Note where the video and the store are, and in a library where the folder is."""
        source = Source(
            video=video.resolve().as_uri(), library=library.resolve().as_uri() if library else None
        )
        write_whole(self.out / SOURCE_FILE, source.model_dump_json().encode())
        if library:
            path = os.fsencode(self.out.resolve())
            self.store.write(EpisodeKeys.of(self.episode).folders + digest(path), _Folder(path=path))

    def refresh(self) -> Result:
        """Write the result that stands, and its report."""
        stored = self.store.get(RunKeys.of(self.run).result)
        result = Result.model_validate_json(stored)
        write_whole(self.out / RESULT_FILE, stored)
        write_whole(self.out / REPORT_FILE, render_report(result, self.store.get).encode())
        return result


def episode_in(out: Path) -> Episode:
    return _read(out / RESULT_FILE, Episode)


def store_folder(out: Path) -> Path:
    library = _source(out).library
    return _path(library) if library else out / STORE_FOLDER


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


def _is_unchanged(video: Path, run: Run) -> bool:
    store = FolderStore(video.parent, {VIDEO_KEY: video})
    return store.has(VIDEO_KEY) and identify(store, VIDEO_KEY, video.name) == run.inputs.video.identity
