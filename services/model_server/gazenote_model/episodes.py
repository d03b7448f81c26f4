"""Trains FRNet's head on episodes: half of each class's sample is the support, and the other half is classified."""

from typing import Any, NamedTuple

import torch
from torch import Generator, Tensor
from torch.nn import functional

from gazenote_model.frnet import Head, auxiliary_loss, pool
from gazenote_model.sampling import fair_sample, rank_in_class
from gazenote_model.space import Points


class Schedule(NamedTuple):
    steps: int
    learning_rate: float  # the projections'; α, β and γ learn faster


FROM_SCRATCH = Schedule(steps=50, learning_rate=1.2e-2)
ONWARD = Schedule(steps=6, learning_rate=5e-3)

_EPISODE_SIZE = 256
_NOISE = 0.03
_LABEL_SMOOTHING = 0.05
_AUXILIARY_WEIGHT = 0.03


def train(head: Head, points: Points, classes: Tensor, schedule: Schedule, generator: Generator) -> None:
    classes = classes.unique(return_inverse=True)[1]
    groups: list[dict[str, Any]] = [
        {"params": [head.from_token, head.from_centre, head.offset]},
        {"params": [head.alpha, head.beta, head.log_gamma], "lr": 2 * schedule.learning_rate},
    ]
    optimizer = torch.optim.Adam(groups, schedule.learning_rate, betas=(0.9, 0.99), fused=True)
    decay = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1, 2 * (1 - step / schedule.steps)))
    for _ in range(schedule.steps):
        optimizer.zero_grad()
        _loss(head, points, classes, generator).backward()
        optimizer.step()
        decay.step()


def _loss(head: Head, points: Points, all_classes: Tensor, generator: Generator) -> Tensor:
    counts = all_classes.bincount()
    rows = fair_sample(all_classes, max(_EPISODE_SIZE, 2 * len(counts)), generator)
    # A class's only example plays both parts, under different noise.
    rows = torch.cat([rows, rows[counts[all_classes[rows]] == 1]])
    classes = all_classes[rows]
    is_query = rank_in_class(classes) % 2 == 1

    centres, tokens = points.take(rows)
    centres = centres + _NOISE * torch.randn(centres.shape, generator=generator)
    tokens = tokens + _NOISE * torch.randn(tokens[:, :1].shape, generator=generator)
    maps = head.feature_maps(Points(centres, tokens))
    pools = pool(maps[~is_query], classes[~is_query], len(counts))
    logits = head.logits(maps[is_query], pools)
    weights = counts**0.25 / classes.bincount()
    error = functional.cross_entropy(logits, classes[is_query], weights, label_smoothing=_LABEL_SMOOTHING)
    return error + _AUXILIARY_WEIGHT * auxiliary_loss(pools)
