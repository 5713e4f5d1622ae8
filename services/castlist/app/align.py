"""The text-aligner alone, on the user's files."""

import json
from pathlib import Path

from castlist.app.files import check_readable, write_whole
from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.text_file import TextFile
from castlist_core.records.text import AlignedText
from castlist_core.settings import MAX_TEXT_BYTES


def align_files(subtitles: Path, script: Path | None, out: Path) -> AlignedText:
    text = align_text(_read(subtitles), _read(script) if script else None)
    fields = {"version": 1, **text.model_dump(mode="json", exclude={"v"})}
    write_whole(out, json.dumps(fields, ensure_ascii=False).encode())
    return text


def _read(path: Path) -> TextFile:
    check_readable(path)
    with path.open("rb") as file:
        return TextFile(str(path), file.read(MAX_TEXT_BYTES + 1))  # enough for the reader to refuse it
