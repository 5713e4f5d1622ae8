"""Give each video of a folder its subtitles, script and cast file."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from castlist.app.batch.archive import Found, find_files
from castlist.app.batch.file_names import FileKind, Reading, production_number_of
from castlist.app.batch.items import Item, Plan
from castlist.app.request import Request
from castlist.text_aligner.words import fold
from castlist_core.errors import RefusedInput
from castlist_core.languages import same_language

_FOR_THE_DEAF = frozenset({"sdh", "cc", "hi"})


class _Claim(NamedTuple):
    """A text file's claim to belong to a video."""

    text: Found
    reading: Reading
    by_name: bool
    videos: Sequence[Found]
    """All that it fits equally well."""

    @property
    def language(self) -> str | None:
        return self.reading.language or self.text.language


def list_folder(root: Path, defaults: Request, left_out: Collection[Path] = ()) -> Plan:
    plan = Plan()
    files = find_files(root, left_out, plan.notes)
    videos = _Videos([file for file in files if file.role is FileKind.VIDEO])
    if not videos.all:
        raise RefusedInput(str(root), "there is no video in this folder, or below it")
    claims: dict[Path, list[_Claim]] = defaultdict(list)
    for text in (file for file in files if file.role is not FileKind.VIDEO):
        claim = videos.claim_of(text)
        for video in claim.videos:
            claims[video.path].append(claim)
        if not claim.videos:
            plan.notes.append(f"{text.path}: no video has its name or its number")
    in_order = sorted(videos.all, key=lambda video: (video.number.season or 0, video.number.episodes))
    plan.items += (_item(video, claims[video.path], defaults) for video in in_order)
    return plan


class _Videos:
    def __init__(self, videos: list[Found]) -> None:
        self.all = videos
        self._named: dict[str, list[Found]] = defaultdict(list)
        self._numbered: dict[tuple[int, ...], list[Found]] = defaultdict(list)
        self._below: dict[Path, list[Found]] = defaultdict(list)
        for video in videos:
            self._named[fold(video.path.stem)].append(video)
            self._numbered[video.number.episodes].append(video)
            for folder in video.path.parents:
                self._below[folder].append(video)

    def claim_of(self, text: Found) -> _Claim:
        """By its name, else by its folder if it has no name, else by its number."""
        bare = text.readings[-1]
        for reading in text.readings:
            if named := self._best(text, self._named.get(fold(reading.stem), ())):
                return _Claim(text, reading, True, named)
        if text.is_nameless:
            named = self._best(text, self._named.get(fold(text.home.name), ()))
            below = self._below.get(text.home, [])
            if named or len(below) == 1:
                return _Claim(text, bare, True, named or below)
            if bare.stem:  # a track's number
                return _Claim(text, bare, False, ())
        numbered = self._numbered.get(text.number.episodes, []) if text.number.episodes else []
        if not text.number.episodes and (number := production_number_of(bare.stem)):
            numbered = [video for video in self._numbered.get(number.episodes, ()) if video.number == number]
        return _Claim(text, bare, False, self._best(text, numbered))

    def _best(self, text: Found, candidates: Sequence[Found]) -> list[Found]:
        """None of another season, or beyond the nearest folder that has videos."""
        scope = next(folder for folder in text.path.parents if folder in self._below)
        fitting = [
            video
            for video in candidates
            if len({video.number.season, text.number.season} - {None}) <= 1
            and video.path.is_relative_to(scope)
        ]

        def closeness(video: Found) -> tuple[bool, bool, int]:
            shared = set(video.path.parent.parts) & set(text.path.parent.parts)
            return bool(text.title) and video.title == text.title, video.home == text.home, len(shared)

        closest = max(map(closeness, fitting), default=None)
        return [video for video in fitting if closeness(video) == closest]


def _item(video: Found, claims: Sequence[_Claim], defaults: Request) -> Item:
    chosen: dict[str, Any] = {}
    causes, notes = [], []
    for role in (FileKind.SUBTITLES, FileKind.SCRIPT, FileKind.CAST):
        offered = [claim for claim in claims if claim.text.role is role]
        best = _preferred(offered, defaults.language)
        if len(best) > 1:
            several_languages = len({claim.language for claim in best}) > 1
            remedy = "choose with --language" if several_languages else "keep one, or use a manifest"
            causes.append(f"its {role} could be {_either([claim.text for claim in best])}; {remedy}")
        elif best and len(best[0].videos) > 1:
            causes.append(
                f"{best[0].text.path} could belong to {_either(best[0].videos)}; "
                "name it after its video, or use a manifest"
            )
        elif best:
            chosen[role] = best[0].text.path
        elif offered:
            notes.append(f"Not used, as forced or in another language: {_either([c.text for c in offered])}.")
    if not claims:
        notes.append("No subtitle file or script was found for it.")
    cause = f"{video.path}: {causes[0]}" if causes else None
    return Item(replace(defaults, video=video.path, **chosen), video.number, cause, tuple(notes))


def _preferred(claims: Sequence[_Claim], language: str | None) -> list[_Claim]:
    """More than one if nothing speaks for either. Subtitles for the deaf are fuller, and name speakers."""

    def in_language(claim: _Claim) -> tuple[bool, bool]:
        is_exact = bool(language) and fold(claim.language or "") == fold(language or "")
        return same_language(claim.language, language), is_exact

    def rank(claim: _Claim) -> tuple[object, ...]:
        for_the_deaf = is_settled and bool(claim.reading.words & _FOR_THE_DEAF)
        return in_language(claim), claim.by_name, len(claim.videos) == 1, for_the_deaf

    usable = [
        claim
        for claim in claims
        if "forced" not in claim.reading.words
        and (not language or not claim.language or same_language(claim.language, language))
    ]
    is_settled = bool(language) or len({claim.language for claim in usable} - {None}) <= 1
    if not is_settled:
        return usable
    first = max(map(rank, usable), default=None)
    return [claim for claim in usable if rank(claim) == first]


def _either(files: Sequence[Found]) -> str:
    shown = [str(file.path) for file in files[:3]]
    return " or ".join([*shown, f"{len(files) - len(shown)} more"] if files[3:] else shown)
