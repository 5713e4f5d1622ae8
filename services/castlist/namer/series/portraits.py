"""A reference photograph, as an episode in which an editor has named the one face."""

from collections.abc import Sequence

from castlist.namer.sightings import Sighting
from castlist_core.errors import RefusedInput
from castlist_core.media.anchors import anchors_for
from castlist_core.records.corrections import Action, AnchoredCorrection
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run

_BYSTANDER = 0.6  # of the sitter's face's height, at most


def sitter_named(run: Run, scan: Scan, sightings: Sequence[Sighting]) -> AnchoredCorrection:
    """Raises RefusedInput unless one face stands out."""
    if not sightings:
        raise RefusedInput(run.inputs.video.name, "no face was found in it")
    sitter, *others = sorted(sightings, key=lambda sighting: -sighting.boxes[0, 3])
    if others and others[0].boxes[0, 3] > _BYSTANDER * sitter.boxes[0, 3]:
        raise RefusedInput(run.inputs.video.name, "it shows several people: crop it to the one")
    anchors = anchors_for([[(sitter.start, *sitter.boxes[0].tolist())]], scan.seconds)
    return AnchoredCorrection(
        id="portrait",
        action=Action.NAME,
        revision=run.revision,
        made_at=0,
        name=run.inputs.portrait_of,
        **dict(anchors),
    )
