"""Naming by a run's method. The papers' are imported when asked for, since scikit-learn is slow to load."""

from collections.abc import Sequence

from castlist.namer.answers import Answer
from castlist.namer.baselines import name_by_prior, name_by_subtitles
from castlist.namer.joint import name_jointly
from castlist.namer.settings import EVERINGHAM, NAMING
from castlist.namer.sightings import Sighting
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Inputs
from castlist_core.records.text import AlignedText
from castlist_core.settings import Method


def name_tracks(sightings: Sequence[Sighting], text: AlignedText, scan: Scan, inputs: Inputs) -> list[Answer]:
    return [
        answer.withheld_under(inputs.min_confidence) for answer in _answers(sightings, text, scan, inputs)
    ]


def _answers(sightings: Sequence[Sighting], text: AlignedText, scan: Scan, inputs: Inputs) -> list[Answer]:
    match inputs.method:
        case Method.JOINT:
            return name_jointly(sightings, text, scan.speech, NAMING[inputs.pack])
        case Method.EVERINGHAM | Method.EVERINGHAM_SVM:
            from castlist.namer import everingham

            labels = everingham.propose_exemplars(sightings, text.turns)
            exemplars = everingham.Exemplars.of(sightings, labels, EVERINGHAM)
            if inputs.method is Method.EVERINGHAM:
                return everingham.nearest_neighbour(exemplars)
            return everingham.support_vectors(exemplars, EVERINGHAM)
        case Method.MARTER:
            from castlist.namer.marter import name_by_co_occurrence

            return name_by_co_occurrence(sightings, text, scan)
        case Method.SUBTITLES_ONLY:
            return name_by_subtitles(sightings, text.turns)
        case Method.PRIOR:
            return name_by_prior(sightings, text.turns)
