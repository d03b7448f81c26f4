"""Time as evidence: where looks come in runs, a fixation's neighbours say something about it.

A hidden Markov model. The gaze stays on its AOI with some chance, and otherwise picks one afresh.
"""

import torch
from torch import Tensor

# Messages are passed between all neighbours at once, this many times. Farther fixations say next to nothing.
REACH = 5
_STAY_CHANCES = torch.linspace(0, 0.8, 9)


def hints(probabilities: Tensor, prior: Tensor, stay: Tensor) -> Tensor:
    """What the others say of each fixation, as logits [n, c] to add to its own.

    `stay` [n] is the chance that the gaze stayed from the row before.
    """
    before = _expected(probabilities, prior, stay)
    after = _expected(probabilities.flip(0), prior, stay.roll(-1).flip(0)).flip(0)
    return (before * after / prior**2).log()


def likeliest_stay(probabilities: Tensor, prior: Tensor, follows: Tensor) -> Tensor:
    """`follows` [n] says whether a row is the next fixation after the row before."""
    likelihoods = [
        (_expected(probabilities, prior, chance * follows) * probabilities / prior).sum(1).log().sum()
        for chance in _STAY_CHANCES
    ]
    return _STAY_CHANCES[torch.stack(likelihoods).argmax()]


def _expected(probabilities: Tensor, prior: Tensor, stay: Tensor) -> Tensor:
    """Each row's chances, given only the rows before it."""
    ratios, expected = probabilities / prior, prior
    stay = stay.index_fill(0, torch.tensor(0), 0)  # or the last row would roll round to the first
    for _ in range(REACH):
        belief = expected * ratios
        expected = torch.lerp(prior, (belief / belief.sum(1, keepdim=True)).roll(1, 0), stay[:, None])
    return expected
