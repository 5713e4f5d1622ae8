"""Set a PDF as plain text, with the indents and blank lines that a script's layout depends on."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from castlist.text_aligner.scripts.pdf_rows import Page, TextRun, pages_of
from castlist.text_aligner.text_file import TextFile
from castlist.text_aligner.words import ends_sentence
from castlist_core.errors import RefusedInput

_POINTS_PER_COLUMN = 7.2
"""Ten characters to the inch, as in a typed screenplay."""
_PAGE_COLUMNS = 200
"""Wider than any paper. Text placed beyond it is brought back."""
_ACTION_COLUMN = 18
"""The widest left margin. Text that all stands further right is indented."""
_MARGIN_POINTS = 66
"""Headers and footers stand within this of the page's edge, and the body an inch or more from it."""
_WIDEST_LEADING = 1.5
"""Type heights between the lines of a paragraph, at most."""
_PARAGRAPH_GAP = 1.35
"""Line spacings above which a gap parts paragraphs. Word's default gives about 1.5."""
_PAGE_NUMBER = re.compile(
    r"(?:^|\s{3})(?:page |p\. ?|[-(] ?)?\d+[a-z]?(?:\.|\)| ?-|(?:/| of )\d+)?$", re.IGNORECASE
)
_DIGITS_AND_SPACE = re.compile(r"[\d\s]+")


def pdf_text(file: TextFile) -> str:
    pages = pages_of(file)
    bodies = [body for body in _bodies(pages) if body]
    if not bodies:
        raise RefusedInput(file.name, "the PDF holds no text; if it is a scan, run it through OCR first")
    gaps = sorted(above[0].baseline - row[0].baseline for body in bodies for above, row in pairwise(body))
    spacing = gaps[len(gaps) // 10] if gaps else 0.0  # nearly the closest, as a few rows are set off the grid
    lines: list[str] = []
    for body in bodies:
        # A page break parts paragraphs, unless it falls in mid-sentence.
        if lines and (ends_sentence(lines[-1]) or _indent(lines[-1]) != _indent(_line(body[0]))):
            lines.append("")
        lines.append(_line(body[0]))
        for above, row in pairwise(body):
            leading = min(spacing, _WIDEST_LEADING * row[0].height)
            if above[0].baseline - row[0].baseline > _PARAGRAPH_GAP * leading:
                lines.append("")
            lines.append(_line(row))
    margin = min(_ACTION_COLUMN, *(_indent(line) for line in lines if line))
    return "\n".join(line[margin:] for line in lines)


def _bodies(pages: list[Page]) -> Iterator[list[list[TextRun]]]:
    """Each page's rows, less those in a margin that number the page or recur on most pages."""
    uses = Counter(
        shape for page in pages for shape in {_shape(row) for row in page.rows if _is_in_margin(row, page)}
    )
    running = {shape for shape, count in uses.items() if count > 1 and 2 * count >= len(pages)}
    for page in pages:
        yield [
            row
            for row in page.rows
            if not (_is_in_margin(row, page) and (_shape(row) in running or _PAGE_NUMBER.search(_line(row))))
        ]


def _is_in_margin(row: list[TextRun], page: Page) -> bool:
    return min(row[0].baseline - page.bottom, page.top - row[0].baseline) < _MARGIN_POINTS


def _shape(row: list[TextRun]) -> tuple[int, str]:
    return round(row[0].baseline), _DIGITS_AND_SPACE.sub("", _line(row))


def _line(row: list[TextRun]) -> str:
    line = " " * _column(row[0]) + row[0].text
    for before, run in pairwise(row):
        line = f"{line} " if before.adjoins(run) else f"{line}   ".ljust(_column(run))
        line += run.text
    return line


def _column(run: TextRun) -> int:
    return min(round(run.left / _POINTS_PER_COLUMN), _PAGE_COLUMNS)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
