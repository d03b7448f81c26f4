"""A place is one number that says where a row comes from: which recording or example image, and which position.

The views of an example image share a place.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

# Wider than any recording, so that the last fixation of one is never next to the first of another.
SOURCE_SPAN = 1 << 20

_BLOCK_SIZES = (64, 32, 16, 8, 4)
_BLOCKS_PER_FOLD = 4


def joined(parts: Iterable[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate([np.empty(0, np.int64), *parts]))


def places_of(positions: Iterable[Sequence[int] | np.ndarray]) -> Tensor:
    """From the positions in each source."""
    return joined(number * SOURCE_SPAN + np.array(part, np.int64) for number, part in enumerate(positions))


def is_among(places: Tensor, others: Tensor) -> Tensor:
    return torch.from_numpy(np.isin(places, others))


def run_starts(counts: Sequence[int], length: int, excluded: Tensor) -> Tensor:
    """Cuts sources of these sizes into runs, and leaves out those that are excluded whole."""
    starts = places_of(np.arange(0, count, length) for count in counts)
    runs, sizes = (excluded // length).unique_consecutive(return_counts=True)
    return starts[~is_among(starts, runs[sizes == length] * length)]


def follows(places: Tensor) -> Tensor:
    """Whether each row is the next fixation after the row before."""
    return places.diff(prepend=places[:1]) == 1


def is_first(places: Tensor) -> Tensor:
    """Whether each row is the first at its place."""
    return places.diff(prepend=places[:1] - 1) != 0


def starts_visit(places: Tensor, classes: Tensor) -> Tensor:
    """Whether each row begins a run of one class. The rest of a run are near copies of its first."""
    return is_first(places) & ~(follows(places) & (classes == classes.roll(1)))


def folds(places: Tensor, classes: Tensor, is_fixation: Tensor, count: int) -> Tensor:
    """Deals out whole blocks of time, and never splits a visit. Rows of class -1 get -1.

    The blocks are as long as the labels allow, and those of a rare class go to different folds.
    """
    is_labelled = classes >= 0
    labels, at = classes[is_labelled], places[is_labelled]
    visit_starts = at.where(starts_visit(at, labels), 0).cummax(0).values
    for size in _BLOCK_SIZES:
        if len((visit_starts[is_fixation[is_labelled]] // size).unique_consecutive()) >= _BLOCKS_PER_FOLD * count:
            break
    blocks, block_of = (visit_starts // size).unique_consecutive(return_inverse=True)
    commonness = labels.bincount().argsort(stable=True).argsort()[labels]
    rarest = torch.zeros_like(blocks).scatter_reduce(0, block_of, commonness, "amin", include_self=False)
    turns = rarest.argsort(stable=True).argsort()
    return torch.full_like(places, -1).index_put([is_labelled], turns[block_of] % count)
