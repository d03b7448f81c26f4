"""FRNet (Wertheimer, Tang and Hariharan, CVPR 2021): the class that best rebuilds a feature map wins.

Everything is written on Gram matrices, so the cost of scoring a crop does not grow with the examples.
Shapes: n crops, c classes, r tokens a crop, d = MAP_DIM.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazenote_model.encoder import GAZE_ROW, MAP_TOKENS, SURROUNDINGS_ROW, TOKEN_DIM

MAP_DIM = 64
# Lets the gaze's two coordinates be learned about as fast as a token's 384.
_POSITION_GAIN = 40


class Features(NamedTuple):
    tokens: Tensor  # float16 [n, *encoder.CROP_SHAPE]
    gaze: Tensor  # [n, 2], as a share of the frame; NaN for an example image

    def take(self, rows: Tensor | slice) -> "Features":
        return Features(self.tokens[rows], self.gaze[rows])


class Pools(NamedTuple):
    """All that FRNet needs of each class's pool S of example tokens."""

    grams: Tensor  # SᵀS [c, d, d]
    counts: Tensor  # examples [c]


class Head(nn.Module):
    """Holds nothing per class, so it carries over when classes come and go."""

    mean: Tensor
    scale: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(TOKEN_DIM))
        self.register_buffer("scale", torch.ones(()))
        self.from_token = nn.Parameter(torch.zeros(TOKEN_DIM, MAP_DIM))
        self.from_gaze_token = nn.Parameter(torch.zeros(TOKEN_DIM, MAP_DIM))
        self.from_surroundings = nn.Parameter(torch.zeros(TOKEN_DIM, MAP_DIM))
        self.from_position = nn.Parameter(torch.zeros(2, MAP_DIM))
        # Q and -Q are rebuilt equally well, and centring makes two classes each other's negative. An offset ends that.
        self.offset = nn.Parameter(torch.ones(MAP_DIM))
        self.alpha = nn.Parameter(torch.ones(()))
        self.beta = nn.Parameter(torch.zeros(()))
        self.log_gamma = nn.Parameter(torch.tensor(2.0))

    def feature_maps(self, features: Features, dropout: Tensor | float = 1.0) -> Tensor:
        """Unit-length tokens [n, r, d]. `dropout` multiplies the centred tokens."""
        tokens = features.tokens.float().sub_(self.mean).mul_(dropout / self.scale)
        shared = (
            tokens[:, GAZE_ROW] @ self.from_gaze_token
            + tokens[:, SURROUNDINGS_ROW] @ self.from_surroundings
            + (_POSITION_GAIN * (features.gaze - 0.5)).nan_to_num(0) @ self.from_position
            + self.offset
        )
        # Projecting one row too many is cheaper than copying the others.
        return functional.normalize((tokens @ self.from_token)[:, :MAP_TOKENS] + shared[:, None], dim=-1)

    def logits(self, queries: Tensor, pools: Pools) -> Tensor:
        """-γ · mean over tokens of ‖ρ·Q·H - Q‖², as [n, c], for feature maps [n, r, d]."""
        identity = torch.eye(MAP_DIM)
        ridge = pools.counts * MAP_TOKENS / MAP_DIM * self.alpha.exp() + 1e-6
        hat = torch.linalg.solve(pools.grams + ridge[:, None, None] * identity, pools.grams)
        residual = self.beta.exp() * hat - identity
        errors: Tensor = _grams(queries) @ (residual @ residual.mT).flatten(1).T / MAP_TOKENS
        return -self.log_gamma.exp() * errors


def pool(maps: Tensor, classes: Tensor, class_count: int) -> Pools:
    membership = functional.one_hot(classes, class_count).float().T  # [c, n]
    return Pools((membership @ _grams(maps)).unflatten(1, (MAP_DIM, MAP_DIM)), membership.sum(1))


def auxiliary_loss(pools: Pools) -> Tensor:
    """The sum over pairs of classes of ‖Sᵢ Sⱼᵀ‖², each divided by its number of token pairs."""
    mean_grams = pools.grams.flatten(1) / (pools.counts[:, None] * MAP_TOKENS)
    return (mean_grams @ mean_grams.T).triu(diagonal=1).sum()


def _grams(maps: Tensor) -> Tensor:
    return (maps.mT @ maps).flatten(1)  # [n, d·d]
