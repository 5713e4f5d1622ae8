"""Array types. A field's docstring gives its shape and unit."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    Floats: TypeAlias = NDArray[np.floating[Any]]
    Integers: TypeAlias = NDArray[np.integer[Any]]
    Flags: TypeAlias = NDArray[np.bool_]
    Image: TypeAlias = NDArray[Any]
else:
    Floats = Integers = Flags = Image = np.ndarray  # pydantic checks instances of a plain class


def require(array: Floats | Integers, kind: str, shape: tuple[int, ...], low: float, high: float) -> None:
    """For the validators of records that come from a user's file. NaN is in no range."""
    if array.dtype.kind != kind or array.shape != shape:
        raise ValueError(f"expected an array of kind {kind} and shape {shape}")
    if not (np.isfinite(array) & (low <= array) & (array <= high)).all():
        raise ValueError(f"expected values from {low} to {high}")
