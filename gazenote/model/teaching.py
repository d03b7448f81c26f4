"""Which fixations teach a model most."""

import numpy as np
from numpy.typing import NDArray


def reluctance(probabilities: NDArray[np.float32], is_open: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For one recording's ranked probabilities [fixation, rank]: ask for the lowest first, and never for infinity.

    Fixations without a suggestion come after all others, in a shuffled order.
    """
    first, second = probabilities[:, :2].T
    shuffled = 2 + np.random.default_rng(len(first)).random(len(first))
    return np.where(is_open, np.where(first > 0, first - second, shuffled), np.inf)
