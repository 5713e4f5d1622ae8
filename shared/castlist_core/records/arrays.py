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
