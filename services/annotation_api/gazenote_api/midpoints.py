"""Which fixations an interval holds: those whose midpoint is from its start to before its end."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


class Midpoints:
    def __init__(self, start_ms: Sequence[float], end_ms: Sequence[float]) -> None:
        times = np.add(start_ms, end_ms) / 2
        # Where fixations overlap, their midpoints need not be in order.
        self._positions = times.argsort(kind="stable")
        self._times = times[self._positions]

    def __len__(self) -> int:
        return len(self._times)

    def between(self, start_ms: float, end_ms: float) -> NDArray[np.intp]:
        """Their positions."""
        return self._positions[self._times.searchsorted(start_ms) : self._times.searchsorted(end_ms)]
