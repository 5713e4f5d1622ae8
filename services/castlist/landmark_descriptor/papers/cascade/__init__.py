"""The landmark finder of Marter et al.: a cascade of linear regressors on SIFT."""

from collections.abc import Callable

from castlist.landmark_descriptor.papers.cascade.features import features_of
from castlist.landmark_descriptor.papers.cascade.training import train
from castlist.landmark_descriptor.papers.sift import sift_at
from castlist_core.records.arrays import Floats, Image
from castlist_core.records.cascade import Cascade

__all__ = ["finder", "train"]


def finder(model: Cascade) -> Callable[[Image], Floats]:
    """From a (192, 192) grey crop to its (68, 2) landmarks, as fractions of it. It rejects no crop."""

    def find(crop: Image) -> Floats:
        shape = model.mean_shape
        for stage in model.stages:
            features = features_of(sift_at(crop, shape)[None], stage.centre, stage.axes)
            shape = shape + (features @ stage.weights).reshape(-1, 2)
        return shape

    return find
