"""A subtitle file or a script, as the user gave it."""

import re
from dataclasses import dataclass

from castlist_core.errors import RefusedInput
from castlist_core.settings import MAX_TEXT_BYTES

_DEBRIS = re.compile("[\ufeff\0\x1a]")
"""The byte-order marks of joined files, stray NULs, and the mark with which DOS ended a file."""
_PAGE_BREAK = re.compile("[\f\v]")


@dataclass(frozen=True)
class TextFile:
    name: str
    content: bytes

    def check_size(self) -> None:
        if len(self.content) > MAX_TEXT_BYTES:
            raise RefusedInput(self.name, f"larger than the {MAX_TEXT_BYTES // 2**20} MiB allowed for text")

    def text(self, page_break: str = "\n") -> str:
        """Decode the file, with `\\n` for every line end. Raises `RefusedInput` unless it holds text."""
        from chardet import EncodingEra, detect  # here, as most importers want only the type

        self.check_size()
        encoding = detect(
            self.content,
            encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO,
            max_bytes=MAX_TEXT_BYTES,  # the first accent may be on the last page
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
        if encoding is None:
            raise RefusedInput(self.name, "not a text file")
        decoded = _DEBRIS.sub("", self.content.decode(encoding, "replace"))
        text = "\n".join(_PAGE_BREAK.sub(page_break, decoded).splitlines())
        if not text.strip():
            raise RefusedInput(self.name, "the file is empty")
        return text
