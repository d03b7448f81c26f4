"""A trained model: the head, and what it knows of each AOI."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from gazenote_model.frnet import Features, Head, Pools

_BACKGROUND_THRESHOLD = 0.4


@dataclass(frozen=True)
class Classifier:
    head: Head
    pools: Pools
    bias: Tensor
    taught_aois: list[str]  # those with examples, in the order of `pools` and `bias`
    background_aoi: str

    @property
    def aois(self) -> list[str]:
        """All that it can suggest."""
        return list(dict.fromkeys([*self.taught_aois, self.background_aoi]))

    @torch.no_grad()
    def probabilities(self, features: Features) -> Tensor:
        """[crop, AOI], in the order of `aois`."""
        shares = (self.head.logits(self.head.feature_maps(features), self.pools) + self.bias).softmax(1)
        if self.background_aoi not in self.taught_aois:
            # As one more score, the threshold wins just where the paper's rule says so, and tempers every confidence.
            shares = functional.pad(shares, (0, 1), value=_BACKGROUND_THRESHOLD) / (1 + _BACKGROUND_THRESHOLD)
        # Laplace's rule of succession: a handful of examples cannot make the model sure.
        example_count = self.pools.counts.sum()
        return (example_count * shares + 1) / (example_count + shares.shape[1])
