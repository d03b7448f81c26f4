"""FRNet (Wertheimer, Tang and Hariharan, CVPR 2021): the class that best rebuilds a feature map wins.

Everything is written on Gram matrices, so the cost of scoring a crop does not grow with the examples.
Shapes: n crops, c classes, r tokens a crop, d = MAP_DIM.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazenote_model.evidence import MAP_TOKENS
from gazenote_model.space import MAP_DIM, POINT_DIM, Points

# Points have about unit length. These make them weigh against the offset.
_TOKEN_GAIN = 6.0
_CENTRE_GAIN = 12.0
_CACHED_GRAMS = 64  # so many fit the CPU's cache


class Head(nn.Module):
    """Holds nothing per class, so it carries over when classes come and go."""

    def __init__(self) -> None:
        super().__init__()
        # The axes are principal components, so this is a fair model before any training.
        self.from_token = nn.Parameter(torch.eye(MAP_DIM))
        self.from_centre = nn.Parameter(torch.eye(POINT_DIM, MAP_DIM))
        # Q and -Q are rebuilt equally well, and centring makes two classes each other's negative. An offset ends that.
        self.offset = nn.Parameter(torch.ones(MAP_DIM))
        self.alpha = nn.Parameter(torch.ones(()))
        self.beta = nn.Parameter(torch.zeros(()))
        self.log_gamma = nn.Parameter(torch.tensor(2.0))

    def feature_maps(self, points: Points) -> Tensor:
        """Unit-length tokens [n, r, d]."""
        shared = points.centres @ (_CENTRE_GAIN * self.from_centre) + self.offset
        return functional.normalize(points.tokens @ (_TOKEN_GAIN * self.from_token) + shared[:, None], dim=-1)

    def logits(self, queries: Tensor, pools: Tensor) -> Tensor:
        """-γ · mean over tokens of ‖ρ·Q·H - Q‖², as [n, c], for feature maps [n, r, d]."""
        identity = torch.eye(MAP_DIM)
        hat = torch.linalg.solve(pools + (self.alpha.exp() / MAP_DIM + 1e-6) * identity, pools)
        residual = self.beta.exp() * hat - identity
        forms = (residual @ residual.mT).flatten(1).T * (-self.log_gamma.exp() / MAP_TOKENS)
        return torch.cat([_grams(batch) @ forms for batch in queries.split(_CACHED_GRAMS)])


def pool(maps: Tensor, classes: Tensor, class_count: int) -> Tensor:
    """All that FRNet needs of each class's pool S of example tokens: SᵀS over its number of tokens, as [c, d, d]."""
    pools = maps[classes.argsort(stable=True)].split(classes.bincount(minlength=class_count).tolist())
    return torch.stack([tokens.T @ tokens / max(len(tokens), 1) for tokens in (part.flatten(0, 1) for part in pools)])


def auxiliary_loss(pools: Tensor) -> Tensor:
    """The sum over pairs of classes of ‖Sᵢ Sⱼᵀ‖², each divided by its number of token pairs."""
    return (pools.flatten(1) @ pools.flatten(1).T).triu(diagonal=1).sum()


def _grams(maps: Tensor) -> Tensor:
    return (maps.mT @ maps).flatten(1)  # [n, d·d]
