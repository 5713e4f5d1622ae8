"""Turn a web page into the plain text that a browser would show."""

import re
from enum import Enum, auto
from typing import TYPE_CHECKING

from castlist.text_aligner.scripts.bold_labels import BOLD_OFF, BOLD_ON, with_bold_names_as_labels

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_TAG = re.compile(r"<(?:!doctype html|html|body|p|br|div|pre|table|dl|li)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_HIDDEN_TAGS = frozenset(
    {"script", "style", "noscript", "template", "nav", "aside", "footer", "select", "button", "rt"}
)
_HIDDEN_NAMES = frozenset(
    {"navigation", "navbox", "navbar", "breadcrumbs", "toc", "comments", "mw-editsection", "reference"}
)
"""Roles, ids and classes that wikis and blogs give to what surrounds the text."""
_PARAGRAPHS = frozenset(
    {"p", "div", "blockquote", "pre", "hr", "tr", "li", "dl", "dt", "dd", "center", "section", "article"}
    | {f"h{level}" for level in range(1, 7)}
)
_BREAKS = {"br": "\n", "td": "\t", "th": "\t"} | dict.fromkeys(_PARAGRAPHS, "\n\n")
_SPACE = re.compile(r"[ \t\n\r\f]+")
_NAME_LETTERS = 40
"""The most in a cell or a term that may be a speaker's name."""
_ROW_LETTERS = 2000
"""The most in a row that holds one speech. A longer row lays out the page."""


class _Flow(Enum):
    NORMAL = auto()
    PREFORMATTED = auto()
    ONE_LINE = auto()
    """Within a row that holds a speech, where a break would part the words from their speaker."""


def is_web_page(text: str) -> bool:
    return bool(_TAG.search(text))


def visible_text(page: str) -> str:
    """The page's text, with a blank line between paragraphs and a tab between a row's cells."""
    from selectolax.lexbor import LexborHTMLParser  # here, as plain text does not need it

    shown: list[str] = []
    after_space = True
    # A stack, not recursion: old pages leave thousands of <font> tags open.
    pending: list[tuple[LexborNode | str, _Flow]] = [(LexborHTMLParser(page).body or "", _Flow.NORMAL)]
    while pending:
        node, flow = pending.pop()
        if isinstance(node, str):
            text = node
        elif node.is_text_node:
            text = node.text_content or ""
            if flow is not _Flow.PREFORMATTED:
                text = _SPACE.sub(" ", text).removeprefix(" " if after_space else "")
        elif not node.is_element_node or _is_hidden(node):
            continue
        else:
            text, closing = _surroundings(node, flow)
            within = _flow_within(node, flow)
            pending.append((closing, flow))
            pending += [(child, within) for child in reversed(list(node.iter(include_text=True)))]
        shown.append(text)
        if text not in ("", BOLD_ON, BOLD_OFF):
            after_space = text[-1].isspace()
    return with_bold_names_as_labels("".join(shown))


def _is_hidden(node: "LexborNode") -> bool:
    attributes = node.attributes
    names = " ".join(attributes.get(key) or "" for key in ("role", "id", "class")).split()
    is_named_so = node.tag != "body" and not _HIDDEN_NAMES.isdisjoint(names)
    return node.tag in _HIDDEN_TAGS or is_named_so


def _surroundings(node: "LexborNode", flow: _Flow) -> tuple[str, str]:
    """What goes before an element's text, and after it."""
    if node.tag in ("td", "th"):
        return "", "\t"
    if flow is _Flow.ONE_LINE:
        return "", " " if node.tag in _BREAKS else ""
    if node.tag in ("b", "strong"):
        return BOLD_ON, BOLD_OFF
    if node.tag == "dt" and 0 < len(term := node.text(strip=True)) <= _NAME_LETTERS:
        return "\n\n", "\n" if term.endswith((":", "：", "]", ".")) else ":\n"
    closing = _BREAKS.get(node.tag or "", "")
    return closing if node.tag in _PARAGRAPHS else "", closing


def _flow_within(node: "LexborNode", flow: _Flow) -> _Flow:
    if node.tag == "pre":
        return _Flow.PREFORMATTED
    if node.tag == "tr" and flow is _Flow.NORMAL and node.css_first("table") is None:
        lengths = [length for cell in node.iter() if (length := len(cell.text(strip=True)))]
        if len(lengths) > 1 and lengths[0] <= _NAME_LETTERS and sum(lengths) <= _ROW_LETTERS:
            return _Flow.ONE_LINE
    return flow
