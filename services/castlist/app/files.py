"""The user's own files, in and out."""

import os
import tempfile
from pathlib import Path

from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.files import replacing
from castlist_core.settings import MAX_TEXT_BYTES

RESULT_FILE = "names.json"
REPORT_FILE = "report.html"
SOURCE_FILE = "source.json"


def check_readable(path: Path) -> None:
    """Raises RefusedInput unless the path is a file with something to read."""
    if not path.is_file():
        raise RefusedInput(str(path), "it is not a file" if path.exists() else "there is no such file")
    try:
        path.open("rb").close()
    except OSError as error:
        raise RefusedInput(str(path), f"it cannot be read ({error.strerror})") from error
    if not path.stat().st_size:
        raise RefusedInput(str(path), "the file is empty")


def read_start(path: Path, limit: int) -> bytes:
    """No more than `limit` bytes, so that a file given by mistake is never held whole."""
    check_readable(path)
    with path.open("rb") as file:
        return file.read(limit)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise RefusedInput(str(path), f"results cannot be written here ({error.strerror})") from error


def write_whole(path: Path, content: bytes) -> None:
    """An interruption leaves the old file or the new one, never a part."""
    try:
        with replacing(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise RefusedInput(str(path), f"it cannot be written ({error.strerror})") from error


def name_of(path: Path) -> str:
    """The file's name as text. On POSIX a name is bytes, which need not be UTF-8."""
    return os.fsencode(path.name).decode(errors="replace")


def remove_results(out: Path) -> None:
    """Of an erased episode. They hold names and thumbnails."""
    try:
        for name in (REPORT_FILE, RESULT_FILE, SOURCE_FILE):
            (out / name).unlink(missing_ok=True)
    except OSError as error:
        raise RefusedInput(str(out), f"its results cannot be deleted ({error.strerror})") from error


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> TextFile:
    """A byte past the limit is read, which is enough for a reader to refuse the file."""
    return TextFile(str(path), read_start(path, limit + 1))
