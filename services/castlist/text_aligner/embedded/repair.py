"""Mend what OCR gets wrong in subtitles: `l` for `I`, and the spaces between words.

Everingham, Sivic and Zisserman correct both with a spelling checker. Here the dictionary is the track
itself, which knows the cast's names and is in the right language.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_STROKED_WORD = re.compile(r"(?:[^\W\d_]|\|)+")
_ENGLISH_I = re.compile(
    r"(?<![\w'])(?:l(?=(?:[tfns]|sn|ts|nto)?\b)|[1/\[\]!](?='(?:m|ll|ve|d)\b)|[/\[\]](?= [a-z]))"
)
_LOST_SPACE = re.compile(r"(?<=[a-z]{2}[,?!])(?=[A-Za-z])|(?<=[a-z]{2}\.)(?=[A-Z][a-z ])")
_KNOWN_USES = 3  # a spelling that is read this often is no accident


def repair(texts: Sequence[str], english: bool) -> list[str]:
    """The texts of one track, mended."""
    texts = [_mend_strokes(text.replace("’", "'"), english) for text in texts]
    vocabulary = _Vocabulary(texts)
    return [vocabulary.join(_WORD.sub(lambda word: vocabulary.mend(word[0]), text)) for text in texts]


def _mend_strokes(text: str, english: bool) -> str:
    text = _STROKED_WORD.sub(lambda word: _by_case(word[0]), text)
    if english:  # elsewhere `l'` is an article
        has_aside = "[" in text and "]" in text
        text = _ENGLISH_I.sub(lambda found: found[0] if has_aside and found[0] in "[]" else "I", text)
        text = re.sub(r"(?<=\w')[Il]{2}\b(?<![A-Z]{2}'II)", "ll", text)
    return _LOST_SPACE.sub(" ", text)


def _by_case(word: str) -> str:
    """An upright stroke is `I` among capitals, and `l` after a small letter."""
    others = re.sub(r"[Il|]", "", word)
    if len(others) > 1 and others.isupper():
        return re.sub(r"[l|]", "I", word)
    word = re.sub(r"^\|", "I", word).replace("|", "l")
    return re.sub(r"(?<=[a-z])(?<!Mc)(?<!Mac)I+(?![A-Z])", lambda run: "l" * len(run[0]), word)


class _Vocabulary:
    def __init__(self, texts: Sequence[str]) -> None:
        cues = [_WORD.findall(text.lower()) for text in texts]
        self._uses = Counter(word for words in cues for word in words)
        self._pairs = Counter(pair for words in cues for pair in pairwise(words))

    def mend(self, word: str) -> str:
        """A word seen once becomes a known one that differs in its first stroke, or a known pair."""
        key = word.lower()
        if self._uses[key] > 1:
            return word
        swapped = {"l": "I", "I": "l"}.get(word[0], word[0]) + word[1:]
        if self._uses[swapped.lower()] >= _KNOWN_USES:
            return swapped
        for at in range(1, len(word)):
            if self._pairs[key[:at], key[at:]] >= _KNOWN_USES:
                return f"{word[:at]} {word[at:]}"
        return word

    def join(self, text: str) -> str:
        """Close a space inside a known word, if neither piece is a word elsewhere."""
        for first, second in reversed(list(pairwise(_WORD.finditer(text)))):
            a, b = first[0].lower(), second[0].lower()
            is_broken = self._uses[a + b] >= _KNOWN_USES and max(self._uses[a], self._uses[b]) == 1
            if is_broken and text[first.end() : second.start()] == " ":
                text = text[: first.end()] + text[second.start() :]
        return text
