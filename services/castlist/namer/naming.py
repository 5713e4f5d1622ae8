"""One episode's names: first from its own text, then with the series' memory, then as editors corrected."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from castlist.namer.answers import Answer
from castlist.namer.evidence import Evidence
from castlist.namer.faces import Likenesses
from castlist.namer.identities import Part, identify
from castlist.namer.joint import weigh
from castlist.namer.learning import learned_role
from castlist.namer.memory import Memory, label_key
from castlist.namer.methods import name_as_published
from castlist.namer.recall import Recall
from castlist.namer.recognition import distinct, recognised
from castlist.namer.renaming import Renamings, relabelled
from castlist.namer.settings import NAMING
from castlist.namer.sightings import Sighting
from castlist.namer.spreading import Ruling, corrected
from castlist.namer.verdicts import Verdicts
from castlist_core.records.corrections import Action, AnchoredCorrection, Correction
from castlist_core.records.footage import Scan
from castlist_core.records.memory import Share
from castlist_core.records.runs import Run
from castlist_core.records.text import AlignedText, CastMember
from castlist_core.settings import Method

_RECALLED = "\0"  # before an id, it makes a column's name that no label has


@dataclass(frozen=True)
class Naming:
    answers: Sequence[tuple[Sighting, Answer]]
    text: AlignedText
    """Under the characters' present names, with everyone who is seen or heard in its cast."""
    ids: Mapping[str, str]
    """By those names."""
    share: Share


