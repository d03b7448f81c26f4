"""The two kinds of training. Both draw from a generator of their own, so other threads cannot disturb them."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import torch
from torch import Generator, Tensor
from torch.nn import functional

from gazenote_model.classifier import Classifier
from gazenote_model.encoder import MAP_TOKENS, TOKEN_DIM
from gazenote_model.frnet import MAP_DIM, Features, Head, Pools, auxiliary_loss, pool


@dataclass(frozen=True)
class Examples:
    features: Features
    classes: Tensor  # indices into `aois`, each of which occurs
    aois: list[str]
    background_aoi: str


@dataclass(frozen=True)
class _Schedule:
    steps: int
    episode_size: int
    learning_rate: float  # the projection's; α, β, γ and the biases learn ten times as fast


_FULL_FIT = _Schedule(steps=120, episode_size=384, learning_rate=3e-3)
_QUICK_UPDATE = _Schedule(steps=10, episode_size=256, learning_rate=1e-3)
_DROPOUT = 0.4
_LABEL_SMOOTHING = 0.05
_AUXILIARY_WEIGHT = 0.03
# A class weighs its count to this power: at 1 rare AOIs drown, at 0 they are suggested too often.
_PRIOR_POWER = 0.25
_PCA_EXAMPLES = 1024
_POOLING_BATCH_SIZE = 256


def full_fit(examples: Examples) -> Classifier:
    generator = Generator().manual_seed(0)
    sample = torch.randperm(len(examples.classes), generator=generator)[:_PCA_EXAMPLES]
    head = _first_head(examples.features.tokens[sample, :MAP_TOKENS].float().flatten(0, 1))
    return _fit(head, torch.zeros(len(examples.aois)), examples, _FULL_FIT, generator)


def quick_update(examples: Examples, base: Classifier) -> Classifier:
    known_bias = dict(zip(base.taught_aois, base.bias.tolist(), strict=True))
    bias = torch.tensor([known_bias.get(aoi, 0.0) for aoi in examples.aois])
    # A seed that moves with the labels keeps a run of updates from replaying the same episodes.
    generator = Generator().manual_seed(len(examples.classes))
    return _fit(deepcopy(base.head), bias, examples, _QUICK_UPDATE, generator)


def fair_sample(classes: Tensor, size: int, generator: Generator) -> Tensor:
    """Up to `size` rows at random, as evenly from the classes as their counts allow."""
    shuffled = torch.randperm(len(classes), generator=generator)
    return shuffled[_rank_in_class(classes[shuffled]).argsort(stable=True)[:size]]


def _rank_in_class(classes: Tensor) -> Tensor:
    """For each row, how many of its class come before it."""
    grouped, order = classes.sort(stable=True)
    counts = classes.bincount()
    ranks = torch.arange(len(classes)) - (counts.cumsum(0) - counts)[grouped]
    return torch.empty_like(ranks).scatter_(0, order, ranks)


@torch.no_grad()
def _first_head(tokens: Tensor) -> Head:
    """Projects onto the tokens' principal components, half whitened, which is a fair model before any training."""
    head = Head()
    head.mean = tokens.mean(0)
    head.scale = (tokens - head.mean).std().clamp(min=1e-3)
    tokens = (tokens - head.mean) / head.scale
    variances, directions = (part[..., -MAP_DIM:] for part in torch.linalg.eigh(tokens.T @ tokens / len(tokens)))
    projection = directions * (variances + 0.5) ** -0.25
    head.from_token.copy_(projection / (tokens @ projection).std().clamp(min=0.1))
    return head


def _fit(head: Head, bias: Tensor, examples: Examples, schedule: _Schedule, generator: Generator) -> Classifier:
    projections = [parameter for parameter in head.parameters() if parameter.ndim]
    scalars = [head.alpha, head.beta, head.log_gamma, bias.requires_grad_()]
    groups: list[dict[str, Any]] = [{"params": projections}, {"params": scalars, "lr": 10 * schedule.learning_rate}]
    optimizer = torch.optim.Adam(groups, schedule.learning_rate, betas=(0.9, 0.99), fused=True)
    decay = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1, 2 * (1 - step / schedule.steps)))
    for _ in range(schedule.steps):
        optimizer.zero_grad()
        _episode_loss(head, bias, examples, schedule.episode_size, generator).backward()
        optimizer.step()
        decay.step()
    return Classifier(head, _pool_all(head, examples), bias.detach(), examples.aois, examples.background_aoi)


def _episode_loss(head: Head, bias: Tensor, examples: Examples, size: int, generator: Generator) -> Tensor:
    """Half of each class's sample is the support, from which the other half is classified."""
    counts = examples.classes.bincount()
    rows = fair_sample(examples.classes, max(size, 2 * len(counts)), generator)
    # A class's only example plays both parts, under different dropout.
    rows = torch.cat([rows, rows[counts[examples.classes[rows]] == 1]])
    classes = examples.classes[rows]
    is_query = _rank_in_class(classes) % 2 == 1

    dropout = (torch.rand(len(rows), 1, TOKEN_DIM, generator=generator) > _DROPOUT) / (1 - _DROPOUT)
    maps = head.feature_maps(examples.features.take(rows), dropout)
    pools = pool(maps[~is_query], classes[~is_query], len(counts))
    logits = head.logits(maps[is_query], pools) + bias
    weights = counts**_PRIOR_POWER / classes.bincount()
    error = functional.cross_entropy(logits, classes[is_query], weights, label_smoothing=_LABEL_SMOOTHING)
    return error + _AUXILIARY_WEIGHT * auxiliary_loss(pools)


@torch.no_grad()
def _pool_all(head: Head, examples: Examples) -> Pools:
    class_count = len(examples.aois)
    grams = torch.zeros(class_count, MAP_DIM, MAP_DIM)
    for start in range(0, len(examples.classes), _POOLING_BATCH_SIZE):
        rows = slice(start, start + _POOLING_BATCH_SIZE)
        grams += pool(head.feature_maps(examples.features.take(rows)), examples.classes[rows], class_count).grams
    return Pools(grams, examples.classes.bincount().float())
