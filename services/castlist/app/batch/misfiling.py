"""Find the scripts that fit another episode's subtitles better than their own."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from castlist.text_aligner.words import words_of

_PHRASE_WORDS = 4  # unrelated episodes share few runs this long
_MAX_PHRASES = 1500  # of a text, which bounds memory. Those with the lowest hashes are a fair sample.
_MAX_EPISODES_OF_A_PHRASE = 4  # more is a title song or a commonplace. It keeps the time linear.
_MIN_SHARE = 0.1  # of the shorter text's phrases, below which a fit may be chance or a recap
_MIN_LEAD = 1.5  # times as many phrases as with the script's own subtitles

Phrases = frozenset[int]


def phrases_of(lines: Iterable[str]) -> Phrases:
    keys = [word.key for line in lines for word in words_of(line)]
    runs = (" ".join(keys[at : at + _PHRASE_WORDS]) for at in range(len(keys) - _PHRASE_WORDS + 1))
    return frozenset(sorted({zlib.crc32(run.encode()) for run in runs})[:_MAX_PHRASES])


def better_fits(scripts: Mapping[int, Phrases], subtitles: Mapping[int, Phrases]) -> dict[int, int]:
    """For each such script, the episode that it fits. One index serves all, and no pair is aligned."""
    heard_in: dict[int, list[int]] = defaultdict(list)
    for episode, phrases in subtitles.items():
        for phrase in phrases:
            heard_in[phrase].append(episode)
    fits = {}
    for own, phrases in scripts.items():
        places = (heard_in.get(phrase, ()) for phrase in phrases)
        shared = Counter(at for each in places if len(each) <= _MAX_EPISODES_OF_A_PHRASE for at in each)
        for best, count in shared.most_common(1):
            enough = _MIN_SHARE * min(len(phrases), len(subtitles[best]))
            if count >= enough and count > _MIN_LEAD * shared[own]:
                fits[own] = best
    return fits
