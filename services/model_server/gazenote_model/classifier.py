"""A trained model: the head, and what it knows of each AOI."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from gazenote_model.frnet import Features, Head, Pools

BATCH_SIZE = 256  # keeps a batch's Gram matrices in the CPU's cache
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
        taught = (self.head.logits(self.head.feature_maps(features), self.pools) + self.bias).softmax(1)
        if self.background_aoi in self.taught_aois:
            return taught
        # As one more score, the threshold wins just where the paper's rule says so, and tempers every confidence.
        return functional.pad(taught, (0, 1), value=_BACKGROUND_THRESHOLD) / (1 + _BACKGROUND_THRESHOLD)
