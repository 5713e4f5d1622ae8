"""Read a screenplay whose format says what each paragraph is, such as Final Draft's XML (FDX)."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from castlist.text_aligner.safe_xml import parse_xml
from castlist.text_aligner.scripts.script import Script, ScriptBuilder
from castlist.text_aligner.text_file import TextFile

_FINAL_DRAFT = re.compile(r"<FinalDraft[\s>]")


class Kind(Enum):
    HEADING = auto()
    CHARACTER = auto()
    DIALOGUE = auto()
    """Parentheticals too: their brackets set them apart."""
    ACTION = auto()


class Element(NamedTuple):
    kind: Kind
    text: str


_STYLES = {
    **dict.fromkeys(("sceneheading", "sceneheader", "slugline", "slug"), Kind.HEADING),
    **dict.fromkeys(("character", "charactername", "charactercue", "speaker"), Kind.CHARACTER),
    **dict.fromkeys(("dialogue", "dialog", "speech", "lyrics", "singing"), Kind.DIALOGUE),
}
_PARENTHETICAL_STYLES = frozenset({"parenthetical", "parentheticals", "parenthesis", "wryly"})


def styled_element(style: str, text: str) -> Element:
    """A paragraph, by the name that screenwriting programs and Word templates give its style."""
    key = "".join(filter(str.isalpha, style.lower()))
    text = text.strip()
    if key in _PARENTHETICAL_STYLES:
        return Element(Kind.DIALOGUE, f"({text.strip('()')})")
    return Element(_STYLES.get(key, Kind.ACTION), text)


def script_of(elements: Iterable[Element]) -> Script:
    script = ScriptBuilder()
    character = ""  # dialogue that resumes after action is still theirs
    is_speaking = False
    for kind, text in (element for element in elements if element.text):
        match kind:
            case Kind.HEADING:
                script.open_scene(text)
                character = ""
            case Kind.CHARACTER:
                character = text
                script.open_speech(character)
            case Kind.DIALOGUE if is_speaking:
                script.continue_speech(text)
            case Kind.DIALOGUE:
                script.open_speech(character, text)
            case Kind.ACTION:
                script.add_direction(text)
        is_speaking = kind in (Kind.CHARACTER, Kind.DIALOGUE)
    return script.build()


def is_final_draft(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_FINAL_DRAFT.search(text))


def read_final_draft(file: TextFile) -> Script:
    # Notes, summaries and the title page hold paragraphs too, so only these two paths are followed.
    elements = []
    for outer in parse_xml(file).iterfind("Content/Paragraph"):
        for paragraph in (outer, *outer.iterfind("DualDialogue/Paragraph")):
            text = "".join(run.text or "" for run in paragraph.iterfind("Text"))
            elements.append(styled_element(paragraph.get("Type", ""), text))
    return script_of(elements)
