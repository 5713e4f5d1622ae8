"""Open the zip archive that a Word document or a workbook is, without trusting it."""

import zipfile
import zlib
from io import BytesIO

from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput

MAX_MEMBERS = 2000
"""A document has a few dozen, and one more for each picture."""
MAX_UNPACKED_BYTES = 64 * 2**20
"""Several times the XML of a long screenplay."""

_OFFICE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""All that Office Open XML allows, and the only ones that `zipfile` unpacks in bounded steps."""
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


def checked_zip(file: TextFile) -> zipfile.ZipFile:
    """An unpacked copy of the archive, in memory, whose members are whole and safe to read.

    Raises `RefusedInput` if the archive is damaged or past the limits.
    """
    copy = BytesIO()
    try:
        with zipfile.ZipFile(BytesIO(file.content)) as packed, zipfile.ZipFile(copy, "w") as unpacked:
            _check_directory(file.name, packed.infolist())
            for name in dict.fromkeys(packed.namelist()):
                with packed.open(name) as member:
                    # Without a size, `read` inflates all there is before it cuts it to the declared size.
                    unpacked.writestr(zipfile.ZipInfo(name), member.read(packed.getinfo(name).file_size))
    except _DAMAGE as error:
        raise RefusedInput(file.name, "the file is damaged or cut short; save it again") from error
    return zipfile.ZipFile(copy)


def _check_directory(name: str, members: list[zipfile.ZipInfo]) -> None:
    if len(members) > MAX_MEMBERS:
        raise RefusedInput(name, f"the archive holds more than the {MAX_MEMBERS} files allowed")
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise RefusedInput(name, f"it unpacks to more than the {MAX_UNPACKED_BYTES // 2**20} MiB allowed")
    if any(member.compress_type not in _OFFICE_METHODS for member in members):
        raise RefusedInput(name, "the archive is compressed by a method that documents do not use")
