"""Find the rows of text on a PDF's pages, and where each stands."""

import threading
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass, field
from math import degrees
from statistics import mode
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from castlist.text_aligner.scripts.pdf_trial import characters_on_trial
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput

MAX_PAGES = 1000
"""A long film has 200."""
MAX_CHARACTERS = 2_000_000
"""Ten times those of a long film."""

_GUTTER = 1.4
"""Type heights of white space that part two columns: over two spaces of Courier, and under three."""
_SAME_ROW = 0.4
"""Type heights by which the baselines in one row may differ."""
_LINE_END_HYPHENS = {0x02: "-", 0xFFFE: "-"}
"""What PDFium reports for a hyphen that ends a line."""
_PDFIUM = threading.Lock()
"""PDFium is not thread-safe, even across documents."""


@dataclass
class TextRun:
    """Text with no wide gap in it. Lengths are in points, from the page's bottom left."""

    left: float
    right: float
    baseline: float
    height: float
    letters: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        # Beyond the Basic Multilingual Plane, PDFium gives a letter as two surrogates.
        return "".join(self.letters).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()

    def is_level_with(self, other: "TextRun") -> bool:
        return abs(self.baseline - other.baseline) <= _SAME_ROW * self.height

    def adjoins(self, other: "TextRun") -> bool:
        return max(other.left - self.right, self.left - other.right) <= _GUTTER * self.height


class Page(NamedTuple):
    rows: list[list[TextRun]]
    """Top to bottom, and left to right."""
    bottom: float
    top: float


def pages_of(file: TextFile) -> list[Page]:
    _check_cost(file)
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(file.content)) as document:
            if len(document) > MAX_PAGES:
                raise RefusedInput(file.name, f"it has more than the {MAX_PAGES} pages allowed")
            return list(_read_pages(document))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise RefusedInput(file.name, "the PDF needs a password; save a copy without one") from error
        raise RefusedInput(file.name, "the PDF is damaged or cut short") from error


def _check_cost(file: TextFile) -> None:
    characters = characters_on_trial(file.content)
    if characters is None:
        raise RefusedInput(
            file.name, "its pages take more time or memory to load than is allowed; save it as DOCX or text"
        )
    if characters > MAX_CHARACTERS:
        raise RefusedInput(file.name, f"it holds more than the {MAX_CHARACTERS:,} characters allowed")


def _read_pages(document: pdfium.PdfDocument) -> Iterator[Page]:
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            _, bottom, _, top = page.get_bbox()
            yield Page(_rows(_runs(text)), bottom, top)


def _runs(text: pdfium.PdfTextPage) -> list[TextRun]:
    """Letters stay in PDFium's order within a run, which is the reading order in either direction."""
    angles = [round(degrees(pdfium_c.FPDFText_GetCharAngle(text, at))) for at in range(text.count_chars())]
    usual = mode(angles or [0])
    runs: list[TextRun] = []
    x, y = c_double(), c_double()
    for at, angle in enumerate(angles):
        code = pdfium_c.FPDFText_GetUnicode(text, at)
        letter = _LINE_END_HYPHENS.get(code) or chr(min(code, 0x10FFFF))
        if letter.isspace():
            if runs and runs[-1].letters[-1] != " ":
                runs[-1].letters.append(" ")
        elif code and not _is_watermark(angle, usual):
            left, bottom, right, top = text.get_charbox(at, loose=True)
            pdfium_c.FPDFText_GetCharOrigin(text, at, x, y)
            glyph = TextRun(left, right, y.value, top - bottom, [letter])
            if runs and runs[-1].is_level_with(glyph) and runs[-1].adjoins(glyph):
                runs[-1].letters.append(letter)
                runs[-1].left, runs[-1].right = min(runs[-1].left, left), max(runs[-1].right, right)
            else:
                runs.append(glyph)
    return runs


def _is_watermark(angle: int, usual: int) -> bool:
    """A watermark runs across the text. Slanted italics, which PDFium reports as turned, lean under 25°."""
    return 25 <= (angle - usual) % 360 <= 335


def _rows(runs: list[TextRun]) -> list[list[TextRun]]:
    rows: list[list[TextRun]] = []
    for run in sorted(runs, key=lambda run: -run.baseline):
        if rows and rows[-1][0].is_level_with(run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]
