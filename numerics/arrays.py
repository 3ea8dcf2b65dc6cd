"""The one array type of this package."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Objective: TypeAlias = Callable[[Array], float]


def floats(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=np.float64)
