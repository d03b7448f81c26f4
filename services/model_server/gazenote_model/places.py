"""A place is one number that says where a row comes from: which recording or example image, and which position.

The views of an example image share a place.
"""

import torch
from torch import Tensor

# Wider than any recording, so that the last fixation of one is never next to the first of another.
SOURCE_SPAN = 1 << 20

_BLOCK_SIZES = (64, 32, 16, 8, 4)
_BLOCKS_PER_FOLD = 4


def follows(places: Tensor) -> Tensor:
    """Whether each row is the next fixation after the row before."""
    return places.diff(prepend=places[:1]) == 1


def is_first(places: Tensor) -> Tensor:
    """Whether each row is the first at its place."""
    return places.diff(prepend=places[:1] - 1) != 0


def folds(places: Tensor, is_labelled: Tensor, count: int) -> Tensor:
    """Deals out blocks of time in turn, because neighbouring fixations are near copies.

    The blocks are as long as the labels allow. Rows without a label get -1.
    """
    for size in _BLOCK_SIZES:
        blocks, numbers = (places[is_labelled] // size).unique_consecutive(return_inverse=True)
        if len(blocks) >= _BLOCKS_PER_FOLD * count:
            break
    return torch.full_like(places, -1).index_put([is_labelled], numbers % count)
