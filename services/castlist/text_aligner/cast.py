"""Give each character one readable name, however the labels spell it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise, product

from castlist.text_aligner.aliases import NAME_PART, Alias, Prose, abbreviations, misspellings, short_forms
from castlist.text_aligner.labels import Label, read_label
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.settings import CastSettings
from castlist.text_aligner.words import fold
from castlist_core.records.text import CastMember

_POSSESSIVE = re.compile(r"(?<=\w['’])S\b")
_NUMERAL_OR_INITIALS = re.compile(
    r"[ivx]{2,4}|(?!mr|ms|dr|st|jr|sr|lt|sgt)[b-df-hj-np-tv-xz]{2,3}", re.IGNORECASE
)


class Cast:
    """The characters of a script, and those whom the subtitles name besides.

    What `listed` says is final: its aliases hold, and none of its names is merged into another.
    """

    def __init__(
        self,
        script: Script,
        subtitle_labels: Iterable[Label],
        settings: CastSettings,
        listed: Sequence[CastMember] = (),
    ) -> None:
        self._listed = {member.name: member for member in listed}
        stated = {label: member.name for member in listed for label in (*member.aliases, member.name)}
        # `Lee, Ann` reads as two people, unless the cast file has it as one.
        self._wholes = {_keys(parts): label for label in stated if len(parts := read_label(label).names) > 1}
        scripted = [name for speech in script.speeches for name in self._typed(speech.label)]
        typed = Counter([*scripted, *(name for label in subtitle_labels for name in self._typed(label))])
        uses = Counter(map(fold, typed.elements()))
        prose = Prose(script)

        self._spellings = {fold(label): label for label in stated}
        for name in sorted(typed, key=lambda name: (_has_one_case(name), -typed[name])):
            self._spellings.setdefault(fold(name), _readable(name, prose.spellings))
        codes = dict(abbreviations(typed, uses, prose, settings))
        proposed = [
            *codes.items(),
            *misspellings(self._spellings, uses, prose, settings),
            *short_forms(self._spellings, prose),
        ]
        for full in codes.values():
            self._spellings.setdefault(full, prose.spellings.get(full, full))

        final = {fold(label): name for label, name in stated.items()}
        self._names: dict[str, str] = {}
        for group in _grouped(self._spellings, proposed, final, self._interlocutors(script)):
            usual = max(group, key=lambda key: (key in final, key not in codes, uses[key], len(key)))
            self._names |= dict.fromkeys(group, final.get(usual, self._spellings[usual]))
        for code in (name for name in typed if fold(name) in codes and name.isupper()):
            if fold(self._names[fold(code)]) != fold(code):
                self._spellings[fold(code)] = code  # an alias reads `MRGT`, and not `Mrgt`
        self._used = set(uses)
        self._scripted = {self._names[fold(name)] for name in scripted}

    def speakers(self, label: Label) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._names[fold(name)] for name in self._typed(label)))

    def is_scripted(self, label: Label) -> bool:
        """Whether the label names someone, and only people who speak in the script."""
        return bool(label.names) and self._scripted.issuperset(self.speakers(label))

    def mentioned_in(self, directions: str) -> set[str]:
        """The characters whom directions name, other than as owners: `Ann's flat` need not hold Ann."""
        return {
            self._names[key]
            for key, name in self._spellings.items()
            if self._names[key] in self._scripted
            and (name in directions or name.upper() in directions)
            and re.search(rf"(?<!\w)(?:{re.escape(name)}|{re.escape(name.upper())})(?![\w'’])", directions)
        }

    def members(self, names: Collection[str]) -> tuple[CastMember, ...]:
        """Those so named, in order of name, each with the other labels under which they spoke."""
        aliases = defaultdict(list)
        for key in sorted(self._used):
            if key != fold(self._names[key]):
                aliases[self._names[key]].append(self._spellings[key])
        return tuple(
            self._listed.get(name, CastMember(name=name)).model_copy(
                update={"aliases": tuple(aliases[name]), "listed": name in self._listed}
            )
            for name in sorted(set(names))
        )

    def _typed(self, label: Label) -> tuple[str, ...]:
        whole = self._wholes.get(_keys(label.names)) if len(label.names) > 1 else None
        return (whole,) if whole else label.names

    def _interlocutors(self, script: Script) -> dict[str, set[str]]:
        """For each label, those that answer it or share a line with it, and so are other people."""
        spoken = [(speech.scene, _keys(self._typed(speech.label))) for speech in script.speeches]
        pairs = {pair for _, keys in spoken for pair in product(keys, keys)}
        for (scene, keys), (next_scene, next_keys) in pairwise(spoken):
            if scene == next_scene and len(keys) == len(next_keys) == 1:
                pairs |= {(keys[0], next_keys[0]), (next_keys[0], keys[0])}
        others = defaultdict(set)
        for one, other in pairs:
            others[one].add(other)
        return others


def _grouped(
    keys: Iterable[str], proposed: Iterable[Alias], final: Mapping[str, str], others: Mapping[str, set[str]]
) -> list[list[str]]:
    """The labels of each character: the cast file's, then each proposal that joins no two known people."""
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for key, name in final.items():
        by_name[name].append(key)
    groups = {key: by_name[final[key]] if key in final else [key] for key in keys}
    for alias, meant in proposed:
        leaving, staying = groups[alias], groups[meant]
        if leaving is not staying and all(
            key not in final and others.get(key, set()).isdisjoint(staying) for key in leaving
        ):
            staying += leaving
            groups |= dict.fromkeys(leaving, staying)
    return [group for key, group in groups.items() if key == group[0]]


def _keys(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(fold, names))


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

    return _POSSESSIVE.sub("s", NAME_PART.sub(recase, name)) if _has_one_case(name) else name
