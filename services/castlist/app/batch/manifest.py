"""Read a table with a row for each episode."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from os.path import exists  # unlike Path's, it does not raise for a name that is too long
from pathlib import Path, PurePath
from typing import Any

from castlist.app.batch.file_names import EPISODE_WORDS, ROLE_WORDS, SEASON_WORDS, FileKind, Number, number_of
from castlist.app.batch.items import Item, Plan
from castlist.app.files import name_of, read_text
from castlist.app.request import InBucket, Request, video_at
from castlist.text_aligner.tables import Row, Table, columns_headed, heading_key, read_tables
from castlist_core.errors import RefusedInput
from castlist_core.languages import language_code

_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")  # what a spreadsheet corrects as one types

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

_PATH = r"(?:file(?:name|path)?|path|name|url)"
_HEADINGS = {
    **{role.value: rf"(?:{words}){_PATH}?" for role, words in ROLE_WORDS.items()},
    "series": r"(?:series|show|program(?:me)?)(?:name|title)?",
    "season": r"season(?:number|no)?",
    "episode": r"(?:episode|ep)(?:id|number|no)?",
    "language": r"lang(?:uage)?(?:code)?",
    "fps": r"fps|framerate",
}
_ANY_FILE = r"file(?:name|path)?|path"
"""The video's heading, where no column says `video`."""
_NUMBER = r"\d{1,4}(?:[.,]\d{1,20})?(?:e\+0?\d)?|\d{1,6}/[1-9]\d{0,4}"


class Places:
    """Finds the file that a cell means, though it was typed on another system."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._listing = cache(_listing)

    def of(self, cell: str) -> Path | InBucket:
        """As it is written if that exists. Else as Windows or macOS would read it, if only one file fits."""
        written = cell.strip('"')  # Windows' `Copy as path` adds these
        if isinstance(place := video_at(written), InBucket):
            return place
        if written.startswith("~/"):
            place = place.expanduser()
        if exists(self._home / place):  # noqa: PTH110
            return self._home / place
        found = self._home
        for name in Path(str(place).replace("\\", "/")).parts:
            alike = [] if exists(found / name) else self._listing(found).get(_loose(name), [])  # noqa: PTH110
            found = alike[0] if len(alike) == 1 else found / name
        return found


def _listing(folder: Path) -> dict[str, list[Path]]:
    alike = defaultdict(list)
    with suppress(OSError, ValueError):
        for path in folder.iterdir():
            alike[_loose(name_of(path))].append(path)
    return alike


def _loose(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().translate(_STRAIGHT)


def list_manifest(path: Path, defaults: Request) -> Plan:
    """A fault in a row costs that episode. Only one in the file as a whole raises RefusedInput."""
    file = read_text(path)
    file.check_size()
    tables = read_tables(file, _is_header)
    if not tables:
        raise RefusedInput(file.name, "expected a CSV or XLSX table with a column headed `video`")
    plan, places = Plan(), Places(path.parent)
    for table in tables:
        columns, meta = _columns_of(file.name, table)
        if meta:
            plan.notes.append(f"{path}: these columns are kept as meta: {', '.join(meta)}")
        plan.items += (
            _item(f"{path}, {table.place(row)}", _filled(row, columns), _filled(row, meta), places, defaults)
            for row in table.rows
        )
    if not plan.items:
        raise RefusedInput(file.name, "there are no episodes under its headings")
    return plan


def _columns_of(file: str, table: Table) -> tuple[dict[str, int], dict[str, int]]:
    """Where each field of a Request is, and each key of its meta."""
    found = {field: columns_headed(table.headings, pattern) for field, pattern in _HEADINGS.items()}
    found[FileKind.VIDEO] = found[FileKind.VIDEO] or columns_headed(table.headings, _ANY_FILE)
    for field, places in found.items():
        if len(places) > 1:
            rivals = " and ".join(repr(table.headings[at]) for at in places)
            raise RefusedInput(file, f"the columns {rivals} both mean `{field}`; rename one")
    columns = {field: places[0] for field, places in found.items() if places}
    if "series" in columns:
        _check_names_series(file, table, columns["series"])
    meta: dict[str, int] = {}
    for at, heading in enumerate(table.headings):
        key = " ".join(heading.split()).removeprefix("meta.")
        is_meta = at not in columns.values() or at == columns.get("season")  # no field of a result
        if key and is_meta and meta.setdefault(key, at) != at:
            raise RefusedInput(file, f"two columns are headed {key!r}; rename one")
    return columns, meta


def _check_names_series(file: str, table: Table, at: int) -> None:
    """In Britain a series is a season."""
    counts = [_count(row.cells[at], SEASON_WORDS) for row in table.rows if row.cells[at]]
    if heading_key(table.headings[at]) == "series" and counts and None not in counts:
        raise RefusedInput(
            file, f"the column {table.headings[at]!r} holds only numbers; head it `season`, or else `show`"
        )


def _filled(row: Row, columns: dict[str, int]) -> dict[str, str]:
    return {name: row.cells[at] for name, at in columns.items() if row.cells[at]}


def _item(where: str, cells: dict[str, str], meta: dict[str, str], places: Places, defaults: Request) -> Item:
    """`cells` are by field, and none is empty."""
    fields: dict[str, Any] = {field: _tidy(cell) for field, cell in cells.items()}
    fields |= {role.value: places.of(cells[role]) for role in FileKind if role in cells}
    fields["meta"] = {**defaults.meta, **meta}
    faults = [
        f"only the video can be in a bucket, not its {role}"
        for role in FileKind
        if role is not FileKind.VIDEO and isinstance(fields.get(role), InBucket)
    ]
    if FileKind.VIDEO not in cells:
        faults.append("it names no video")
    if "fps" in cells:
        fields["fps"] = _number(cells["fps"], "fps")
        if not fields["fps"]:
            faults.append(f"the fps {cells['fps']!r} is not a rate such as 25, 23.976 or 24000/1001")
    if "language" in cells:
        fields["language"] = _bare(cells["language"])
        if not language_code(fields["language"]):
            faults.append(f"the language {cells['language']!r} is not a tag such as en, fra or pt-BR")
    place = PurePath(cells.get(FileKind.VIDEO, "").replace("\\", "/"))
    _, number = number_of(place.stem, place.parent.parts)
    episode = _count(cells.get("episode", ""), EPISODE_WORDS)
    if (season := fields.pop("season", None)) and episode is not None:
        number = Number(_count(season, SEASON_WORDS), (episode,))
        fields["episode"] = number.code
        if not number.code:
            faults.append(
                f"the season {season!r} is not a number; leave it empty, and give the episode an id"
            )
    return Item(replace(defaults, **fields), number, f"{where}: {faults[0]}" if faults else None, row=where)


def _tidy(cell: str) -> str:
    """macOS writes an accent as a letter of its own, which would make another series."""
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _bare(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).rstrip(".")


def _number(cell: str, unit: str) -> float | None:
    found = re.fullmatch(rf"(?:{unit})? ?({_NUMBER}) ?(?:{unit})?", _bare(cell), re.IGNORECASE)
    return float(Fraction(found[1].replace(",", "."))) if found else None


def _count(cell: str, unit: str) -> int | None:
    """A column with gaps is often saved as `2.0`."""
    number = _number(cell, unit)
    return int(number) if number is not None and number.is_integer() else None


def _is_header(cells: Sequence[str]) -> bool:
    return bool(columns_headed(cells, _HEADINGS[FileKind.VIDEO], _ANY_FILE))
