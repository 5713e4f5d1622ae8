"""Turn a web page into the plain text that a browser would show."""

import re

_TAG = re.compile(r"<(?:!doctype html|html|body|p|br|div|pre|table)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_HIDDEN = ["head", "script", "style", "noscript", "template", "nav", "select"]
_PARAGRAPHS = frozenset({"p", "div", "blockquote", "pre", "hr", "tr", "li", "dt", "h1", "h2", "h3", "h4"})
_BREAKS = {"br": "\n", "td": "\t", "th": "\t", "dd": "\t"} | dict.fromkeys(_PARAGRAPHS, "\n\n")
_SPACE = re.compile(r"[ \t\n\r\f]+")


def is_web_page(text: str) -> bool:
    return bool(_TAG.search(text))


def visible_text(page: str) -> str:
    """The page's text, with a blank line between paragraphs and a tab between a row's cells."""
    from selectolax.lexbor import LexborHTMLParser, LexborNode  # here, as plain text does not need it

    tree = LexborHTMLParser(page)
    tree.strip_tags(_HIDDEN)
    shown: list[str] = []
    # A stack, not recursion: old pages leave thousands of <font> tags open.
    pending: list[tuple[LexborNode | str, bool]] = [(tree.body or "", False)]
    while pending:
        node, preformatted = pending.pop()
        if isinstance(node, str):
            shown.append(node)
        elif node.is_text_node:
            text = node.text_content or ""
            if not preformatted:
                text = _SPACE.sub(" ", text)
                text = text.lstrip(" ") if not shown or shown[-1][-1:].isspace() else text
            if text:
                shown.append(text)
        else:
            if node.tag in _BREAKS:
                pending.append((_BREAKS[node.tag], False))
            children = reversed(list(node.iter(include_text=True)))
            pending += [(child, preformatted or node.tag == "pre") for child in children]
            if node.tag in _PARAGRAPHS:
                shown.append(_BREAKS[node.tag])
    return "".join(shown)
