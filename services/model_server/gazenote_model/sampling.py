"""Samples that are fair to rare AOIs."""

import torch
from torch import Generator, Tensor


def fair_sample(classes: Tensor, size: int, generator: Generator) -> Tensor:
    """Up to `size` rows at random, as evenly from the classes as their counts allow."""
    shuffled = torch.randperm(len(classes), generator=generator)
    return shuffled[rank_in_class(classes[shuffled]).argsort(stable=True)[:size]]


def fair_sample_of_labelled(classes: Tensor, size: int, generator: Generator) -> Tensor:
    """Leaves out the rows whose class is -1."""
    labelled = (classes >= 0).nonzero()[:, 0]
    return labelled[fair_sample(classes[labelled], size, generator)]


def with_few_labels(classes: Tensor, count: int, generator: Generator) -> Tensor:
    """In order, the rows whose class is -1 and a fair sample of up to `count` others."""
    return (classes < 0).index_fill(0, fair_sample_of_labelled(classes, count, generator), True).nonzero()[:, 0]


def rank_in_class(classes: Tensor) -> Tensor:
    """For each row, how many of its class come before it."""
    grouped, order = classes.sort(stable=True)
    counts = classes.bincount()
    ranks = torch.arange(len(classes)) - (counts.cumsum(0) - counts)[grouped]
    return torch.empty_like(ranks).scatter_(0, order, ranks)
