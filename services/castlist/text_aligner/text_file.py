"""A subtitle file or a script, as the user gave it."""

from dataclasses import dataclass

from castlist_core.errors import RefusedInput
from castlist_core.settings import MAX_TEXT_BYTES


@dataclass(frozen=True)
class TextFile:
    name: str
    content: bytes

    def text(self) -> str:
        """Decode the file, with `\\n` for every line end. Raises `RefusedInput` unless it holds text."""
        from charset_normalizer import from_bytes  # here, as most importers want only the type

        if len(self.content) > MAX_TEXT_BYTES:
            raise RefusedInput(self.name, f"larger than the {MAX_TEXT_BYTES // 2**20} MiB allowed for text")
        decoded = from_bytes(self.content).best()
        if decoded is None or "\0" in str(decoded):
            raise RefusedInput(self.name, "not a text file")
        text = "\n".join(str(decoded).replace("\ufeff", "").splitlines())
        if not text.strip():
            raise RefusedInput(self.name, "the file is empty")
        return text
