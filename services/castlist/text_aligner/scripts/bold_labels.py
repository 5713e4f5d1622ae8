"""Give a colon to the names that a page or a document sets off only by bold type."""

import re

from castlist.text_aligner.labels import COLON_LABEL

BOLD_ON, BOLD_OFF = "\ufdd0", "\ufdd1"
"""What a reader puts around bold text. Unicode reserves these noncharacters for such internal use."""

_MARKS = re.compile(f"[{BOLD_ON}{BOLD_OFF}]")
_BOLD_OPENING = re.compile(rf"{BOLD_ON}(?P<name>\w[^{BOLD_ON}{BOLD_OFF}\t!?]{{0,40}}){BOLD_OFF}(?P<rest>.*)")
_DASH = re.compile(r"^[-–—]+\s")


def with_bold_names_as_labels(text: str) -> str:
    """Take the marks out of the text, and write a bold `Ann` before `Hello` as `Ann: Hello`."""
    lines = text.replace(BOLD_OFF + BOLD_ON, "").split("\n")
    return "\n".join(_as_label(line) or _MARKS.sub("", line) for line in lines)


def _as_label(line: str) -> str | None:
    found = _BOLD_OPENING.match(line.strip())
    if not found:
        return None
    name, rest = found["name"], _MARKS.sub("", found["rest"])
    speech = _DASH.sub("", rest.strip())
    is_whole_word = name[-1].isspace() or rest[:1].isspace()
    labelled = COLON_LABEL.match(name + rest)
    # The colon in `Ann Listen to this: no` is the speech's, and that in `Ann (softly): no` the label's.
    has_colon = labelled and (len(labelled["label"]) < len(name) or not speech[:1].isalpha())
    # Bold also picks out the subject of a direction: `Ann walks in`.
    if not speech or not is_whole_word or has_colon or speech[0].islower() or "\t" in rest:
        return None
    return f"{name.strip(' .-–—')}: {speech}"
