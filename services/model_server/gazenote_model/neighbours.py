"""Guesses the AOI of unlabelled fixations, so that FRNet can learn from them too.

Labels spread by kernel ridge regression to the crops that look like them, and on to their neighbours in looks and time.
"""

from math import ceil

import torch
from torch import Tensor
from torch.nn import functional

from gazenote_model import runs
from gazenote_model.classifier import BACKGROUND

_LABEL_NOISE = 0.08
_GUESS_NOISE = 0.5
_SHARPNESS = 10
_NEAREST = 5
_PRIOR_POWER = 0.1
_FEW_LABELS = 3
# While the background has no example, some unlabelled fixations stand in for it. More than there are labels drown them.
_STAND_IN_SHARE = 1 / 3
_MIN_STAND_INS = 4


class Neighbours:
    """How alike some rows are. It depends on no label, so it serves every fold."""

    def __init__(self, centres: Tensor, follows: Tensor) -> None:
        halves = centres.square().sum(1) / 2
        self._kernel = torch.addmm(-halves, centres, centres.T).sub_(halves[:, None]).exp_()  # exp(-‖a - b‖² / 2)
        self._nearest = self._kernel.topk(min(_NEAREST + 1, len(centres))).indices[:, 1:]
        self._follows = follows

    def strangers(self, classes: Tensor) -> Tensor:
        """The unlabelled rows that look least like any labelled one."""
        unlabelled = (classes < 0).nonzero()[:, 0]
        likeness = self._kernel[unlabelled][:, classes >= 0].amax(1)
        count = min(ceil(_STAND_IN_SHARE * len(unlabelled)), max(_MIN_STAND_INS, len(classes) - len(unlabelled)))
        return unlabelled[likeness.argsort(stable=True)[:count]]

    def guess(self, classes: Tensor, class_count: int, thorough: bool) -> tuple[Tensor, Tensor]:
        """Probabilities [row, class], and the chance that the gaze stays. `classes` is -1 where there is no label."""
        known = classes >= 0
        labels = functional.one_hot(classes[known], class_count).float()
        counts = labels.sum(0)
        scale = _SHARPNESS * _voice(counts.clamp(min=1)) / _voice(counts[counts > 0].mean())

        def chances(scores: Tensor) -> Tensor:
            # What the labels leave unexplained goes to the background.
            scores[:, BACKGROUND] += (1 - scores.sum(1)).clamp(min=0)
            return (scores * scale).masked_fill(counts == 0, -torch.inf).softmax(1).index_put([known], labels)

        from_known = self._kernel[known]
        guesses = chances(from_known.T @ _solve(from_known[:, known], torch.tensor(_LABEL_NOISE), labels))
        prior = guesses.mean(0) + 1e-3
        stay = runs.likeliest_stay(guesses, prior, self._follows)
        guesses = self._agree(guesses, prior, stay, known)
        if thorough:  # again, with the first guesses as noisy labels
            noise = torch.where(known, _LABEL_NOISE, _GUESS_NOISE / guesses.amax(1).square())
            guesses = chances(self._kernel @ _solve(self._kernel.clone(), noise, guesses))
            guesses = self._agree(guesses, prior, stay, known)
        return guesses, stay

    def _agree(self, own: Tensor, prior: Tensor, stay: Tensor, known: Tensor) -> Tensor:
        """Moves each guess toward those of its neighbours in looks and in time, and sharpens it."""

        def in_time(chances: Tensor) -> Tensor:
            return (chances.log() + runs.hints(chances, prior, stay * self._follows)).softmax(1)

        def in_looks(chances: Tensor, others: Tensor) -> Tensor:
            return torch.where(known[:, None], chances, (chances + others[self._nearest].mean(1)) / 2)

        spread = timed = in_time(own)
        for _ in range(3):
            spread = in_looks(timed, spread)
        return functional.normalize(in_time(in_looks(own, spread)).square(), p=1, dim=1)


def _voice(label_counts: Tensor) -> Tensor:
    """A class with very few labels scores low even on its own crops, so its scores are raised."""
    return (1 + _FEW_LABELS / label_counts) * label_counts**-_PRIOR_POWER


def _solve(kernel: Tensor, noise: Tensor, targets: Tensor) -> Tensor:
    """Overwrites the kernel."""
    kernel.diagonal().add_(noise)
    lower = torch.linalg.cholesky(kernel.mT)  # the same matrix, in the order that LAPACK would copy it to
    half = torch.linalg.solve_triangular(lower, targets, upper=False)
    solved: Tensor = torch.linalg.solve_triangular(lower.mT, half, upper=True)
    return solved
