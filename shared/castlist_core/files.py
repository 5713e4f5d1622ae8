"""Writing a file whole or not at all."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty file that no other writer has, to be moved into place. If it is not, it is deleted."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{uuid.uuid4().hex}.part"
    draft.touch()  # unlike a temporary file, it follows the umask
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the path's place, unless the block raises."""
    with draft_in(path.absolute().parent) as draft:
        yield draft
        draft.replace(path)
