"""Read the tables in a CSV, TSV or XLSX file, each from its row of headings down."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple
from xml.parsers import expat

from castlist.text_aligner.archives import checked_zip
from castlist.text_aligner.safe_xml import MAX_XML_DEPTH
from castlist.text_aligner.text_file import TextFile
from castlist.text_aligner.words import fold, split_asides
from castlist_core.errors import RefusedInput
from castlist_core.settings import MAX_TEXT_BYTES

TITLE_ROWS = 50
"""The most filled rows above the headings. A broadcaster's title block has about twenty."""
MAX_CELLS = 2_000_000
"""Cells in a workbook, with an empty row as one. A film's dialogue list has about 30,000."""
MAX_TAGS = 2_000_000
"""XML tags in a workbook. A filled cell takes four to eight, and openpyxl is slow to count cells."""
MAX_CHARACTERS = MAX_TEXT_BYTES
"""In a workbook's cells, as many as a CSV file may hold. A text that is stored once may fill every cell."""
MAX_PADDED_CELLS = 50_000_000
"""With every row as wide as its sheet's widest. A heading row may be formatted out to column 16,384."""

_SEPARATORS = "\t;,|"
_ZIP, _PDF = b"PK\x03\x04", b"%PDF"
_ZERO_PADDED = re.compile(r"0{1,255}")  # as long as Excel lets a format be

IsHeader = Callable[[Sequence[str]], bool]


class Row(NamedTuple):
    number: int
    """As a spreadsheet or an editor shows it."""
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    sheet: str
    """Empty in a CSV file."""
    headings: tuple[str, ...]
    rows: tuple[Row, ...]
    """None is empty, and each has a cell for every heading."""

    def place(self, row: Row) -> str:
        return f"row {row.number} of sheet {self.sheet!r}" if self.sheet else f"row {row.number}"


def read_tables(file: TextFile, is_header: IsHeader, *free_text: re.Pattern[str]) -> list[Table]:
    """One table for each visible sheet that has a row of headings; none for any other kind of file.

    A last column whose heading is one of `free_text` may hold separators that nobody put in quotes.
    """
    if is_workbook(file):
        sheets = _sheets(file)
        _check_padding(file.name, *(rows for _, rows in sheets))
        tables = (_under_headings(sheet, rows, is_header) for sheet, rows in sheets)
        return [table for table in tables if table]
    if file.content.startswith((_ZIP, _PDF)):
        return []
    return _separated_tables(file, is_header, *free_text)


def is_workbook(file: TextFile) -> bool:
    if not file.content.startswith(_ZIP):
        return False
    with checked_zip(file) as archive:
        return "xl/workbook.xml" in archive.namelist()


def heading_key(heading: str) -> str:
    """What the spellings of one heading share: `Dialogue (English):` is `dialogue`."""
    return fold(split_asides(heading)[0])


def columns_headed(headings: Sequence[str], *patterns: str | re.Pattern[str]) -> list[int]:
    """Those whose heading's key is one of the patterns."""
    keys = map(heading_key, headings)
    return [at for at, key in enumerate(keys) if any(re.fullmatch(pattern, key) for pattern in patterns)]


def _check_padding(name: str, *sheets: list[Row]) -> None:
    filled = ([len(row.cells) for row in rows if any(row.cells)] for rows in sheets)
    if sum(len(widths) * max(widths, default=0) for widths in filled) > MAX_PADDED_CELLS:
        raise RefusedInput(
            name, f"its rows and columns span more than the {MAX_PADDED_CELLS:,} cells allowed"
        )


def _under_headings(sheet: str, rows: Iterable[Row], is_header: IsHeader) -> Table | None:
    filled = [row for row in rows if any(row.cells)]
    found = [at for at, row in enumerate(filled[:TITLE_ROWS]) if is_header(row.cells)]
    if not found:
        return None
    # A title block may hold a heading's word too, as in `Name, Pilot`, but it is narrower than the table.
    start = max(found, key=lambda at: sum(map(bool, filled[at].cells)))
    headings = filled[start].cells
    padding = ("",) * len(headings)
    body = (Row(number, (cells + padding)[: len(headings)]) for number, cells in filled[start + 1 :])
    # Printed lists repeat their headings on every page.
    return Table(sheet, headings, tuple(row for row in body if any(row.cells) and row.cells != headings))


