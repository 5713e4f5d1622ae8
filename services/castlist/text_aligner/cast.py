"""Give each character one readable name, however the labels spell it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rapidfuzz.distance import OSA, LCSseq

from castlist.text_aligner.labels import Label
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.settings import CastSettings
from castlist.text_aligner.words import fold, proper_nouns

_NAME_PART = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"(?<=\w['’])S\b")
_NUMERAL_OR_INITIALS = re.compile(
    r"[ivx]{2,4}|(?!mr|ms|dr|st|jr|sr|lt|sgt)[b-df-hj-np-tv-xz]{2,3}", re.IGNORECASE
)


class Cast:
    """The characters of a script, and those whom the subtitles name besides."""

    def __init__(self, script: Script, subtitle_labels: Iterable[Label], settings: CastSettings) -> None:
        scripted = [name for speech in script.speeches for name in speech.label.names]
        typed = Counter([*scripted, *(name for label in subtitle_labels for name in label.names)])
        uses = Counter(map(fold, typed.elements()))
        directions = [f"{scene.heading}\n{scene.directions}" for scene in script.scenes]
        prose = "\n".join([*directions, *(speech.text for speech in script.speeches)])
        nouns = Counter(noun for noun in proper_nouns(prose) if not noun.isupper())
        spellings = {fold(noun): noun for noun, _ in reversed(nouns.most_common())}

        self._names: dict[str, str] = {}
        for name in sorted(typed, key=lambda name: (_has_one_case(name), -typed[name])):
            self._names.setdefault(fold(name), _readable(name, spellings))
        if _is_coded(scripted, settings):
            self._names |= _expansions(uses, "\n".join(directions), spellings)
        for wrong, right in _misspellings(uses, spellings, settings).items():
            self._names[wrong] = self._names[right]
        self._scripted = {self._names[fold(name)] for name in scripted}

    def speakers(self, label: Label) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._names[fold(name)] for name in label.names))

    def is_scripted(self, label: Label) -> bool:
        """Whether the label names someone, and only people who speak in the script."""
        return bool(label.names) and self._scripted.issuperset(self.speakers(label))

    def mentioned_in(self, directions: str) -> set[str]:
        """The characters whom directions name, other than as owners: `Ann's flat` need not hold Ann."""
        return {
            name
            for name in self._scripted
            if (name in directions or name.upper() in directions)
            and re.search(rf"(?<!\w)(?:{re.escape(name)}|{re.escape(name.upper())})(?![\w'’])", directions)
        }


def _has_one_case(name: str) -> bool:
    return name.isupper() or name.islower()


def _readable(name: str, spellings: Mapping[str, str]) -> str:
    """`O'DAY` as `O'Day` and `R-2B` as it is. The script's prose knows best: `DEWITT` may be `DeWitt`."""

    def recase(part: re.Match[str]) -> str:
        if not part[0].isalpha() or _NUMERAL_OR_INITIALS.fullmatch(part[0]):
            return part[0].upper()
        known = spellings.get(fold(part[0]), "")
        if known.lower() == part[0].lower():
            return known
        return f"Mc{part[0][2:].capitalize()}" if part[0].lower().startswith("mc") else part[0].capitalize()

    return _POSSESSIVE.sub("s", _NAME_PART.sub(recase, name)) if _has_one_case(name) else name


def _is_coded(names: list[str], settings: CastSettings) -> bool:
    codes = sum(name.isupper() and len(name) == settings.code_letters for name in names)
    return codes > settings.coded_share * len(names)


def _expansions(codes: Iterable[str], directions: str, spellings: Mapping[str, str]) -> dict[str, str]:
    """For each code, such as `MRGT`, the name that it shortens and that the directions use most."""
    mentions = Counter(fold(word) for word in _NAME_PART.findall(directions) if word.istitle())
    names = [name for name, _ in mentions.most_common() if name in spellings]
    expansions = {}
    for code in codes:
        fitting = (
            name for name in names if name[0] == code[0] and LCSseq.similarity(code, name) == len(code)
        )
        if code not in mentions and (name := next(fitting, None)):
            expansions[code] = spellings[name]
    return expansions


def _misspellings(uses: Counter[str], spellings: Mapping[str, str], settings: CastSettings) -> dict[str, str]:
    """Rare labels that are one slip from a common one, and that the prose never uses as a name."""
    by_use = [name for name, _ in uses.most_common() if name.isalpha()]
    mended = {}
    for wrong in (name for name in by_use if name not in spellings):
        for right in by_use:
            if uses[wrong] > settings.misspelling_share * uses[right]:
                break
            if len(right) >= settings.misspelling_letters and OSA.distance(wrong, right) == 1:
                mended[wrong] = right
                break
    return mended
