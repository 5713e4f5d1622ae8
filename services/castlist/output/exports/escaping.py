"""Users' text in formats that have no escapes of their own."""

import re
from collections.abc import Iterable

# Controls, line breaks, the spaces that readers trim or fold, and a % that would read as an escape.
_NEVER_SAFE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029]|^\s|\s\Z|(?<=\s)\s|%(?=[0-9A-Fa-f]{2})"
_TOGETHER = r"(?<!\S)\+(?!\S)"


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
