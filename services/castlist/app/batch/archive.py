"""The files of a folder that may belong to an episode."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from castlist.app.batch.file_names import (
    FileKind,
    Number,
    Reading,
    language_of,
    number_of,
    readings_of,
    role_of_suffix,
    role_of_word,
)
from castlist.app.files import REPORT_FILE, RESULT_FILE, read_start
from castlist.text_aligner.subtitles import ttml
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput

MAX_FILES = 200_000
"""A long series has a few thousand. More is a whole disk, given by mistake."""

_HIDDEN = re.compile(r"\.|~\$|@eaDir$|__MACOSX$|#recycle$|\$RECYCLE\.BIN$|lost\+found$")
_NO_EPISODES = re.compile(r"samples?|trailers?|extras|featurettes", re.IGNORECASE)
# A capital marks a title's own word, as in `The.Sample`.
_NO_EPISODE = re.compile(r"(?i:sample|trailer)|sample[-.].*|.*(?:[-._](?:sample|trailer)|\w-(?i:sample))")
_MAY_ALSO_BE = {FileKind.CAST: (".csv", ".tsv", ".xlsx"), FileKind.SUBTITLES: (".txt",)}
_XML_OPENING_BYTES = 8192


@dataclass(frozen=True)
class Found:
    path: Path
    role: FileKind
    readings: list[Reading]
    """The last has no tag left."""
    home: Path
    """Its folder, or the one above if that only sorts files by kind or language."""
    title: str
    number: Number
    language: str | None
    """By its folder, as in `subs/en/`."""

    @property
    def is_nameless(self) -> bool:
        """As `script.txt` and `2_English.srt` are, whose folder says what they belong to."""
        stem = self.readings[-1].stem
        return not stem or (stem.isdecimal() and self.path.stem.startswith(f"{stem}_"))


def find_files(root: Path, left_out: Collection[Path], notes: list[str]) -> list[Found]:
    """In the order of their paths. What is passed over for a reason is added to `notes`."""
    found = [file for path in _paths(root, left_out, notes) if (file := _described(path, root))]
    extras = {file.path: file for file in found if _is_extra(file.path.relative_to(root))}
    if all(file.path in extras for file in found if file.role is FileKind.VIDEO):
        return found
    notes += (f"{path}: passed over as a sample or an extra" for path in extras)
    return [file for file in found if file.path not in extras]


def _paths(root: Path, left_out: Collection[Path], notes: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        notes.append(f"{error.filename}: it cannot be read ({error.strerror})")

    seen, count = {path.resolve() for path in left_out} - {root.resolve()}, 0
    for top, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        real = Path(top).resolve()
        if real in seen or {RESULT_FILE, REPORT_FILE} <= set(files):
            folders.clear()
            continue
        seen.add(real)
        if (count := count + len(files) + len(folders)) > MAX_FILES:
            raise RefusedInput(str(root), f"it holds more than the {MAX_FILES:,} files allowed")
        folders[:] = sorted(name for name in folders if not _HIDDEN.match(name))
        yield from (Path(top, n) for n in sorted(files) if not _HIDDEN.match(n) and real / n not in seen)


def _is_extra(path: Path) -> bool:
    return bool(_NO_EPISODE.fullmatch(path.stem)) or any(map(_NO_EPISODES.fullmatch, path.parent.parts))


def _described(path: Path, root: Path) -> Found | None:
    if not (role := role_of_suffix(path) or (FileKind.SUBTITLES if _is_ttml(path) else None)):
        return None
    if path.suffix.lower() == ".sub" and path.with_suffix(".idx").exists():
        return None  # a DVD's bitmaps
    readings = [Reading(path.stem)] if role is FileKind.VIDEO else readings_of(path.stem)
    home, language, words = path.parent, None, [*sorted(readings[-1].words)]
    while home != root and (
        role_of_word(home.name) or (role is not FileKind.VIDEO and language_of(home.name))
    ):
        language, home = language or language_of(home.name), home.parent
    words += reversed(path.parent.relative_to(root).parts)
    stated = next(filter(None, map(role_of_word, words)), None)
    if stated and path.suffix.lower() in _MAY_ALSO_BE.get(stated, ()):
        role = stated
    folders = (root.resolve().name, *home.relative_to(root).parts)
    return Found(path, role, readings, home, *number_of(readings[-1].stem, folders), language)


def _is_ttml(path: Path) -> bool:
    """Most XML in an archive is a catalogue's record."""
    with suppress(RefusedInput):
        if path.suffix.lower() == ".xml":
            return ttml.recognises(TextFile(path.name, read_start(path, _XML_OPENING_BYTES)).text())
    return False