def _separated_tables(file: TextFile, is_header: IsHeader, *free_text: re.Pattern[str]) -> list[Table]:
    text = file.text()
    opening = [line for line in text.split("\n") if line.strip(f'{_SEPARATORS}" ')][:TITLE_ROWS]
    headers = []
    for separator, line in product(_SEPARATORS, opening):
        # It may be no table at all, so it is cut without the rules of quoting, which prose breaks.
        cells = tuple(cell.strip().strip('"') for cell in line.split(separator))
        if is_header(cells):
            headers.append((sum(map(bool, cells)), separator))
    if not headers:
        return []
    _, separator = max(headers, key=lambda header: header[0])
    typed = _records(file.name, text, separator)
    _check_padding(file.name, typed)
    table = _under_headings("", (Row(number, _trimmed(cells)) for number, cells in typed), is_header)
    if table is None:
        return []

    width, whole = len(table.headings), dict(typed)
    rows = []
    for row in table.rows:
        if width > 1 and len(whole[row.number]) == 1:
            _check_separator(file.name, row, separator)
        if any(_trimmed(whole[row.number][width:])):
            if not columns_headed(table.headings[-1:], *free_text):
                raise RefusedInput(
                    file.name,
                    f"row {row.number} has more cells than there are headings; "
                    f"put quotes around a cell that holds {separator!r}",
                )
            rest = f"{separator} ".join(filter(None, _trimmed(whole[row.number][width - 1 :])))
            row = Row(row.number, (*row.cells[:-1], rest))
        rows.append(row)
    return [Table("", table.headings, tuple(rows))]


def _check_separator(name: str, row: Row, separator: str) -> None:
    """A lone cell may be a note, but not if another separator cuts it into exactly a row."""
    for other in _SEPARATORS.replace(",", ""):
        if other != separator and row.cells[0].count(other) == len(row.cells) - 1:
            raise RefusedInput(
                name, f"row {row.number} is parted by {other!r}, and the headings by {separator!r}"
            )


def _records(name: str, text: str, separator: str) -> list[Row]:
    tight = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    # Strict, or else a quote that is never closed would swallow the rest of the file.
    reader = csv.reader(io.StringIO(tight), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(line, tuple(cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        if separator != "\t":
            raise RefusedInput(
                name, f"row {line} has a stray or unclosed quote; write a quote inside a quoted cell twice"
            ) from error
    else:
        if separator != "\t" or not any("\t" in cell for row in rows for cell in row.cells):
            return rows
    # Most programs that write tabs quote nothing, so there a quote is part of the text.
    return [Row(at, tuple(line.split("\t"))) for at, line in enumerate(text.split("\n"), start=1)]


def _trimmed(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(cell.strip() for cell in cells)


def _sheets(file: TextFile) -> list[tuple[str, list[Row]]]:
    from openpyxl import load_workbook  # here, as it takes 0.2 s to import

    sheets, cells_left, characters_left = [], MAX_CELLS, MAX_CHARACTERS

    def counted(text: str) -> str:
        nonlocal characters_left
        if (characters_left := characters_left - len(text)) < 0:
            raise RefusedInput(file.name, f"it holds more than the {MAX_CHARACTERS:,} characters allowed")
        return text

    try:
        _check_xml(file)
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and extensions, which are not read
            closing(load_workbook(io.BytesIO(file.content), read_only=True, data_only=True)) as workbook,
        ):
            visible: list[Any] = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            for sheet in visible:
                sheet.reset_dimensions()  # some programs state too small a size, and rows would be lost
                rows = []
                for number, cells in enumerate(sheet.iter_rows(), start=1):
                    if (cells_left := cells_left - max(len(cells), 1)) < 0:
                        raise RefusedInput(file.name, f"it has more than the {MAX_CELLS:,} cells allowed")
                    if cells:
                        rows.append(Row(number, _trimmed(counted(_shown(cell)) for cell in cells)))
                sheets.append((sheet.title, rows))
    except RefusedInput:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise RefusedInput(file.name, "the workbook is damaged; save it again as XLSX or CSV") from error
    return sheets


def _check_xml(file: TextFile) -> None:
    """Refuse in one quick pass what openpyxl would spend minutes or gigabytes on."""
    with checked_zip(file) as archive:
        parts = [archive.read(name) for name in archive.namelist() if name.endswith((".xml", ".rels"))]
    if sum(part.count(b"<") for part in parts) > MAX_TAGS:
        raise RefusedInput(file.name, f"it has more than the {MAX_TAGS:,} XML tags allowed")
    depth = 0

    def step(change: int) -> None:
        nonlocal depth
        if (depth := depth + change) > MAX_XML_DEPTH:
            raise RefusedInput(file.name, f"its XML is nested more than {MAX_XML_DEPTH} deep")

    def refuse_entity(*_: object) -> None:
        raise RefusedInput(file.name, "its XML declares entities, which are not allowed")

    for part in parts:
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda *_: step(1)
        parser.EndElementHandler = lambda _: step(-1)
        parser.EntityDeclHandler = refuse_entity
        parser.Parse(part, True)


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it: an id that is stored as 42 may be formatted as `00042`."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        digits = len(cell.number_format) if _ZERO_PADDED.fullmatch(cell.number_format) else 0
        return str(int(value)).zfill(digits)
    # Excel escapes the carriage return of a line break, and openpyxl leaves it so.
    return "" if value is None else str(value).replace("_x000D_", "")
