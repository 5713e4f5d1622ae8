"""Read the label that a script or a subtitle puts before a speech, such as `ANN AND BO (V.O.)`."""

import re
from dataclasses import dataclass

from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.words import fold, split_asides

_NOTE = r"\([^()]{0,120}\)|\[[^\[\]]{0,120}\]"
COLON_LABEL = re.compile(
    rf"(?P<label>[^\W_](?:[^:：()\[\]!?\"“”<>]|{_NOTE}){{0,60}})(?:：|:(?!//|(?<=\d:)\d))\s*(?P<speech>.*)"
)

_UNSEEN = r"v[./]? ?o\.?|o[./]? ?[sc]\.?|o\.?o\.?v\.?|voice[ -]?over|off[ -]?(?:screen|camera|stage)"
_DEVICE = r"(?:the )?(?:(?:tele|speaker)?phone|radio|intercom|speaker|p\.?a\.?)"
_RECORDING = r"(?:the )?(?:(?:answering )?machine|voice ?mail|intercom|tape)"
_YEAR = r"(?:(?:the )?year )?(?:1[89]|2\d)\d\d"
_UNSEEN_SUFFIX = re.compile(rf"(?:[ ,-]+(?:{_UNSEEN})|['’]s? voice)$|^(?:the )?voice of ", re.IGNORECASE)
# `on phone` is left out: transcribers write it for whichever end of the call is in the picture.
_UNSEEN_NOTE = re.compile(
    rf"(?<!\w)(?:{_UNSEEN}|narrat(?:ing|ion|es)|filtered|unseen|pre-?lap)(?!\w)"
    rf"|(?<!\w)(?:(?:over|through|from) {_DEVICE}|on {_RECORDING})(?!\w)"
    r"|(?<!\w)(?:from (?:another|the (?:other|next)) room|on the other (?:end|line))(?!\w)"
    r"|^(?:(?:voix |voz en |im )?off|voice|hors[ -]champ|from outside|through (?:the )?door)$"
    # `Ann (2030)` tells the story from another time. If she is seen at all, it is not with Ann's face.
    rf"|^(?:(?:as )?narrator|(?:in |from )?(?:{_YEAR}|(?:the )?future))$",
    re.IGNORECASE,
)
_UNSEEN_NAME = re.compile(r"(?:the )?(?:voice|narrator|narration|voice[ -]?over)", re.IGNORECASE)
_BARE_NOTE = re.compile(
    rf"[ ,-]+(?P<note>(?i:(?:on|over) (?:{_DEVICE}|{_RECORDING})|cont['’]?d\.?|continued\.?"
    rf"|narrating|(?:in|from) {_YEAR}|together|in unison|simultaneously|at (?:the )?same time))$"
    r"|(?<=[^\W_]), (?P<manner>[a-z]+(?:ing|ly)\b.*)"
)
_AND = re.compile(r"\s*(?:,\s*and\b|,(?! ?[js]r\b)|[&/+、]|\s(?:and|und|et|(?-i:y))\s)\s*", re.IGNORECASE)
_TITLES = frozenset({"mr", "mrs", "ms", "dr"})
_CROWD = re.compile(
    r"(?:the )?(?:(?:all|both)(?: (?:of (?:them|us)|the \w+|two|three|four|five|six|\d+))?"
    r"|every(?:one|body)(?: .*)?|together|others|rest|gang|group|crowd"
    r"|alle|beide|tous|todos|ambos|tutti)",
    re.IGNORECASE,
)
_ALL_BUT = re.compile(r"(?:all|every(?:one|body)),? (?:but|except) ", re.IGNORECASE)
_NOT_A_SPEAKER = re.compile(
    r"""(?:.*\ )?(?:by|to|credits|airdate)
    |(?:scene|act|episode|season|part|fade|cut|production|original(?:ly)?|transcri\w+|end)\b.*
    |(?:.*\ )?(?:title|title\ card|note|notes|date|starring|stars|guest\ star|cast|copyright|disclaimer)
    |teaser|prologue|epilogue|setting|location|time|super|caption|subtitles?|insert|continued|the\ end
    |(?:int|ext)\..*""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Label:
    names: tuple[str, ...] = ()
    """As they were typed. Empty for a crowd, and for text that the script gives to nobody."""
    off_screen: bool = False


def read_label(label: str, speech: str = "") -> Label:
    """Read a label, with the note that may open its speech, as in `Ann: [v.o.] Hello`."""
    names, notes = split_asides(label)
    if speech.lstrip().startswith(("(", "[")):
        notes += split_asides(speech)[1][:1]
    names = names.replace("_", " ").strip("* ")
    if bare := _BARE_NOTE.search(names):
        names = names[: bare.start()]
        notes.append(bare["note"] or bare["manner"])
    names, unseen = _UNSEEN_SUFFIX.subn("", names)
    off_screen = bool(unseen or _UNSEEN_NAME.fullmatch(names)) or any(map(_UNSEEN_NOTE.search, notes))
    return Label(_each_name(names), off_screen)


def could_be_label(label: str, settings: LayoutSettings) -> bool:
    """Rule out clauses, credits such as `Written by`, and directions such as `CUT TO`."""
    names, _ = split_asides(label)
    return (
        any(map(str.isalpha, names))
        and len(names.split()) <= settings.label_words
        and not _NOT_A_SPEAKER.fullmatch(names)
    )


def label_key(label: str) -> str:
    """What the uses of one label share, whatever their case and notes."""
    return fold(split_asides(label)[0])


def _each_name(names: str) -> tuple[str, ...]:
    if _ALL_BUT.match(names):
        return ()
    each = [name for name in _AND.split(names) if fold(name) and not _CROWD.fullmatch(name)]
    # `Mr. and Mrs. Lee` share a surname.
    return tuple(f"{name} {each[-1].split()[-1]}" if fold(name) in _TITLES else name for name in each)
