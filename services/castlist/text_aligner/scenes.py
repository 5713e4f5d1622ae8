"""Put the script's scenes on the subtitles' clock, with the characters in each (Marter et al.)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from castlist.text_aligner.attribution import Attribution
from castlist.text_aligner.cast import Cast
from castlist.text_aligner.scripts.script import Script
from castlist_core.records.text import Scene


@dataclass
class _Visit:
    """Lines of one scene that are heard one after another, in the script's order."""

    scene: int
    shares: list[Attribution] = field(default_factory=list)

    @property
    def words(self) -> int:
        return sum(share.words for share in self.shares)


def time_scenes(script: Script, attributions: Sequence[Attribution], cast: Cast) -> Iterator[Scene]:
    """Each scene from its first matched line to its last, in the order heard.

    A scene with no such line has no time, and one that the edit cuts away from comes once for each part.
    """
    seen_speaking: dict[int, set[str]] = defaultdict(set)
    for speech in script.speeches:
        if not speech.label.off_screen:
            seen_speaking[speech.scene].update(cast.speakers(speech.label))

    for at, visits in groupby(_without_repeats(_visits(script, attributions)), key=lambda visit: visit.scene):
        utterances = [share.utterance for visit in visits for share in visit.shares]
        scene = script.scenes[at]
        present = seen_speaking[at] | cast.mentioned_in(f"{scene.heading}\n{scene.directions}")
        yield Scene(
            start=round(utterances[0].start, 3),
            end=round(max(utterance.end for utterance in utterances), 3),
            heading=scene.heading,
            characters=tuple(sorted(present)),
        )


def _visits(script: Script, attributions: Sequence[Attribution]) -> list[_Visit]:
    visits: list[_Visit] = []
    reached = 0
    for share in attributions:
        if share.speech is not None:
            scene = script.speeches[share.speech].scene
            if not visits or visits[-1].scene != scene or share.speech < reached:
                visits.append(_Visit(scene))
            visits[-1].shares.append(share)
            reached = share.speech
    return visits


def _without_repeats(visits: Sequence[_Visit]) -> list[_Visit]:
    """Leave out recaps and flashbacks: visits that mostly repeat a fuller one, or an equal one to come."""
    heard: set[int | None] = set()
    kept = []
    for at in sorted(range(len(visits)), key=lambda at: (visits[at].words, at), reverse=True):
        visit = visits[at]
        if sum(share.words for share in visit.shares if share.speech in heard) <= visit.words / 2:
            heard.update(share.speech for share in visit.shares)
            kept.append(at)
    return [visits[at] for at in sorted(kept)]
