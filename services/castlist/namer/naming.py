"""One episode's names: first from its own text, then with the series' memory, then as editors corrected."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from castlist.namer.answers import Answer
from castlist.namer.identities import identify
from castlist.namer.learning import learned_role
from castlist.namer.memory import Memory
from castlist.namer.portraits import sitter_named
from castlist.namer.recognition import distinct, named_with_memory, recognised
from castlist.namer.renaming import Renamings, relabelled
from castlist.namer.sightings import Sighting
from castlist.namer.spreading import Ruling, corrected
from castlist.namer.testimony import Testimony, label_for
from castlist.namer.verdicts import Verdicts
from castlist_core.records.corrections import Action, AnchoredCorrection, Correction
from castlist_core.records.footage import Scan
from castlist_core.records.memory import Share
from castlist_core.records.runs import Run
from castlist_core.records.text import AlignedText, CastMember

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
        self._run, self._text = run, text
        self.corrections = [Correction.model_validate(dict(correction)) for correction in corrections]
        self._renamings = tuple(c for c in self.corrections if c.action in (Action.RENAME, Action.MERGE))
        if run.inputs.portrait_of:
            corrections = [sitter_named(run, scan, sightings), *corrections]
        self.verdicts = Verdicts.of(corrections, sightings, scan.seconds)
        self._testimony = Testimony(run, scan, text, self.verdicts)

    def name(self, memory: Memory) -> Naming:
        testimony, settings = self._testimony, self._testimony.settings
        present = recognised(testimony, memory)
        ids = identify(testimony.parts, self._run, memory, present, settings)
        recalled = distinct(present, ids.values(), memory, settings)
        renamings = Renamings([*memory.renamings, *self._renamings])
        rulings = self._rulings(ids, memory, renamings)

        columns = ids | {_RECALLED + character: character for character in recalled}
        remaining = {column: renamings.remaining(character) for column, character in columns.items()}
        answers = [answer.renamed(remaining) for answer in named_with_memory(testimony, columns, memory)]
        answers = corrected(answers, rulings, testimony.evidence, settings)

        members = {ids[part.member.name]: part.member for part in testimony.parts}
        for character in (*recalled, *remaining.values(), *(ruling.name for ruling in rulings)):
            if character and character not in members:
                members[character] = self._unscripted(character, memory)
        cast = renamings.cast(members)
        names = {character: member.name for character, member in cast.items()}
        shown = (answer.renamed(names).withheld_under(self._run.inputs.min_confidence) for answer in answers)
        learned = (
            learned_role(character, members[character], testimony.face(tracks), memory, settings)
            for character, tracks in self._attested(ids, remaining, answers, rulings).items()
        )
        return Naming(
            answers=list(zip(self.verdicts.sightings, shown, strict=True)),
            text=relabelled(self._text, {label: names[remaining[label]] for label in ids}, cast.values()),
            ids={name: character for character, name in names.items()},
            share=Share(
                episode=self._run.episode,
                revision=self._run.revision,
                pack=self._run.inputs.pack,
                roles=tuple(learned),
                renamings=self._renamings,
            ),
        )

    def _rulings(self, ids: Mapping[str, str], memory: Memory, renamings: Renamings) -> list[Ruling]:
        """A correction means the character with its id, or if there is none any more, with its name."""
        tracks: defaultdict[AnchoredCorrection, list[int]] = defaultdict(list)
        for track, correction in self.verdicts.decided.items():
            tracks[correction].append(track)
        rulings = []
        for correction, own in tracks.items():
            character = correction.character
            if character not in ids.values() and character not in memory.roles:
                character = ids.get(label_for(correction, ids) or "", character)
            rulings.append(Ruling(correction, character and renamings.remaining(character), own))
        return rulings

    def _unscripted(self, character: str, memory: Memory) -> CastMember:
        if character in memory.roles:
            return CastMember.model_validate(dict(memory.usual_role(character)))
        spoken_of = (c for c in (*self.corrections, *memory.renamings) if character in (c.into, c.character))
        return CastMember(name=next(spoken_of).name or character)

    def _attested(
        self,
        ids: Mapping[str, str],
        remaining: Mapping[str, str],
        answers: Sequence[Answer],
        rulings: Sequence[Ruling],
    ) -> dict[str, list[int]]:
        """By id, the tracks that the text or a person named, and that nothing has since overruled."""
        sure = self._testimony.sure
        tracks = {
            character: [track for track in sure.get(label, ()) if answers[track].name == remaining[label]]
            for label, character in ids.items()
        }
        for ruling in rulings:
            if ruling.name:
                tracks.setdefault(ruling.name, []).extend(ruling.tracks)
        return tracks
