"""What is known of a crop: one row of numbers, with a span of columns for each piece of evidence.

An uploaded photo has no frame around it, so it has NaN for the surroundings and the position.
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

from torch import Tensor

TOKEN_DIM = 384
MAP_TOKENS = 9
COLOUR_BINS = (8, 8, 3)  # red against green, yellow against blue, brightness


class Piece(NamedTuple):
    name: str
    kind: str  # as the contract names it
    width: int
    first_weight: float  # before any label has spoken


PIECES = (
    Piece("gaze token", "detail", TOKEN_DIM, 0.25),
    Piece("3×3 tokens", "detail", TOKEN_DIM, 0.25),
    Piece("9×9 tokens", "shape", TOKEN_DIM, 0.1),
    Piece("object", "shape", TOKEN_DIM, 0.125),
    Piece("colours", "colour", COLOUR_BINS[0] * COLOUR_BINS[1] * COLOUR_BINS[2], 0.125),
    Piece("left less right", "surroundings", TOKEN_DIM, 0.075),
    Piece("above less below", "surroundings", TOKEN_DIM, 0.035),
    Piece("gaze", "position", 2, 0.04),
)
SPANS = [slice(*ends) for ends in pairwise(accumulate((piece.width for piece in PIECES), initial=0))]
PIECES_WIDTH = SPANS[-1].stop
WIDTH = PIECES_WIDTH + MAP_TOKENS * TOKEN_DIM


def feature_map(rows: Tensor) -> Tensor:
    """The 3×3 tokens around the gaze, which follow the pieces, as [n, MAP_TOKENS, TOKEN_DIM]."""
    return rows[:, PIECES_WIDTH:].view(len(rows), MAP_TOKENS, TOKEN_DIM)
