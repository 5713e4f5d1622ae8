"""A remote object as a seekable file."""

import io
from collections.abc import Callable
from typing import Any

_FIRST_READ, _LARGEST_READ = 1 << 18, 8 << 20  # bytes


class RangedReader(io.RawIOBase):
    """Reads ahead, and further the longer that reading goes straight on."""

    def __init__(self, size: int, fetch: Callable[[int, int], bytes]) -> None:
        """`fetch` takes an offset and a length."""
        self._size, self._fetch = size, fetch
        self._position = self._start = 0
        self._block = b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max((0, self._position, self._size)[whence] + offset, 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = max(min(len(buffer), self._size - self._position), 0)
        at = self._position - self._start
        if wanted and not 0 <= at <= len(self._block) - wanted:
            ahead = min(2 * len(self._block), _LARGEST_READ) if 0 <= at <= len(self._block) else 0
            length = max(wanted, ahead, _FIRST_READ)
            self._block = self._fetch(self._position, length)
            self._start, at = self._position, 0
        buffer[:wanted] = self._block[at : at + wanted]
        self._position += wanted
        return wanted
