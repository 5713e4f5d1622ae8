"""Cut text into the words that are compared, and tell speech from what is written around it."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f'’‘`´]+[^\W_]+)*[\u0300-\u036f]*")
_SENTENCE_BREAK = re.compile(r"[.!?…♪。！？—]|--")
_SENTENCE_END = re.compile(r"""[.!?…♪。！？—)\]>-]["'”’*]*\s*$""")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>")
_AFTER_LOWER_CASE = re.compile(r"(?<=[a-z,] )[^\W\d_a-z][^\W\d_]+")
# Subtitles read from DVD bitmaps have `l` for a capital `I`.
_MISREAD_I = re.compile(r"^l(?=$|(?:m|d|ll|ve|f|n|s|t|ts|snt)$)")
_SPELLINGS = {"ok": "okay", "till": "til", "ya": "you", "yep": "yeah", "cause": "because"}


class Word(NamedTuple):
    key: str
    """What is compared: the word without case, accents or apostrophes."""
    start: int
    end: int
    """Offsets in the text that it came from."""
    opens: bool
    closes: bool
    """Whether it is the first, or the last, of its sentence."""


def words_of(text: str) -> list[Word]:
    found = list(_WORD.finditer(text))
    between = (text[before.end() : after.start()] for before, after in pairwise(found))
    breaks = [True, *(bool(_SENTENCE_BREAK.search(gap)) for gap in between), True]
    return [
        Word(_key(word[0]), word.start(), word.end(), opens=breaks[at], closes=breaks[at + 1])
        for at, word in enumerate(found)
    ]


def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def has_words(text: str) -> bool:
    return bool(_WORD.search(text))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def proper_nouns(text: str) -> list[str]:
    """The words that have a capital in mid-sentence."""
    return [word for word in _AFTER_LOWER_CASE.findall(text) if word[0].isupper()]


def split_asides(text: str) -> tuple[str, list[str]]:
    """Part what is spoken from what stands in brackets: stage directions, sounds and notes."""
    return " ".join(_ASIDE.sub(" ", text).split()), [aside[1:-1].strip() for aside in _ASIDE.findall(text)]


@lru_cache(maxsize=2**14)
def _key(word: str) -> str:
    key = _MISREAD_I.sub("i", fold(word))
    return _SPELLINGS.get(key, key)
