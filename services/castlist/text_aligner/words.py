"""Cut text into the words that are compared, and tell speech from what is written around it."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

# Chinese, Japanese, and the scripts of South-East Asia, which Unicode's line breaking (UAX 14) classes as SA.
_UNSPACED = r"[\p{L}&&[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=Complex_Context}]]"
_SPACED = rf"(?:[[\p{{L}}\p{{N}}]--{_UNSPACED}]\p{{M}}*)+"
_JOINER = r"['’‘`´\u00ad\u200c\u200d]"
_WORD = regex.compile(rf"(?P<letter>{_UNSPACED}[\p{{M}}ﾞﾟ]*)|{_SPACED}(?:{_JOINER}+{_SPACED})*", regex.V1)
# Accents and the vowel points of Hebrew and Arabic are optional. The marks of Thai or Hindi spell the word.
_NOT_COMPARED = regex.compile(
    r"[^\p{L}\p{N}\p{M}]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u0640ʼ\p{Variation_Selector}]"
)
_SENTENCE_BREAK = regex.compile(r"[\p{Sentence_Terminal}…♪—]|--")
_SENTENCE_END = regex.compile(r"""[\p{Sentence_Terminal}…♪—)\]>-]["'”’»」』*]*\s*$""")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>|（[^（）]*）|【[^【】]*】")
_AFTER_LOWER_CASE = re.compile(r"(?<=[a-z,] )[^\W\d_a-z][^\W\d_]+")
# Subtitles read from DVD bitmaps have `l` for a capital `I`.
_MISREAD_I = re.compile(r"^l(?=$|(?:m|d|ll|ve|f|n|s|t|ts|snt)$)")
# Transcribers write `rowin'` where subtitlers write `rowing`.
_DROPPED_G = re.compile(r"(?<=..in)g$")
_SPELLINGS = {"ok": "okay", "till": "til", "ya": "you", "yep": "yeah", "cause": "because"}
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = (
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
# Subtitles save room with figures. In other languages, figures in both texts still get one key.
_SPELLINGS |= {
    str(number): name
    for number, name in enumerate(
        [*_UNITS, *_TEENS, *(ten + unit for ten in _TENS for unit in ("", *_UNITS))], 1
    )
}


class Word(NamedTuple):
    key: str
    """What is compared: the word without case, accents or apostrophes."""
    start: int
    end: int
    """Offsets in the text that it came from."""
    opens: bool
    closes: bool
    """Whether it is the first, or the last, of its sentence."""
    is_letter: bool
    """It is one letter of a script without spaces, where only a dictionary could find the words."""


def words_of(text: str) -> list[Word]:
    found = list(_WORD.finditer(text))
    between = (text[before.end() : after.start()] for before, after in pairwise(found))
    breaks = [True, *(gap != " " and bool(_SENTENCE_BREAK.search(gap)) for gap in between), True]
    return [
        Word(_key(word[0]), *word.span(), breaks[at], breaks[at + 1], is_letter=bool(word["letter"]))
        for at, word in enumerate(found)
    ]


def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFKD", text).casefold())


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
    key = _DROPPED_G.sub("", _MISREAD_I.sub("i", fold(word)))
    return _SPELLINGS.get(key, key)
