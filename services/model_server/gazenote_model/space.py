"""A study's own space, in which two crops are near if they agree in the evidence that tells its AOIs apart."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Generator, Tensor
from torch.nn import functional

from gazenote_model import evidence
from gazenote_model.encoder import fastest_dtype
from gazenote_model.evidence import PIECES, PIECES_WIDTH, SPANS
from gazenote_model.sampling import fair_sample_of_labelled

POINT_DIM = 256
MAP_DIM = 64

_WEIGHING_EXAMPLES = 384
_WEIGHING_STEPS = 10
_WEIGHT_PRIOR = 3
_LABEL_NOISE = 0.03
# Labels often come from one recording, where one piece may seem to be enough, and then fails in another's light.
_MAX_SHIFT = 0.9
# Makes a gaze's usual distance from the mean about 1, like the other pieces' length.
_POSITION_GAIN = 3.5
_PCA_MAPS = 256
_BATCH_SIZE = 128


class Points(NamedTuple):
    centres: Tensor  # all the evidence, weighed [n, POINT_DIM]
    tokens: Tensor  # [n, MAP_TOKENS, MAP_DIM]

    def take(self, rows: Tensor | slice) -> "Points":
        return Points(self.centres[rows], self.tokens[rows])


@dataclass(frozen=True)
class Space:
    mean: Tensor  # [PIECES_WIDTH]
    weights: Tensor  # [piece]
    axes: Tensor  # [PIECES_WIDTH, POINT_DIM]
    token_axes: Tensor  # [TOKEN_DIM, MAP_DIM]
    token_mean: Tensor  # [MAP_DIM]

    def place(self, rows: Tensor) -> Points:
        dtype = fastest_dtype(rows.device)
        axes, token_axes = self.axes.to(dtype), self.token_axes.to(dtype)
        batches = [
            (_standardise(batch, self.mean).to(dtype) @ axes, evidence.feature_map(batch).to(dtype) @ token_axes)
            for batch in rows.split(_BATCH_SIZE)
        ]
        centres, tokens = map(torch.cat, zip(*batches, strict=True))
        return Points(centres.float(), tokens - self.token_mean)


def fit_space(rows: Tensor, classes: Tensor, sample: Tensor, generator: Generator) -> Space:
    """`classes` is -1 where there is no label. The rows in `sample` stand for the study."""
    study = rows[sample]
    mean = study[:, :PIECES_WIDTH].float().nanmean(0).nan_to_num()
    labelled = fair_sample_of_labelled(classes, _WEIGHING_EXAMPLES, generator)
    weights = _weigh(_standardise(rows[labelled], mean), classes[labelled])
    gains = weights.sqrt().repeat_interleave(torch.tensor([piece.width for piece in PIECES]))
    axes = gains[:, None] * _principal_axes(_standardise(study, mean) * gains, POINT_DIM, generator)

    maps = evidence.feature_map(study[torch.randperm(len(study), generator=generator)[:_PCA_MAPS]])
    tokens = maps.float().flatten(0, 1)
    token_mean = tokens.mean(0)
    token_axes = _principal_axes(tokens - token_mean, MAP_DIM, generator)
    token_axes /= (tokens - token_mean).square().sum(1).mean().sqrt().clamp(min=1e-3)
    return Space(mean, weights, axes, token_axes, token_mean @ token_axes)


def _standardise(rows: Tensor, mean: Tensor) -> Tensor:
    """Each piece centred and of unit length, or zero where it is unknown."""
    centred = (rows[:, :PIECES_WIDTH] - mean).nan_to_num_()
    for piece, span in zip(PIECES, SPANS, strict=True):
        if piece.kind == "position":  # its length is its meaning
            centred[:, span] *= _POSITION_GAIN
        else:
            centred[:, span] /= centred[:, span].norm(dim=1, keepdim=True).clamp(min=1e-3)
    return centred


def _weigh(pieces: Tensor, classes: Tensor) -> Tensor:
    """The pieces' weights, adding up to 1, under which a Gaussian process finds the labels likeliest."""
    first = torch.tensor([piece.first_weight for piece in PIECES]).log()
    distinct, numbered = classes.unique(return_inverse=True)
    if len(distinct) < 2:
        return first.softmax(0)
    members = functional.one_hot(numbered).float()
    count, class_count = members.shape
    targets = (members - members.mean(0)) * members.sum(0) ** -0.25
    distances = torch.stack([_distances(pieces[:, span]) for span in SPANS])

    shifts = torch.zeros(len(PIECES), requires_grad=True)
    optimizer = torch.optim.Adam([shifts], 0.2, betas=(0.7, 0.9))
    for _ in range(_WEIGHING_STEPS):
        kernel = (torch.tensordot((first + shifts).softmax(0), distances, 1) / -2).exp()
        with torch.no_grad():  # the likelihood's gradient with respect to the kernel, in closed form
            inverse = torch.cholesky_inverse(torch.linalg.cholesky(kernel + _LABEL_NOISE * torch.eye(count)))
            solved = inverse @ targets
            gradient = (class_count - 1) / 2 * (inverse - solved @ solved.T * count / (solved * targets).sum())
        optimizer.zero_grad()
        ((gradient * kernel).sum() + _WEIGHT_PRIOR / 2 * shifts.square().sum()).backward()
        optimizer.step()
        shifts.data.clamp_(-_MAX_SHIFT, _MAX_SHIFT)
    return (first + shifts.detach()).softmax(0)


def _distances(piece: Tensor) -> Tensor:
    """Squared. Where the piece is unknown it is far from all, or that it is unknown would pass for evidence."""
    is_unknown = ~piece.any(1)
    return (torch.cdist(piece, piece).square() + is_unknown + is_unknown[:, None]).fill_diagonal_(0)


def _principal_axes(rows: Tensor, count: int, generator: Generator) -> Tensor:
    """By subspace iteration. torch's own draws from the global generator, which other threads share."""
    axes = torch.randn(rows.shape[1], count, generator=generator)
    for _ in range(2):
        axes = torch.linalg.qr(rows.T @ (rows @ axes)).Q
    projected = rows @ axes
    rotation: Tensor = torch.linalg.eigh(projected.T @ projected).eigenvectors
    return axes @ rotation.flip(1)
