"""The landmark finder of Everingham et al.: boosted Haar classifiers in a mixture of Gaussian trees."""

from collections.abc import Callable

import numpy as np

from castlist.landmark_descriptor.papers.pictorial.search import FaceSearch
from castlist.landmark_descriptor.papers.pictorial.training import TrainingSettings, learn
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.faces import NINE_OF_68
from castlist_core.records.pictorial import GRID, PictorialStructure


def train(crops: Image, points: Floats) -> PictorialStructure:
    """`crops` is (faces, 192, 192) grey, and `points` (faces, 68, 2) as fractions of them."""
    return learn(crops, points[:, NINE_OF_68], TrainingSettings())


def finder(model: PictorialStructure) -> Callable[[Image], Floats]:
    """From a (192, 192) grey crop to its (Landmark, 2) fractions, which are NaN if it holds no face."""
    search = FaceSearch(model.parts, model.trees)

    def find(crop: Image) -> Floats:
        score, cells = search.best(crop)
        if score <= model.least_score:
            return np.full(cells.shape, np.nan, np.float32)
        return ((cells + 0.5) / GRID).astype(np.float32)

    return find
