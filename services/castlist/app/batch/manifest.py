"""Read a table with a row for each episode."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path, PurePath
from typing import Any

from castlist.app.batch.entries import Entry, Listing
from castlist.app.batch.file_names import ROLE_WORDS, Number, Role, number_of
from castlist.app.files import read_start
from castlist.app.request import InBucket, Request, video_at
from castlist.text_aligner.tables import Row, Table, heading_key, read_tables
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.settings import MAX_TEXT_BYTES

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

_PATH = r"(?:file(?:name|path)?|path|name|url)"
_HEADINGS = {
    **{role.value: rf"(?:{words}){_PATH}?" for role, words in ROLE_WORDS.items()},
    "series": r"(?:series|show|program(?:me)?)(?:name|title)?",
    "episode": r"(?:episode|ep)(?:id|number|no)?",
    "language": r"lang(?:uage)?(?:code)?",
    "fps": r"fps|framerate",
}
_ANY_FILE = r"file(?:name|path)?|path"
"""The video's heading, where no column says `video`."""
_SEASON = r"season(?:number|no)?"
_RATE = re.compile(r"(\d{1,4}(?:[.,]\d{1,20})?|\d{1,6}/[1-9]\d{0,4}) ?(?:fps)?", re.IGNORECASE)


def list_manifest(path: Path, defaults: Request) -> Listing:
    """A fault in a row costs that episode. Only one in the file as a whole raises RefusedInput."""
    file = TextFile(str(path), read_start(path, MAX_TEXT_BYTES + 1))
    file.check_size()
    tables = read_tables(file, _is_header, is_free_text=lambda _: False)
    if not tables:
        raise RefusedInput(file.name, "expected a CSV or XLSX table with a column headed `video`")
    listing = Listing()
    for table in tables:
        columns, meta = _columns_of(file.name, table)
        if meta:
            listing.notes.append(f"{path}: these columns are kept as meta: {', '.join(meta)}")
        listing.entries += (_entry(path, table, row, columns, meta, defaults) for row in table.rows)
    if not listing.entries:
        raise RefusedInput(file.name, "there are no episodes under its headings")
    return listing


def _columns_of(file: str, table: Table) -> tuple[dict[str, int], dict[str, int]]:
    """Where each field of a Request is, and each key of its meta."""
    found = {field: _headed(table.headings, pattern) for field, pattern in _HEADINGS.items()}
    found[Role.VIDEO] = found[Role.VIDEO] or _headed(table.headings, _ANY_FILE)
    for field, places in found.items():
        if len(places) > 1:
            rivals = " and ".join(repr(table.headings[at]) for at in places)
            raise RefusedInput(file, f"the columns {rivals} both mean `{field}`; rename one")
    columns = {field: places[0] for field, places in found.items() if places}
    meta: dict[str, int] = {}
    for at, heading in enumerate(table.headings):
        key = " ".join(heading.split()).removeprefix("meta.")
        if key and at not in columns.values() and meta.setdefault(key, at) != at:
            raise RefusedInput(file, f"two columns are headed {key!r}; rename one")
    return columns, meta


def _entry(
    manifest: Path, table: Table, row: Row, columns: dict[str, int], meta: dict[str, int], defaults: Request
) -> Entry:
    cells = {field: row.cells[at] for field, at in columns.items() if row.cells[at]}
    fields: dict[str, Any] = {field: " ".join(cell.split()) for field, cell in cells.items()}
    fields |= {role.value: _located(cells[role], manifest.parent) for role in Role if role in cells}
    fields["meta"] = {**defaults.meta, **{key: row.cells[at] for key, at in meta.items() if row.cells[at]}}
    faults = [
        f"only the video can be in a bucket, not its {role}"
        for role in Role
        if role is not Role.VIDEO and isinstance(fields.get(role), InBucket)
    ]
    if Role.VIDEO not in cells:
        faults.append("it names no video")
    if "fps" in cells:
        fields["fps"] = _rate(fields["fps"])
        if not fields["fps"]:
            faults.append(f"the fps {cells['fps']!r} is not a rate such as 25, 23.976 or 24000/1001")
    place = PurePath(cells.get(Role.VIDEO, "").replace("\\", "/"))
    _, number = number_of(place.stem, place.parent.parts)
    season = next((row.cells[at] for at in _headed(table.headings, _SEASON)), "")
    if all(re.fullmatch(r"\d{1,4}", cell) for cell in (season, cells.get("episode", ""))):
        number = Number(int(season), (int(cells["episode"]),))
        fields["episode"] = number.code
    where = f"{manifest}, {table.place(row)}"
    return Entry(replace(defaults, **fields), number, f"{where}: {faults[0]}" if faults else None, row=where)


def _located(cell: str, folder: Path) -> Path | InBucket:
    """Windows' `Copy as path` adds quotes, and its separator is an ordinary letter elsewhere."""
    place = video_at(cell.strip('"'))
    if isinstance(place, InBucket):
        return place
    if cell.strip('"').startswith("~/"):
        place = place.expanduser()
    with suppress(OSError):  # the name is too long, as the episode's cause will say
        if (folder / place).exists():
            return folder / place
    return folder / str(place).replace("\\", "/")


def _rate(cell: str) -> float | None:
    found = _RATE.fullmatch(cell)
    return float(Fraction(found[1].replace(",", "."))) if found else None


def _is_header(cells: Sequence[str]) -> bool:
    return bool(_headed(cells, f"{_HEADINGS[Role.VIDEO]}|{_ANY_FILE}"))


def _headed(headings: Sequence[str], pattern: str) -> list[int]:
    return [at for at, heading in enumerate(headings) if re.fullmatch(pattern, heading_key(heading))]
