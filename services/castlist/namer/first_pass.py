"""What an episode's own text and its editors say of who is who. Memory learns from this alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from castlist.namer.corrections.matching import MatchedCorrections
from castlist.namer.joint.evidence.episode import Evidence
from castlist.namer.joint.evidence.likenesses import Likenesses
from castlist.namer.joint.evidence.scale import Faces, Scale
from castlist.namer.joint.weighing import weigh
from castlist.namer.papers.methods import name_as_published
from castlist.namer.series.identities import Labelled
from castlist.namer.settings import NAMING
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run
from castlist_core.records.text import AlignedText, CastMember
from castlist_core.settings import Method
from castlist_core.spelling import label_key


class FirstPass:
    def __init__(self, run: Run, scan: Scan, text: AlignedText, matched: MatchedCorrections) -> None:
        self._run, self._text, self._matched = run, text, matched
        self.settings = NAMING[run.inputs.face_model]
        self.evidence: Evidence | None = None
        """None by the papers' methods, and where there are no faces."""
        if run.inputs.method is Method.JOINT and matched.sightings:
            self.evidence = Evidence.of(matched.sightings, text, scan.speech, self.settings.faces)
            self.answers = weigh(self.evidence, self.settings)
        else:
            self.answers = name_as_published(matched.sightings, text, scan, run.inputs.method)

    @cached_property
    def faces(self) -> Faces:
        """By a metric that is not adapted to the episode, so that episodes can be compared."""
        assert self.evidence
        prior = replace(self.settings.faces, adaptation=0)
        own = Faces.of(self._matched.sightings, self.evidence.pairs.together, prior)
        # However alike a person's views are within one episode, between two they are no more so than usual.
        across = replace(own.scale.settings, gain=min(own.scale.settings.gain, prior.gain))
        return replace(own, scale=replace(own.scale, settings=across))

    @cached_property
    def scale(self) -> Scale:
        return self.faces.scale if self.evidence else Scale(self.settings.faces)

    @cached_property
    def sure(self) -> Mapping[str, list[int]]:
        """By label, the tracks that the text surely names and of which no editor has spoken."""
        sure = defaultdict(list)
        for track, answer in enumerate(self.answers):
            certain = answer.confidence >= self.settings.memory.learn
            if answer.name and certain and track not in self._matched.decided:
                sure[answer.name].append(track)
        return dict(sure)

    @cached_property
    def parts(self) -> list[Labelled]:
        """The text's labels, then the new names that editors typed."""
        spoken = {name for turn in self._text.turns for name in turn.speakers}
        labels = sorted(spoken | {answer.name for answer in self.answers if answer.name})
        typed = defaultdict(list)
        for track, correction in self._matched.named.items():
            if correction.name and not correction.character and not label_for(correction.name, labels):
                labels.append(correction.name)
            typed[label_for(correction.label, labels)].append(track)
        cast = {member.name: member for member in self._text.cast}
        return [
            Labelled(
                # Whoever adds a photograph says that it is the series' character, as a cast file does.
                cast.get(label, CastMember(name=label, listed=label == self._run.inputs.portrait_of)),
                self.face([*self.sure.get(label, ()), *typed[label]]),
                typed=bool(typed[label]) and label not in self.sure,
                confirmed=bool(typed[label]),
            )
            for label in labels
        ]

    def face(self, tracks: Sequence[int]) -> Likenesses | None:
        """Pooled, if there is a memory to compare it with or to keep it in."""
        return self.faces.tracks.pooled(tracks) if tracks and self.evidence and self._run.series else None


def label_for(name: str | None, labels: Iterable[str]) -> str | None:
    """The first that is a spelling of the name."""
    wanted = name and label_key(name)
    return next((label for label in labels if label_key(label) == wanted), None)
