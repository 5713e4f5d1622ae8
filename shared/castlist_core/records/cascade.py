"""The cascade of linear regressors of Marter et al., once trained."""

from typing import Literal, Self

from pydantic import Field, model_validator

from castlist_core.records.arrays import Floats, require
from castlist_core.records.base import Record

POINTS = 68
COMPONENTS = 99
"""What PCA keeps of SIFT's 128 dimensions."""
FEATURES = POINTS * COMPONENTS + 1
_FAR = 100.0  # crops. No trained point or shift comes near it.


class Regressor(Record):
    centre: Floats
    """(128,) the mean SIFT descriptor."""
    axes: Floats
    """(128, 99) its principal axes."""
    weights: Floats
    """(6733, 136) from the features to a shift of each point's x and y, in fractions of the crop."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        require(self.centre, "f", (128,), 0, 255)
        require(self.axes, "f", (128, COMPONENTS), -1, 1)
        require(self.weights, "f", (FEATURES, 2 * POINTS), -_FAR, _FAR)
        return self


class Cascade(Record):
    kind: Literal["cascade"] = "cascade"
    mean_shape: Floats
    """(68, 2) fractions of the crop."""
    stages: tuple[Regressor, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        require(self.mean_shape, "f", (POINTS, 2), -_FAR, _FAR)
        return self
