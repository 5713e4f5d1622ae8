"""What the name of a file in an archive says: its kind, its episode and its language."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from castlist.text_aligner.words import fold
from castlist_core.languages import LANGUAGE_NAMES, language_code


class FileKind(StrEnum):
    """Each is a field of a Request."""

    VIDEO = "video"
    SUBTITLES = "subtitles"
    SCRIPT = "script"
    CAST = "cast"


SUFFIXES = {
    FileKind.VIDEO: r"mp4|m4v|mov|mkv|webm|avi|mxf|m?ts|m2ts|mpe?g|vob|wmv|asf|flv|ogv|dv|gxf|wtv|rm|rmvb"
    r"|3gp",
    FileKind.SUBTITLES: r"srt|vtt|ass|ssa|sub|ttml|dfxp|itt|stl|scc",
    FileKind.SCRIPT: r"txt|md|pdf|docx?|rtf|fdx|fountain|html?|csv|tsv|xlsx",
}
ROLE_WORDS = {
    FileKind.VIDEO: r"videos?|masters?|media",
    FileKind.SUBTITLES: r"subs?|subtitles?|captions?",
    FileKind.SCRIPT: r"(?:tran)?scripts?|screenplays?|dialog(?:ue)?(?:lists?)?",
    FileKind.CAST: r"cast(?:lists?)?",
}
"""Of folders, of the ends of file names, and of a manifest's headings."""
SEASON_WORDS = r"season|series|saison|staffel|temporada|stagione|seizoen|s"
EPISODE_WORDS = r"episode|episodio|folge|aflevering|ep|e"

_FLAGS = frozenset({"forced", "sdh", "cc", "hi", "default"})
_LAST_WORD = re.compile(
    r"(?:^|[\W_]+)((?:(?<=\.)|^)[a-z]{2}[-_](?:[A-Za-z]{2}|Han[st]|\d{3})|[^\W_]+)[\])]?$",
)
_SEASON = rf"(?:{SEASON_WORDS}) ?(?P<season>\d{{1,4}})"
_EPISODE = rf"(?:{EPISODE_WORDS}) ?(?P<episodes>\d{{1,4}}(?:(?: ?-? ?e|-)\d{{1,3}})*)"
_NUMBERINGS = [
    re.compile(rf"(?<![a-z\d]){pattern}(?![\dp])")
    for pattern in (
        rf"{_SEASON}[ ,x-]*{_EPISODE}",
        r"(?P<season>\d{1,2})x(?P<episodes>\d{2,3}(?:[x-]\d{2,3})*|\d)",
        _EPISODE,
        r"(?:^|(?<= - ))(?P<episodes>\d{1,3})(?= *(?:$|[-(\[]))",
    )
]
_LEADING_NUMBER = re.compile(r"^(?P<episodes>\d{1,3})\b")
"""Outside a season's folder, `12 Angry Men` is a title."""
_PRODUCTION_NUMBER = re.compile(r"\b([1-9]|1[0-8])(\d\d)\b")  # not a year
_SEASON_ALONE = re.compile(rf"(?<![a-z\d]){_SEASON}(?![a-z\d])")


class Number(NamedTuple):
    season: int | None
    episodes: tuple[int, ...]
    """Several for a double episode, and none if the name has no number."""

    @property
    def code(self) -> str | None:
        """`S01E02`, if both are known."""
        if self.season is None or not self.episodes:
            return None
        return f"S{self.season:02}" + "".join(f"E{episode:02}" for episode in self.episodes)


@dataclass(frozen=True)
class Reading:
    """A name, with some of the tags at its end taken off."""

    stem: str
    language: str | None = None
    words: frozenset[str] = frozenset()
    """The other tags, such as `forced` or `script`."""


def role_of_suffix(path: Path) -> FileKind | None:
    return _matching(SUFFIXES, path.suffix[1:].lower())


def role_of_word(word: str) -> FileKind | None:
    return _matching(ROLE_WORDS, fold(word))


def readings_of(stem: str) -> list[Reading]:
    """The whole name, and then with one tag fewer each time: `Pilot.en.sdh`, `Pilot.en`, `Pilot`."""
    readings = [Reading(stem)]
    while last := _LAST_WORD.search((before := readings[-1]).stem):
        rest, word = before.stem[: last.start()], last[1].lower()
        if word in _FLAGS or role_of_word(word):
            readings.append(Reading(rest, before.language, before.words | {word}))
        elif not before.language and (language := language_of(last[1])):
            readings.append(Reading(rest, language, before.words))
        else:
            break
    # `hi` is for the hearing-impaired after a language, and is Hindi without one.
    return [
        Reading(each.stem, "hi", each.words - {"hi"}) if "hi" in each.words and not each.language else each
        for each in readings
    ]


def language_of(word: str) -> str | None:
    """Only of languages with a code of two letters, and never `It`: most short words are some tag."""
    from langcodes import standardize_tag  # here, as it is slow to import

    if word.lower() in LANGUAGE_NAMES:
        return LANGUAGE_NAMES[word.lower()]
    if not re.fullmatch(r"(?:[a-z]{2,3}|[A-Z]{2,3}|Eng)(?:[-_]\w+)?", word) or not language_code(word):
        return None
    tag = standardize_tag(word)
    return tag if len(tag.partition("-")[0]) == len("en") else None


def number_of(stem: str, folders: tuple[str, ...]) -> tuple[str, Number]:
    """The title before the number, and the number. Folders, outermost first, give what the name lacks."""
    names = [_spaced(name) for name in (stem, *reversed(folders))]
    season = next((int(found["season"]) for name in names if (found := _SEASON_ALONE.search(name))), None)
    numberings = _NUMBERINGS if season is None else [*_NUMBERINGS, _LEADING_NUMBER]
    # Only the file's own folder can be its episode's, and a bare number there may be a disc's.
    tries = [(names[0], numberings), *((name, _NUMBERINGS[:-1]) for name in names[1:2])]
    for name, patterns in tries:
        if found := next(filter(None, (pattern.search(name) for pattern in patterns)), None):
            stated = found.groupdict().get("season")
            episodes = tuple(map(int, re.findall(r"\d+", found["episodes"])))
            return fold(name[: found.start()]), Number(int(stated) if stated else season, episodes)
    return "", Number(season, ())


def production_number_of(stem: str) -> Number | None:
    """Scripts are often numbered 102 for the second episode of the first season."""
    found = _PRODUCTION_NUMBER.findall(_spaced(stem))
    return Number(int(found[0][0]), (int(found[0][1]),)) if len(found) == 1 else None


def _spaced(name: str) -> str:
    return re.sub(r"[._\s]+", " ", name.lower())


def _matching(patterns: dict[FileKind, str], text: str) -> FileKind | None:
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, text)), None)
