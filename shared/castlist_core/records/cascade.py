"""The cascade of linear regressors of Marter et al., once trained."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from castlist_core.records.arrays import Floats
from castlist_core.records.base import Record

POINTS = 68
COMPONENTS = 99
"""What PCA keeps of SIFT's 128 dimensions."""
FEATURES = POINTS * COMPONENTS + 1


class Regressor(Record):
    centre: Floats
    """(128,) the mean SIFT descriptor."""
    axes: Floats
    """(128, 99) its principal axes."""
    weights: Floats
    """(6733, 136) from the features to a shift of each point's x and y, in fractions of the crop."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        _check(self.centre, 128)
        _check(self.axes, 128, COMPONENTS)
        _check(self.weights, FEATURES, 2 * POINTS)
        return self


class Cascade(Record):
    kind: Literal["cascade"] = "cascade"
    mean_shape: Floats
    """(68, 2) fractions of the crop."""
    stages: tuple[Regressor, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        _check(self.mean_shape, POINTS, 2)
        return self


def _check(array: Floats, *shape: int) -> None:
    if array.shape != shape or array.dtype != np.float32:
        raise ValueError(f"expected float32 of shape {shape}")
    if not (np.abs(array) < 1e3).all():  # NaN fails too. No trained value is near this, so sums stay finite.
        raise ValueError("a number is out of range")
