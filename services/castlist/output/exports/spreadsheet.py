"""CSV that a spreadsheet shows as it is, and never runs."""

import csv
import io
import re
from collections.abc import Iterable

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 as the system's code page."""

# OWASP's list of what starts a formula. The apostrophe is there so that a guarded cell equals no other.
# Some spreadsheets trim a cell before they judge it, and one that is set to semicolons starts a cell at each.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[=+\-@＝＋－＠'])""")


def csv_line(cells: Iterable[object]) -> str:
    """A spreadsheet takes what follows an apostrophe as text. None is an empty cell."""
    line = io.StringIO()
    csv.writer(line).writerow(
        cell if isinstance(cell, int | float | None) else _BEFORE_A_FORMULA.sub("'", str(cell))
        for cell in cells
    )
    return line.getvalue()
