"""Where model files are kept, and which pack a command runs with."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from castlist_core.errors import ModelUnavailable
from castlist_core.files import replacing
from castlist_core.models.catalogue import PACKS, ModelFile
from castlist_core.models.download import HubUnavailable, download, is_intact
from castlist_core.settings import Pack


def cache_folder() -> Path:
    """The user's castlist cache. Everything in it can be fetched or made again."""
    return platformdirs.user_cache_path("castlist", appauthor=False)


@dataclass(frozen=True)
class ModelFolder:
    """A flat folder of catalogued files, none of which is used without its SHA-256 being checked."""

    path: Path

    @classmethod
    def at(cls, path: Path | None) -> Self:
        """The folder at `path`, or else the one in the user's cache."""
        return cls(cache_folder() / "models" if path is None else path)

    def file(self, model: ModelFile) -> Path:
        """The path of a checked file. Raises `ModelUnavailable`, and never downloads."""
        path = self.path / model.name
        if fault := self._fault(model):
            raise ModelUnavailable(f"{path}: {fault}. Run `{self._pull_command(model)}` to download it.")
        return path

    def holds(self, pack: Pack) -> bool:
        return not any(self._fault(model) for model in PACKS[pack])

    def pull(self, pack: Pack, *, patient: bool = False) -> None:
        """Download whatever the pack lacks here. Raises `ModelUnavailable`."""
        self.fetch(PACKS[pack], patient=patient)

    def fetch(self, files: Iterable[ModelFile], *, patient: bool = False) -> None:
        """Download those of `files` that are absent or damaged. Each is kept as soon as it arrives."""
        for file, content in download([file for file in files if self._fault(file)], patient=patient):
            self._write(file, content)

    def _fault(self, model: ModelFile) -> str | None:
        try:
            content = (self.path / model.name).read_bytes()
        except FileNotFoundError:
            return "the file is missing"
        except OSError as error:
            return f"the file cannot be read ({error.strerror})"
        return None if is_intact(model, content) else "the file is damaged (its SHA-256 is wrong)"

    def _write(self, file: ModelFile, content: bytes) -> None:
        try:
            with replacing(self.path / file.name) as draft:
                draft.write_bytes(content)
        except OSError as error:
            raise ModelUnavailable(f"{self.path}: cannot write {file.name} ({error.strerror})") from error

    def _pull_command(self, model: ModelFile) -> str:
        basic_only = model in PACKS[Pack.BASIC] and model not in PACKS[Pack.STANDARD]
        pack = " --pack basic" if basic_only else ""
        folder = "" if self == self.at(None) else f" --models {self.path}"
        return f"castlist models pull{pack}{folder}"


@dataclass(frozen=True)
class ReadyModels:
    """A folder that holds the whole of a pack."""

    folder: ModelFolder
    pack: Pack
    why_not_standard: str | None = None
    """When basic stands in for standard: why, and how to get standard."""

    @property
    def note(self) -> str | None:
        """For the user."""
        reason = self.why_not_standard
        return reason and f"Using the basic model pack, which names fewer faces. {reason}"


def ready_models(folder: Path | None, pack: Pack | None, *, patient: bool = False) -> ReadyModels:
    """Settle which models a command runs with, or raise `ModelUnavailable`.

    A folder that the user names is only read; the cache is filled as needed. A pack that the user
    names is never swapped. Otherwise it is standard where that can be had, and basic where not.
    A `patient` caller waits out a hiccup of the hub's.
    """
    models = ModelFolder.at(folder)
    return _fill_cache(models, pack, patient) if folder is None else _read_folder(models, pack)


def _fill_cache(cache: ModelFolder, pack: Pack | None, patient: bool) -> ReadyModels:
    try:
        cache.pull(pack or Pack.STANDARD, patient=patient)
    except HubUnavailable as error:
        if pack is not None:
            raise
        cache.pull(Pack.BASIC)
        return ReadyModels(
            cache,
            Pack.BASIC,
            f"{error}. For the standard pack, run `castlist models pull --models DIR` on a machine that "
            "reaches the hub, copy DIR here and pass `--models DIR`.",
        )
    return ReadyModels(cache, pack or Pack.STANDARD)


def _read_folder(folder: ModelFolder, pack: Pack | None) -> ReadyModels:
    try:
        for model in PACKS[pack or Pack.STANDARD]:
            folder.file(model)
    except ModelUnavailable as error:
        if pack is not None or not folder.holds(Pack.BASIC):
            raise
        return ReadyModels(folder, Pack.BASIC, f"The standard pack needs {error}")
    return ReadyModels(folder, pack or Pack.STANDARD)
