"""Turns FRNet's scores and the hints of time into probabilities that held-out labels bear out."""

from typing import NamedTuple

import torch
from torch import Tensor

_FIRST_GAINS = (1.0, 0.6)
# How many labels' worth of evidence it takes to move a parameter.
_GAIN_PRIOR = 10
_BIAS_PRIOR = 5
# People's slips, which must not make the model unsure of everything.
_SLIP_RATE = 0.02
_BALANCE = 0.15


class Calibration(NamedTuple):
    gains: Tensor  # of the scores and of the hints
    bias: Tensor  # [class]

    @classmethod
    def neutral(cls, class_count: int) -> "Calibration":
        return cls(torch.tensor(_FIRST_GAINS), torch.zeros(class_count))

    def probabilities(self, scores: Tensor, hints: Tensor) -> Tensor:
        return (self.gains[0] * scores + self.gains[1] * hints + self.bias).softmax(1)


def calibrate(scores: Tensor, hints: Tensor, classes: Tensor, worth: Tensor) -> Calibration:
    """From held-out labels, each of which counts for its `worth`."""
    first = Calibration.neutral(scores.shape[1])
    if not len(classes):
        return first
    change, bias = torch.zeros(2, requires_grad=True), first.bias.clone().requires_grad_()
    counts = classes.bincount(worth, minlength=len(bias))
    weights = worth * counts.clamp(min=1)[classes] ** -_BALANCE
    is_tested = counts > 0  # an AOI that could not be tested must not look like one that never occurs
    optimizer = torch.optim.LBFGS([change, bias], max_iter=30, tolerance_change=1e-6, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        chances = Calibration(first.gains * change.exp(), bias * is_tested).probabilities(scores, hints)
        surprises = -((1 - _SLIP_RATE) * chances[range(len(classes)), classes] + _SLIP_RATE / len(bias)).log()
        prior = (_GAIN_PRIOR * change.square().sum() + _BIAS_PRIOR * bias.square().sum()) / 2
        total: Tensor = surprises @ weights / weights.sum() + prior / worth.sum()
        total.backward()
        return total

    optimizer.step(loss)
    return Calibration(first.gains * change.detach().exp(), bias.detach())
