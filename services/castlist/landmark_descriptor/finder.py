"""Which landmark finder a run uses."""

from collections.abc import Callable

import cv2

from castlist.landmark_descriptor.mesh import FaceMesh
from castlist_core.models.folder import ModelFolder
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.cascade import Cascade
from castlist_core.records.faces import NINE_OF_68, Landmark
from castlist_core.records.finders import read_finder
from castlist_core.records.pictorial import PictorialStructure
from castlist_core.records.runs import Inputs
from castlist_core.settings import PICTURE
from castlist_core.store import Store

Finder = Callable[[Image], Floats]
"""From an RGB crop to (68, 2) or (Landmark, 2) fractions of it, which are NaN if it holds no face."""


def mesh_of(models: ModelFolder) -> FaceMesh:
    return FaceMesh(models, PICTURE.tracker.crop_margin, PICTURE.descriptor.lock)


def finder_for(inputs: Inputs, store: Store, models: ModelFolder) -> Finder:
    if not inputs.landmarks:
        return mesh_of(models).landmarks
    find = trained_finder(read_finder(inputs.landmarks.name, store.get(inputs.landmarks.key), inputs.method))
    return lambda crop: find(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY))


def trained_finder(model: PictorialStructure | Cascade) -> Callable[[Image], Floats]:
    """A Finder, but of grey crops."""
    from castlist.landmark_descriptor.papers import cascade, pictorial

    return cascade.finder(model) if isinstance(model, Cascade) else pictorial.finder(model)


def nine(points: Floats) -> Floats:
    """(Landmark, 2) of whatever a finder gave."""
    return points if len(points) == len(Landmark) else points[NINE_OF_68]
