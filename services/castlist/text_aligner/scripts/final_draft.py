"""Read Final Draft's XML (FDX)."""

import re

from castlist.text_aligner.safe_xml import parse_xml
from castlist.text_aligner.scripts.elements import script_of, styled_element
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.text_file import TextFile

_ROOT = re.compile(r"<FinalDraft[\s>]")


def is_final_draft(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_ROOT.search(text))


def read_final_draft(file: TextFile) -> Script:
    # Notes, summaries and the title page hold paragraphs too, so only these two paths are followed.
    paragraphs = (
        paragraph
        for outer in parse_xml(file).iterfind("Content/Paragraph")
        for paragraph in (outer, *outer.iterfind("DualDialogue/Paragraph"))
    )
    return script_of(
        styled_element(
            paragraph.get("Type", ""), "".join(run.text or "" for run in paragraph.iterfind("Text"))
        )
        for paragraph in paragraphs
    )
