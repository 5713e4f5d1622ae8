"""The exemplars of Everingham et al.: how good they are, and what right ones would give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from castlist.lab.evaluation.measures import mean
from castlist.lab.evaluation.reading import AnsweredTrack, Answers, identity
from castlist.lab.stored import StoredWork
from castlist.namer.result import assemble
from castlist.namer.settings import EVERINGHAM
from castlist_core.settings import Method


@dataclass(frozen=True)
class ExemplarQuality:
    count: int
    judged: int
    """Those that lie on a true track. The two shares count only such tracks."""
    recall: float | None
    precision: float | None


def exemplar_quality(tracks: Sequence[AnsweredTrack], true: Mapping[int, str | None]) -> ExemplarQuality:
    """`true` has the identity of each track that the truth knows, by index."""
    labels = {index: identity(track.exemplar) for index, track in enumerate(tracks) if track.exemplar}
    right = [label == true[index] for index, label in labels.items() if index in true]
    return ExemplarQuality(len(labels), len(right), mean(index in labels for index in true), mean(right))


def with_corrected_exemplars(
    work: StoredWork, tracks: Sequence[AnsweredTrack], true: Mapping[int, str | None]
) -> Answers:
    """Classify again, each exemplar under its true name. One that has none is an exemplar no more."""
    from castlist.namer.papers import everingham  # here, as scikit-learn is slow to load

    labels = [true.get(index) if track.exemplar else None for index, track in enumerate(tracks)]
    exemplars = everingham.Exemplars.of(work.sightings, labels, EVERINGHAM)
    if work.run.inputs.method is Method.EVERINGHAM:
        answers = everingham.nearest_neighbour(exemplars)
    else:
        answers = everingham.support_vectors(exemplars, EVERINGHAM)
    answers = [answer.withheld_under(work.run.inputs.min_confidence) for answer in answers]
    result = assemble(work.run, work.scan, work.text, list(zip(work.sightings, answers, strict=True)), [])
    return Answers.model_validate(result.model_dump(include={"tracks"}))
