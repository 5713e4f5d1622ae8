"""Naming by the papers' methods. Each is imported when asked for, since scikit-learn is slow to load."""

from collections.abc import Sequence

from castlist.namer.answers import Answer
from castlist.namer.papers.baselines import name_by_prior, name_by_subtitles
from castlist.namer.settings import EVERINGHAM
from castlist.namer.sightings import Sighting
from castlist_core.records.footage import Scan
from castlist_core.records.text import AlignedText
from castlist_core.settings import Method


def name_as_published(
    sightings: Sequence[Sighting], text: AlignedText, scan: Scan, method: Method
) -> list[Answer]:
    match method:
        case Method.EVERINGHAM | Method.EVERINGHAM_SVM:
            from castlist.namer.papers import everingham

            labels = everingham.propose_exemplars(sightings, text.turns)
            exemplars = everingham.Exemplars.of(sightings, labels, EVERINGHAM)
            if method is Method.EVERINGHAM:
                return everingham.nearest_neighbour(exemplars)
            return everingham.support_vectors(exemplars, EVERINGHAM)
        case Method.MARTER:
            from castlist.namer.papers.marter import name_by_co_occurrence

            return name_by_co_occurrence(sightings, text, scan)
        case Method.SUBTITLES_ONLY:
            return name_by_subtitles(sightings, text.turns)
        case _:
            return name_by_prior(sightings, text.turns)
