"""Read a Word document (DOCX) by its screenplay styles, or else as the text that it shows."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element as Node

from castlist.text_aligner.safe_xml import parse_xml
from castlist.text_aligner.scripts.bold_labels import BOLD_OFF, BOLD_ON, with_bold_names_as_labels
from castlist.text_aligner.scripts.elements import Kind, script_of, styled_element
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.text_file import TextFile

_TWIPS_PER_COLUMN = 144
"""Ten characters to the inch, as in a typed screenplay."""
_CENTRED_COLUMN = 25
"""About where a centred name starts."""
_LINE_COLUMNS = 80
_BLANK_SHARE = 0.1
"""Share of empty paragraphs above which the writer parts paragraphs by them, as on a typewriter."""
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSHOWN = frozenset({"del", "moveFrom", "Fallback"})
"""Tracked changes, and the second copy of a text box."""


def body_name(archive: zipfile.ZipFile) -> str | None:
    """None if it is no Word document. Word on the web calls it `document2.xml`."""
    return min({"word/document.xml", "word/document2.xml"} & set(archive.namelist()), default=None)


@dataclass(frozen=True)
class _Paragraph:
    text: str
    marked: str
    """The text with its indent, and with marks around what is bold."""
    style: str = ""


class WordDocument:
    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        def part(member: str | None) -> Node:
            if member is None or member not in archive.namelist():
                return Node("absent")
            return parse_xml(TextFile(name, archive.read(member)))

        styles = part("word/styles.xml").iterfind("{*}style")
        self._styles = {_attribute(style, "styleId"): style for style in styles}
        self._paragraphs = list(self._paragraphs_in(part(body_name(archive))))

    def styled_script(self) -> Script | None:
        """The screenplay, if styles say which paragraphs are names and which are dialogue."""
        elements = [styled_element(paragraph.style, paragraph.text) for paragraph in self._paragraphs]
        is_styled = {Kind.CHARACTER, Kind.DIALOGUE} <= {element.kind for element in elements}
        return script_of(elements) if is_styled else None

    def text(self) -> str:
        blanks = sum(not paragraph.text.strip() for paragraph in self._paragraphs)
        between = "\n" if blanks > _BLANK_SHARE * len(self._paragraphs) else "\n\n"
        return with_bold_names_as_labels(between.join(paragraph.marked for paragraph in self._paragraphs))

    def _paragraphs_in(self, parent: Node) -> Iterator[_Paragraph]:
        for node in _shown_children(parent):
            if _tag(node) == "p":
                yield self._paragraph(node)
            elif _tag(node) == "tr":
                yield from self._row(node)
            else:
                yield from self._paragraphs_in(node)

    def _row(self, row: Node) -> Iterator[_Paragraph]:
        """A row as one line with tabs, unless its cells hold whole speeches, as in dual dialogue."""
        cells = [[part for part in self._paragraphs_in(cell) if part.text.strip()] for cell in row]
        cells = [cell for cell in cells if cell]
        is_one_line = len(cells) > 1 and len(cells[0]) == 1
        if not is_one_line or styled_element(cells[0][0].style, "").kind is Kind.CHARACTER:
            yield from (paragraph for cell in cells for paragraph in cell)
        else:
            text = "\t".join(" ".join(word for part in cell for word in part.text.split()) for cell in cells)
            yield _Paragraph(text, text)

    def _paragraph(self, paragraph: Node) -> _Paragraph:
        style_id = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        style = self._styles.get(style_id, Node("absent"))
        runs = list(_runs_in(paragraph))
        text = "".join(text for text, _ in runs)
        marked = "".join(f"{BOLD_ON}{text}{BOLD_OFF}" if is_bold else text for text, is_bold in runs)
        indent = next((found for found in map(_indent, (paragraph, style)) if found is not None), 0)
        margin = " " * indent
        name = _attribute(style.find("{*}name"), "val") or style_id
        return _Paragraph(text, margin + marked.replace("\n", f"\n{margin}"), name)


def _runs_in(parent: Node) -> Iterator[tuple[str, bool]]:
    """Each run's text, and whether it is bold."""
    for node in _shown_children(parent):
        if _tag(node) != "r":
            yield from _runs_in(node)
        elif not _is_on(node, "vanish"):
            text = "".join(
                (part.text or "") if _tag(part) == "t" else _SIGNS.get(_tag(part), "") for part in node
            )
            yield text.upper() if _is_on(node, "caps") else text, _is_on(node, "b")


def _indent(styled: Node) -> int | None:
    """In characters, or None if the paragraph or style does not say."""
    if _attribute(styled.find("{*}pPr/{*}jc"), "val") == "center":
        return _CENTRED_COLUMN
    indent = styled.find("{*}pPr/{*}ind")
    left = _twips(_attribute(indent, "left") or _attribute(indent, "start"))
    first_line = left + _twips(_attribute(indent, "firstLine")) - _twips(_attribute(indent, "hanging"))
    return None if indent is None else min(first_line // _TWIPS_PER_COLUMN, _LINE_COLUMNS)


def _twips(measure: str) -> int:
    try:
        return int(measure.partition(".")[0])
    except ValueError:
        return 0


def _is_on(run: Node, switch: str) -> bool:
    found = run.find(f"{{*}}rPr/{{*}}{switch}")
    return found is not None and _attribute(found, "val") not in ("0", "false", "off")


def _shown_children(parent: Node) -> Iterator[Node]:
    return (node for node in parent if _tag(node) not in _UNSHOWN)


def _tag(node: Node) -> str:
    """Without its namespace, which differs between the strict and transitional forms of the format."""
    return node.tag.rpartition("}")[2]


def _attribute(node: Node | None, name: str) -> str:
    return "" if node is None else node.get(node.tag.removesuffix(_tag(node)) + name, "")
