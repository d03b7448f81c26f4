"""A study's own space, in which two crops are near if they agree in the evidence that tells its AOIs apart."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Generator, Tensor
from torch.nn import functional

from gazenote_model import evidence
from gazenote_model.evidence import PIECES, PIECES_WIDTH, SPANS
from gazenote_model.sampling import fair_sample

POINT_DIM = 256
MAP_DIM = 64

_WEIGHING_EXAMPLES = 384
_WEIGHING_STEPS = 15
_WEIGHT_PRIOR = 3
_LOG_NOISE = -2.5
_PCA_MAPS = 256
_BATCH_SIZE = 512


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
        batches = [
            (_standardise(batch, self.mean) @ self.axes, evidence.feature_map(batch).float() @ self.token_axes)
            for batch in rows.split(_BATCH_SIZE)
        ]
        centres, tokens = map(torch.cat, zip(*batches, strict=True))
        return Points(centres, tokens - self.token_mean)


def fit_space(rows: Tensor, classes: Tensor, sample: Tensor, generator: Generator) -> Space:
    """`classes` is -1 where there is no label. The rows in `sample` stand for the study."""
    study = rows[sample]
    mean = study[:, :PIECES_WIDTH].float().nanmean(0).nan_to_num()
    labelled = (classes >= 0).nonzero()[:, 0]
    labelled = labelled[fair_sample(classes[labelled], _WEIGHING_EXAMPLES, generator)]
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
            centred[:, span] *= 3.5
        else:
            centred[:, span] /= centred[:, span].norm(dim=1, keepdim=True).clamp(min=1e-3)
    return centred


def _weigh(pieces: Tensor, classes: Tensor) -> Tensor:
    """The pieces' weights under which a Gaussian process finds the labels likeliest."""
    first = torch.tensor([*(piece.first_weight for piece in PIECES)]).log()
    members = functional.one_hot(classes.unique(return_inverse=True)[1]).float()
    count, class_count = members.shape
    if class_count < 2:
        return first.exp()
    targets = (members - members.mean(0)) * members.sum(0) ** -0.25
    distances = torch.stack([_distances(pieces[:, span]) for span in SPANS])

    log_weights, log_noise = first.clone().requires_grad_(), torch.tensor(_LOG_NOISE, requires_grad=True)
    optimizer = torch.optim.Adam([log_weights, log_noise], 0.25, betas=(0.7, 0.9))
    for _ in range(_WEIGHING_STEPS):
        kernel = (torch.tensordot(log_weights.exp(), distances, 1) / -2).exp() + log_noise.exp() * torch.eye(count)
        with torch.no_grad():  # the likelihood's gradient with respect to the kernel, in closed form
            inverse = torch.cholesky_inverse(torch.linalg.cholesky(kernel))
            solved = inverse @ targets
            gradient = (class_count - 1) / 2 * (inverse - solved @ solved.T * count / (solved * targets).sum())
        prior = _WEIGHT_PRIOR * (log_weights - first).square().sum() + (log_noise - _LOG_NOISE).square()
        optimizer.zero_grad()
        ((gradient * kernel).sum() + prior / 2).backward()
        optimizer.step()
    return log_weights.detach().exp()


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
