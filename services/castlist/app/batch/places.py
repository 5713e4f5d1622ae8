"""Find the file that a manifest's cell means, though it was typed on another system."""

import unicodedata
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from castlist.app.files import name_of
from castlist.app.request import InBucket, video_at

_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")  # what a spreadsheet corrects as one types


class Places:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._listings: dict[Path, dict[str, list[Path]]] = {}

    def of(self, cell: str) -> Path | InBucket:
        """As it is written if that exists. Else as Windows or macOS would read it, if only one file fits."""
        written = cell.strip('"')  # Windows' `Copy as path` adds these
        if isinstance(place := video_at(written), InBucket):
            return place
        if written.startswith("~/"):
            place = place.expanduser()
        if _exists(self._home / place):
            return self._home / place
        found = self._home
        for name in Path(str(place).replace("\\", "/")).parts:
            alike = [] if _exists(found / name) else self._listing(found).get(_loose(name), [])
            found = alike[0] if len(alike) == 1 else found / name
        return found

    def _listing(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._listings:
            self._listings[folder] = defaultdict(list)
            with suppress(OSError, ValueError):
                for path in folder.iterdir():
                    self._listings[folder][_loose(name_of(path))].append(path)
        return self._listings[folder]


def _loose(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().translate(_STRAIGHT)


def _exists(path: Path) -> bool:
    with suppress(OSError):  # the name is too long, as the episode's cause will say
        return path.exists()
    return False
