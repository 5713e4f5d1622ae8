"""Tell a script's format and layout from its content, and read it."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from castlist.text_aligner.archives import checked_zip
from castlist.text_aligner.scripts.dialogue_list import read_dialogue_list
from castlist.text_aligner.scripts.elements import is_final_draft, read_final_draft
from castlist.text_aligner.scripts.fountain import has_fountain_markup, read_fountain, without_comments
from castlist.text_aligner.scripts.lines import lines_of
from castlist.text_aligner.scripts.screenplay import read_screenplay
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.scripts.transcript import (
    read_bare_transcript,
    read_bracket_transcript,
    read_colon_transcript,
    read_dash_transcript,
)
from castlist.text_aligner.scripts.web_page import is_web_page, visible_text
from castlist.text_aligner.scripts.word_document import WordDocument, body_name
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput

_LAYOUTS = (
    read_colon_transcript,
    read_screenplay,
    read_dash_transcript,
    read_bracket_transcript,
    read_bare_transcript,
)
"""Where two fit equally well, the earlier is taken."""
_UNREAD_FORMATS = {
    b"{\\rtf": "RTF is not read; save it as DOCX or plain text",
    b"\xd0\xcf\x11\xe0": "an old .doc or .xls, or it has a password; save it as DOCX or XLSX without one",
}
_COLOUR_CODE = re.compile(rb"\x1b\[[\d;]*[mK]")
"""Left in text saved from a terminal, which they would make look binary."""
_FOUNTAIN_SHARE = 0.5
"""Share of another layout's speeches that Fountain must find, or its markup was only a coincidence."""


class _LayoutFit(NamedTuple):
    repeats: int
    """Speeches by someone who has spoken before. A wrong layout's labels seldom recur."""
    speeches: int


def read_script(file: TextFile, settings: LayoutSettings) -> Script:
    """Raises `RefusedInput` unless the file is a script in which people speak."""
    script = _read_format(file, settings)
    credited = sum(len(speech.text) for speech in script.speeches if speech.label.names)
    if credited <= settings.credited_share * sum(len(speech.text) for speech in script.speeches):
        raise RefusedInput(
            file.name, "no speakers were found in it; expected `Name: words`, or NAME above each speech"
        )
    return script


def _read_format(file: TextFile, settings: LayoutSettings) -> Script:
    file.check_size()
    for signature, cause in _UNREAD_FORMATS.items():
        if file.content.startswith(signature):
            raise RefusedInput(file.name, cause)
    if b"%PDF-" in file.content[:1024]:  # PDF readers allow that much before the header
        from castlist.text_aligner.scripts.pdf import pdf_text  # here, as it loads PDFium

        return _read_layout(pdf_text(file), settings)
    if file.content.startswith(b"PK\x03\x04"):
        return _read_archive(file, settings)
    file = replace(file, content=_COLOUR_CODE.sub(b"", file.content))
    text = file.text()
    if is_final_draft(text):
        return read_final_draft(file)
    if is_web_page(text):
        return _read_layout(visible_text(text), settings)
    return read_dialogue_list(file) or _read_plain_text(text, settings)


def _read_archive(file: TextFile, settings: LayoutSettings) -> Script:
    with checked_zip(file) as archive:
        if body_name(archive):
            document = WordDocument(file.name, archive)
            return document.styled_script() or _read_layout(document.text(), settings)
    if script := read_dialogue_list(file):
        return script
    raise RefusedInput(file.name, "neither a Word document nor a dialogue list; save it as DOCX, PDF or text")


def _read_plain_text(text: str, settings: LayoutSettings) -> Script:
    if not has_fountain_markup(text):
        return _read_layout(text, settings)
    text = without_comments(text)
    fountain, other = read_fountain(text), _read_layout(text, settings)
    if not _fit(other).repeats and len(fountain.scenes) > len(other.scenes):
        return fountain
    return fountain if _fit(fountain).speeches >= _FOUNTAIN_SHARE * _fit(other).speeches else other


def _read_layout(text: str, settings: LayoutSettings) -> Script:
    """Read the text in every layout, and keep the reading that looks most like a cast in conversation."""
    lines = lines_of(text)
    return max((read(lines, settings) for read in _LAYOUTS), key=_fit)


def _fit(script: Script) -> _LayoutFit:
    uses = Counter(speech.label.names for speech in script.speeches if speech.label.names)
    return _LayoutFit(uses.total() - len(uses), uses.total())
