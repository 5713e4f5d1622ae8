"""Propose which labels of a script are one character. A wrong merge is worse than none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from rapidfuzz.distance import OSA, LCSseq

from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.settings import CastSettings
from castlist.text_aligner.words import fold, proper_nouns

NAME_PART = re.compile(r"[^\W_]+")
_WORD = re.compile(r"[^\W_]+(?:['’-](?!s\b)[^\W_]+)*", re.IGNORECASE)
_SKELETON = re.compile(r"[b-df-hj-np-tv-xz]{3}[a-z]?")
_VOWELS = frozenset("aeiouy")
# `Mr.` and `Mrs.` are left out: they are how a script tells apart the members of one family.
_RANKS = frozenset(
    NAME_PART.findall(
        """dr doctor prof professor capt captain lt lieutenant sgt sergeant det detective inspector officer
        agent col colonel major general commander admiral judge senator president rev reverend"""
    )
)
_NOT_NAMES = frozenset(
    NAME_PART.findall(
        """mr mrs ms miss sir lady lord king queen prince princess jr sr junior senior young younger old
        older little big baby teen adult future past evil fake other new first second third one two
        three ii iii iv clone double ghost robot mother father mom mum dad aunt uncle grandma grandpa
        sister brother man woman boy girl nurse guard voice"""
    )
)

Alias = tuple[str, str]
"""The keys of a label, and of the name that it may stand for."""


class Prose:
    """How a script's dialogue and directions use words. All are held as keys, by `fold`."""

    def __init__(self, script: Script) -> None:
        directions = "\n".join(f"{scene.heading}\n{scene.directions}" for scene in script.scenes)
        text = "\n".join([directions, *(speech.text for speech in script.speeches)])
        nouns = Counter(noun for noun in proper_nouns(text) if not noun.isupper())
        self.spellings = {fold(noun): noun for noun, _ in reversed(nouns.most_common())}
        """The commonest spelling of each proper noun."""
        self.directed = Counter(fold(word) for word in NAME_PART.findall(directions) if word.istitle())
        """Uses of each capitalised word in the directions."""
        typed = set(_WORD.findall(text))
        self.words = {fold(word) for word in typed}
        self.common = {fold(word) for word in typed if word.islower()}
        self.phrases = set(_capitalised_phrases(text))

    def is_name(self, word: str) -> bool:
        return word in self.spellings and self.could_be_name(word)

    def could_be_name(self, word: str) -> bool:
        is_role = word in self.common or word in _NOT_NAMES or word in _RANKS
        return word.isalpha() and len(word) > 1 and not is_role


def misspellings(
    names: Mapping[str, str], uses: Counter[str], prose: Prose, settings: CastSettings
) -> Iterator[Alias]:
    """Rare labels that are one slip from a common one, in a word that the prose never uses."""
    leads = uses.most_common(settings.leads)
    for wrong, count in uses.items():
        for right, right_count in leads:
            if count > settings.misspelling_share * right_count:
                break
            if OSA.distance(wrong, right, score_cutoff=1) == 1 and any(
                _is_slip(typed, meant, settings) and typed not in prose.words
                for typed, meant in zip(_words(names[wrong]), _words(names[right]), strict=False)
            ):
                yield wrong, right
                break


def abbreviations(
    typed: Counter[str], uses: Counter[str], prose: Prose, settings: CastSettings
) -> Iterator[Alias]:
    """Codes such as `MRGT` and `MARG`, each with the label or the name in the directions that it shortens."""
    codes = Counter({name: count for name, count in typed.items() if _is_code(name, settings)})
    is_coded = codes.total() > settings.coded_share * typed.total()
    capitals_stand_out = 2 * sum(count for name, count in typed.items() if name.isupper()) < typed.total()
    full = [name for name, _ in uses.most_common(settings.leads)]
    if is_coded:
        full += [name for name, _ in prose.directed.most_common(settings.leads) if name in prose.spellings]

    for code in (fold(name) for name, _ in codes.most_common(settings.leads)):
        if code in prose.directed:
            continue
        fitting = [name for name in dict.fromkeys(full) if _shortens(code, name)]
        if not _SKELETON.fullmatch(code) and (not is_coded or code in prose.spellings):
            # It could be a name in its own right, as Mara is beside Marisa. Only a plain cut will do.
            plain = is_coded or capitals_stand_out
            fitting = [name for name in fitting if plain and name[:-2].startswith(code)]
        # Directions mention many names in passing, so the commonest is taken. Labels must leave no choice.
        if fitting and (is_coded or len(fitting) == 1):
            yield code, fitting[0]
            if is_coded:
                full = [name for name in full if name != fitting[0]]


