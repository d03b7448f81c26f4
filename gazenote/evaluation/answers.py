from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gazenote.evaluation.study import Indices, Mask


@dataclass(frozen=True)
class Answers:
    """What a model says of the tested fixations."""

    suggestions: Indices
    probabilities: NDArray[np.float32]  # [fixation, AOI]
    training_s: float
    is_green: Mask | None = None  # only gazenote's model has a rule for green

    @property
    def confidences(self) -> NDArray[np.float32]:
        return np.take_along_axis(self.probabilities, self.suggestions[:, None], axis=1)[:, 0]
