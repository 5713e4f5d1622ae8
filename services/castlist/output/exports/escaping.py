"""Users' text in formats that have no escapes of their own, and in CSV that a spreadsheet never runs."""

import csv
import io
import re
from collections.abc import Iterable

# Controls, line breaks, the spaces that readers trim or fold, and a % that would read as an escape.
_NEVER_SAFE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029]|^\s|\s\Z|(?<=\s)\s|%(?=[0-9A-Fa-f]{2})"
_TOGETHER = r"(?<!\S)\+(?!\S)"

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 as the system's code page."""

# OWASP's list of what starts a formula. The apostrophe is there so that a guarded cell equals no other.
# Some spreadsheets trim a cell before they judge it, and one that is set to semicolons starts a cell at each.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠'])""")


def escaped(text: str, *reserved: str) -> str:
    """On one line, with whatever the `reserved` patterns match percent-encoded, and all else as it is.

    `urllib.parse.unquote` gives the text back, so no two texts ever become one.
    """
    return re.sub(
        "|".join((_NEVER_SAFE, *reserved)),
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()),
        text,
    )


def together(names: Iterable[str], *reserved: str) -> str:
    """`Ann + Bob`, which no one name can pass for."""
    return " + ".join(escaped(name, _TOGETHER, *reserved) for name in names)


def csv_line(cells: Iterable[object]) -> str:
    """A spreadsheet takes what follows an apostrophe as text. None is an empty cell."""
    line = io.StringIO()
    csv.writer(line).writerow(
        cell if isinstance(cell, int | float | None) else _BEFORE_A_FORMULA.sub("'", str(cell))
        for cell in cells
    )
    return line.getvalue()
