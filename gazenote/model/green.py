"""Which suggestions are green: safe enough to confirm in runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazenote.model import GREEN_FROM


def is_green(
    confidences: NDArray[np.floating[Any]],
    is_reliable: NDArray[np.bool_],
    green_from: float | NDArray[np.float64] = GREEN_FROM,
) -> NDArray[np.bool_]:
    """By suggestion: its confidence, whether its AOI is reliable, and its AOI's threshold, of which 1 means never."""
    return is_reliable & (confidences >= green_from) & np.less(green_from, 1)
