"""Let `goodnight` in one text match `good night` in the other, in any language."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from castlist.text_aligner.words import Word


class Compounds:
    """How one text joins and parts its words."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._whole = {word.key for word in words}
        self._parted = {a.key + b.key: (a.key, b.key) for a, b in pairwise(words) if not a.closes}

    def respell(self, words: Sequence[Word]) -> Iterator[Word]:
        """Another text's words, joined or parted wherever this text has them only the other way."""
        at = 0
        while at < len(words):
            word = words[at]
            at += 1
            if word.key in self._parted and word.key not in self._whole:
                first, second = self._parted[word.key]
                yield word._replace(key=first, closes=False)
                yield word._replace(key=second, opens=False)
            elif not word.closes and self._is_only_whole(joined := word.key + words[at].key):
                yield word._replace(key=joined, end=words[at].end, closes=words[at].closes)
                at += 1
            else:
                yield word

    def _is_only_whole(self, key: str) -> bool:
        return key in self._whole and key not in self._parted
