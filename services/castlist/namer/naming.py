"""One episode's names: first from its own text, then with the series' memory, then as editors corrected."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from castlist.namer.answers import Answer, settled
from castlist.namer.corrections.matching import MatchedCorrections
from castlist.namer.corrections.renaming import Renamings, relabelled
from castlist.namer.corrections.spreading import AppliedCorrection, corrected
from castlist.namer.first_pass import FirstPass, label_for
from castlist.namer.series.identities import disputes, identify
from castlist.namer.series.learning import learned_role
from castlist.namer.series.memory import Memory
from castlist.namer.series.portraits import sitter_named
from castlist.namer.series.recognition import distinct, named_with_memory, recognised
from castlist.namer.sightings import Sighting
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
    notes: Sequence[str]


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
        self._labels = {character: label for c in corrections for character, label in c.labels.items()}
        if run.inputs.portrait_of:
            corrections = [sitter_named(run, scan, sightings), *corrections]
        self.matched = MatchedCorrections.of(corrections, sightings, scan.seconds)
        self._first_pass = FirstPass(run, scan, text, self.matched)

    def name(self, memory: Memory) -> Naming:
        first_pass, settings = self._first_pass, self._first_pass.settings
        scale, limits = first_pass.scale, settings.memory
        # Where the text and the memory disagree, the text's first answer settles no id and teaches nothing.
        disputed = disputes(first_pass.parts, memory, scale, limits)
        parts = [replace(own, face=None) if own.member.name in disputed else own for own in first_pass.parts]
        sure = {label: tracks for label, tracks in first_pass.sure.items() if label not in disputed}
        present = recognised(first_pass, sure, memory)
        ids = identify(parts, self._run, memory, present, scale, limits)
        recalled = distinct(present, ids.values(), memory, scale, settings.sure_match)
        successors = self._successors(ids, memory)
        own_renamings = tuple(
            _following(c, successors) for c in self.corrections if c.action in (Action.RENAME, Action.MERGE)
        )
        renamings = Renamings([*memory.renamings, *own_renamings])
        applied = self._applied(ids, successors, renamings)

        columns = ids | {_RECALLED + character: character for character in recalled}
        remaining = {column: renamings.remaining(character) for column, character in columns.items()}
        answers = [
            (own.doubted(limits.disputed, disputed[own.name]) if own.name in disputed else own).renamed(
                remaining
            )
            for own in named_with_memory(first_pass, columns, memory)
        ]
        if first_pass.evidence:
            answers = settled(answers, first_pass.evidence.rivals, settings.answer)
        answers = corrected(answers, applied, first_pass.evidence, settings)

        members = {ids[part.member.name]: part.member for part in first_pass.parts}
        for character in (*recalled, *remaining.values(), *(edit.name for edit in applied)):
            if character and character not in members:
                members[character] = self._unscripted(character, memory)
        cast = renamings.cast(members)
        names = {character: member.name for character, member in cast.items()}
        shown = (answer.renamed(names).withheld_under(self._run.inputs.min_confidence) for answer in answers)
        learned = (
            learned_role(character, members[character], first_pass.face(tracks), memory, scale)
            for character, tracks in _attested(sure, ids, remaining, answers, applied).items()
        )
        return Naming(
            answers=list(zip(self.matched.sightings, shown, strict=True)),
            text=relabelled(self._text, {label: names[remaining[label]] for label in ids}, cast.values()),
            ids={name: character for character, name in names.items()},
            share=Share(
                episode=self._run.episode,
                revision=self._run.revision,
                face_model=self._run.inputs.face_model,
                roles=tuple(learned),
                renamings=own_renamings,
            ),
            notes=list(self._notes(sorted(names[remaining[label]] for label in disputed))),
        )

    def _notes(self, disputed: Sequence[str]) -> Iterator[str]:
        evidence = self._first_pass.evidence
        if (
            evidence
            and len(evidence.names) > 1
            and evidence.faces.separation < self._first_pass.settings.distinct
        ):
            yield "The faces are too small, unclear or alike to be told apart well, so fewer are named."
        if disputed:
            yield f"The text and the series' memory disagree about {', '.join(disputed)}: check their faces."
        if lost := self.matched.lost:
            yield f"{lost} of the corrections found no face, or were made on a video of another length."

    def _successors(self, ids: Mapping[str, str], memory: Memory) -> dict[str, str]:
        """For each id that was corrected and is no more, the id of whoever has its label now."""
        members = [part.member for part in self._first_pass.parts]
        owners = {alias: ids[member.name] for member in members for alias in member.aliases}
        return {
            character: ids.get(found) or owners[found]
            for character, label in self._labels.items()
            if character not in ids.values() and character not in memory.roles
            if (found := label_for(label, [*ids, *owners]))
        }

    def _applied(
        self, ids: Mapping[str, str], successors: Mapping[str, str], renamings: Renamings
    ) -> list[AppliedCorrection]:
        applied = []
        for correction, tracks in self.matched.by_correction():
            character = _following(correction, successors).character
            if not character and (label := label_for(correction.name, ids)):
                character = ids[label]
            applied.append(
                AppliedCorrection(correction, character and renamings.remaining(character), tracks)
            )
        return applied

    def _unscripted(self, character: str, memory: Memory) -> CastMember:
        if character in memory.roles:
            return CastMember.model_validate(dict(memory.usual_role(character)))
        spoken_of = (c for c in (*self.corrections, *memory.renamings) if character in (c.into, c.character))
        return CastMember(name=self._labels.get(character) or next(spoken_of).name or character)


def _attested(
    sure: Mapping[str, list[int]],
    ids: Mapping[str, str],
    remaining: Mapping[str, str],
    answers: Sequence[Answer],
    applied: Sequence[AppliedCorrection],
) -> dict[str, list[int]]:
    """By id, the tracks that the text or a person named, and that nothing has since overruled."""
    tracks = {
        character: [track for track in sure.get(label, ()) if answers[track].name == remaining[label]]
        for label, character in ids.items()
    }
    for edit in applied:
        if edit.name:
            tracks.setdefault(edit.name, []).extend(edit.tracks)
    return tracks


def _following(correction: Correction, successors: Mapping[str, str]) -> Correction:
    ids = {"character": correction.character, "into": correction.into}
    return correction.model_copy(
        update={field: own and successors.get(own, own) for field, own in ids.items()}
    )
