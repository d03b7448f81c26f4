"""The two kinds of training. Both draw from a generator of their own, so other threads cannot disturb them."""

from copy import deepcopy
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazenote_model.classifier import BATCH_SIZE, Classifier
from gazenote_model.encoder import TOKEN_DIM
from gazenote_model.frnet import Features, Head, Pools, auxiliary_loss, pool


@dataclass(frozen=True)
class Examples:
    features: Features
    classes: Tensor  # indices into `aois`, each of which occurs
    aois: list[str]
    background_aoi: str


def full_fit(examples: Examples) -> Classifier:
    generator = torch.Generator().manual_seed(0)
    head = Head()
    tokens = examples.features.tokens[:2000].float().flatten(0, 1)
    head.mean = tokens.mean(0)
    head.scale = (tokens - head.mean).std().clamp(min=1e-3)
    for weight in (head.from_token, head.from_gaze_token, head.from_position):
        nn.init.normal_(weight, std=TOKEN_DIM**-0.5, generator=generator)
    return _fit(head, torch.zeros(len(examples.aois)), examples, 60, generator)


def quick_update(examples: Examples, base: Classifier) -> Classifier:
    known_bias = dict(zip(base.taught_aois, base.bias.tolist(), strict=True))
    bias = torch.tensor([known_bias.get(aoi, 0.0) for aoi in examples.aois])
    return _fit(deepcopy(base.head), bias, examples, 6, torch.Generator().manual_seed(len(examples.classes)))


def fair_sample(classes: Tensor, size: int, generator: torch.Generator) -> Tensor:
    """Up to `size` rows at random, as evenly from the classes as their counts allow, class by class in turn."""
    shuffled = torch.randperm(len(classes), generator=generator)
    grouped = shuffled[classes[shuffled].argsort(stable=True)]
    counts = classes.bincount()
    turn = torch.arange(len(classes)) - (counts.cumsum(0) - counts)[classes[grouped]]
    return grouped[turn.argsort(stable=True)[:size]]


def _fit(head: Head, bias: Tensor, examples: Examples, steps: int, generator: torch.Generator) -> Classifier:
    bias.requires_grad_()
    count = len(examples.aois)
    optimizer = torch.optim.AdamW([*head.parameters(), bias], lr=3e-3)
    for _ in range(steps):
        rows = fair_sample(examples.classes, 512, generator)
        maps, classes = head.feature_maps(examples.features.take(rows)), examples.classes[rows]
        support = torch.rand(len(rows), generator=generator) < 0.5
        support[:count] = True
        if support.all():
            continue
        pools = pool(maps[support], classes[support], count)
        loss = functional.cross_entropy(head.logits(maps[~support], pools) + bias, classes[~support])
        optimizer.zero_grad()
        (loss + 0.03 * auxiliary_loss(pools)).backward()
        optimizer.step()
    return Classifier(head, _pool_all(head, examples), bias.detach(), examples.aois, examples.background_aoi)


@torch.no_grad()
def _pool_all(head: Head, examples: Examples) -> Pools:
    grams = sum(
        pool(head.feature_maps(examples.features.take(rows)), examples.classes[rows], len(examples.aois)).grams
        for rows in torch.arange(len(examples.classes)).split(BATCH_SIZE)
    )
    return Pools(torch.as_tensor(grams), examples.classes.bincount().float())