class Namer:
    """Does at once what needs no memory, so that little is repeated if another episode writes to it first."""

    def __init__(
        self,
        run: Run,
        scan: Scan,
        text: AlignedText,
        sightings: Sequence[Sighting],
        corrections: Sequence[AnchoredCorrection],
    ) -> None:
        self._run, self._text, self._settings = run, text, NAMING[run.inputs.pack]
        self.corrections = [Correction.model_validate(dict(correction)) for correction in corrections]
        self._renamings = [c for c in self.corrections if c.action in (Action.RENAME, Action.MERGE)]
        self.verdicts = Verdicts.of(corrections, sightings, scan.seconds)
        self._sightings = self.verdicts.sightings
        self._evidence: Evidence | None = None
        if run.inputs.method is Method.JOINT and self._sightings:
            self._evidence = Evidence.of(self._sightings, text, scan.speech, self._settings)
            self._by_text = weigh(self._evidence, self._settings)
        else:
            self._by_text = name_as_published(self._sightings, text, scan, run.inputs.method)

    def name(self, memory: Memory) -> Naming:
        labels = self._labels()
        present = recognised(self._by_text, self._tracks, memory, self._settings) if self._evidence else []
        ids = identify(self._parts(labels), self._run, memory, present, self._settings)
        members = {ids[name]: member for name, member in labels.items()}
        recalled = distinct(present, members, memory, self._settings)
        renamings = Renamings([*memory.renamings, *self._renamings])
        rulings = self._rulings(ids, memory, renamings)
        for character in (*recalled, *(ruling.name for ruling in rulings)):
            if character and character not in members:
                members[character] = self._member(character, memory)
        for character in {renamings.remaining(character) for character in members} - members.keys():
            members[character] = self._member(character, memory)

        columns = ids | {_RECALLED + character: character for character in recalled}
        remaining = {column: renamings.remaining(character) for column, character in columns.items()}
        answers = [answer.renamed(remaining) for answer in self._with_memory(columns, memory)]
        answers = corrected(answers, rulings, self._evidence, self._settings)

        cast = renamings.cast(members)
        names = {character: member.name for character, member in cast.items()}
        least = self._run.inputs.min_confidence
        return Naming(
            answers=[
                (sighting, answer.renamed(names).withheld_under(least))
                for sighting, answer in zip(self._sightings, answers, strict=True)
            ],
            text=relabelled(self._text, {label: names[remaining[label]] for label in ids}, cast.values()),
            ids={name: character for character, name in names.items()},
            share=self._share(members, ids, renamings, answers, rulings, memory),
        )

    @cached_property
    def _tracks(self) -> Likenesses:
        """By a metric that is not adapted to the episode, so that episodes can be compared."""
        return Likenesses.of(self._sightings, replace(self._settings.faces, adaptation=0))

    @cached_property
    def _sure(self) -> Mapping[str, list[int]]:
        """By label, the tracks that the text surely names and of which no editor has spoken."""
        sure = defaultdict(list)
        for track, answer in enumerate(self._by_text):
            if (
                answer.name
                and self._settings.memory.is_sure(answer.confidence, spoke=bool(answer.lines))
                and track not in self.verdicts.decided
            ):
                sure[answer.name].append(track)
        return sure

    def _face(self, tracks: Sequence[int]) -> Likenesses | None:
        return self._tracks.pooled(tracks) if tracks and self._evidence and self._run.series else None

    def _labels(self) -> dict[str, CastMember]:
        """The text's, then the new ones that editors typed."""
        cast = {member.name: member for member in self._text.cast}
        spoken = {name for turn in self._text.turns for name in turn.speakers}
        named = {answer.name for answer in self._by_text if answer.name}
        labels = {name: cast.get(name, CastMember(name=name)) for name in sorted(spoken | named)}
        for correction in self.verdicts.named.values():
            if not correction.character and correction.name and not _label_for(correction, labels):
                labels[correction.name] = CastMember(name=correction.name)
        return labels

    def _parts(self, labels: Mapping[str, CastMember]) -> list[Part]:
        typed = defaultdict(list)
        for track, correction in self.verdicts.named.items():
            typed[_label_for(correction, labels)].append(track)
        return [
            Part(
                member,
                self._face([*self._sure.get(name, ()), *typed[name]]),
                typed=bool(typed[name]) and name not in self._sure,
            )
            for name, member in labels.items()
        ]

    def _rulings(self, ids: Mapping[str, str], memory: Memory, renamings: Renamings) -> list[Ruling]:
        tracks: defaultdict[str, list[int]] = defaultdict(list)
        for track, verdict in self.verdicts.decided.items():
            tracks[verdict.id].append(track)
        rulings = []
        for correction in (own for own in self.corrections if own.id in tracks):
            character = correction.character
            if character not in ids.values() and character not in memory.roles:
                character = ids.get(_label_for(correction, ids) or "", character)
            rulings.append(
                Ruling(correction, character and renamings.remaining(character), tracks[correction.id])
            )
        return rulings

    def _member(self, character: str, memory: Memory) -> CastMember:
        """Someone whom the text lacks."""
        if character in memory.roles:
            return CastMember.model_validate(dict(memory.usual_role(character)))
        spoken_of = (c for c in (*self.corrections, *memory.renamings) if character in (c.into, c.character))
        return CastMember(name=next(spoken_of).name or character)

    def _with_memory(self, columns: Mapping[str, str], memory: Memory) -> Sequence[Answer]:
        scripted = self._evidence.names if self._evidence else ()
        column_of = {
            own: name for name, own in columns.items() if name in scripted or name.startswith(_RECALLED)
        }
        rows = memory.rows_of(column_of)
        if not self._evidence or not len(rows):
            return self._by_text
        recall = Recall(self._tracks, memory.faces[rows], [column_of[memory.owners[row][0]] for row in rows])
        evidence = self._evidence.recalling(recall)
        answers = weigh(evidence, self._settings)
        groups = np.array([answer.group for answer in answers])
        odds = recall.odds(groups, evidence.names, self._settings.faces)
        return [
            replace(answer, remembered=bool(odds[answer.group, evidence.names.index(answer.name)] > 0))
            if answer.name
            else answer
            for answer in answers
        ]

    def _share(
        self,
        members: Mapping[str, CastMember],
        ids: Mapping[str, str],
        renamings: Renamings,
        answers: Sequence[Answer],
        rulings: Sequence[Ruling],
        memory: Memory,
    ) -> Share:
        """Only what the text or a person said, and nothing since has overruled."""
        tracks = {
            character: [
                t for t in self._sure.get(label, ()) if answers[t].name == renamings.remaining(character)
            ]
            for label, character in ids.items()
        }
        for ruling in rulings:
            if ruling.name:
                tracks.setdefault(ruling.name, []).extend(ruling.tracks)
        return Share(
            episode=self._run.episode,
            revision=self._run.revision,
            pack=self._run.inputs.pack,
            roles=tuple(
                learned_role(character, members[character], self._face(own), memory, self._settings)
                for character, own in tracks.items()
            ),
            renamings=tuple(self._renamings),
        )


def _label_for(correction: Correction, labels: Mapping[str, object]) -> str | None:
    return next(
        (label for label in labels if correction.name and label_key(label) == label_key(correction.name)),
        None,
    )