def short_forms(names: Mapping[str, str], prose: Prose) -> Iterator[Alias]:
    """`Ann`, `Lee` and `Dr. Lee` for `Ann Lee`, where they can mean nobody else."""
    parts = {key: _words(name) for key, name in names.items()}
    people = {words for words in parts.values() if words}
    # For each word, the longer names that hold it, in labels or in the prose.
    bearers: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)

    mentioned = {phrase for phrase in prose.phrases if all(map(prose.is_name, phrase))}
    ranked = {phrase[1:] for phrase in prose.phrases if phrase[0] in _RANKS}
    for words in people | mentioned | ranked:
        for word in words if len(words) > 1 and words[0] not in _RANKS else ():
            bearers[word].add(words)

    for key, words in parts.items():
        match words:
            case ("the", *rest) if (bare := "".join(rest)) in names:
                yield key, bare
            case (rank, surname) if rank in _RANKS and prose.could_be_name(surname):
                full = next(iter(bearers[surname])) if len(bearers[surname]) == 1 else ()
                if full and (rank, *full) in prose.phrases:
                    if full in people:
                        yield key, "".join(full)
                    elif full[0] in names and len(bearers[full[0]]) == 1:
                        yield key, full[0]
                ranks = sum((other, surname) in people for other in _RANKS)
                if surname in names and len(bearers[surname]) <= 1 and ranks == 1:
                    yield surname, key
            case (first, last) if prose.is_name(first) and prose.could_be_name(last):
                if first in names and bearers[first] == {words}:
                    yield first, key
                # Unless `Vampire` is a name when it stands alone, `Vampire Ann` is not Ann.
                if last in names and bearers[last] == {words} and (first,) in prose.phrases:
                    yield last, key


def _words(name: str) -> tuple[str, ...]:
    """A possessive is a word of its own, so `Ann's Lawyer` is no first name and surname."""
    return tuple(map(fold, _WORD.findall(name)))


def _capitalised_phrases(text: str) -> Iterator[tuple[str, ...]]:
    """Each longest run of capitalised words, such as `Dr. Ann Lee`."""
    phrase: list[str] = []
    end = 0
    for word in _WORD.finditer(text):
        gap, end = text[end : word.start()], word.end()
        is_capital = word[0][0].isupper()
        if phrase and not (is_capital and (gap == " " or (gap == ". " and phrase[-1] in _RANKS))):
            yield tuple(phrase)
            phrase = []
        if is_capital:
            key = fold(word[0])
            # What comes before a rank, as in `Enter Dr. Lee`, is no part of the name.
            phrase = [key] if key in _RANKS else [*phrase[-3:], key]
    if phrase:
        yield tuple(phrase)


def _is_slip(typed: str, meant: str, settings: CastSettings) -> bool:
    """Another initial (Harry, Larry), another last vowel (Mario, Maria) or a plural is somebody else."""
    if typed == meant or len(meant) < settings.misspelling_letters or not (typed + meant).isalpha():
        return False
    if typed[1:] == meant[1:] or {typed[-3:], meant[-3:]} == {"man", "men"}:
        return False
    ending = typed[-1] if typed[:-1] in (meant, meant[:-1]) else meant[-1] if typed == meant[:-1] else ""
    return ending not in _VOWELS and OSA.distance(typed, meant) == 1


def _is_code(name: str, settings: CastSettings) -> bool:
    return name.isupper() and name.isalpha() and len(name) == settings.code_letters


def _shortens(code: str, name: str) -> bool:
    return len(name) > len(code) and name[0] == code[0] and LCSseq.similarity(code, name) == len(code)
