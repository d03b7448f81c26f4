"""An ImageNet network fine-tuned as an ordinary classifier."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazenote.evaluation.networks import Backbone, fine_tune, seeded
from gazenote.evaluation.study import Progress

EPOCHS = 10
INPUT_PX = 128

_BATCH_SIZE = 16
_BACKBONE_RATE = 3e-4
_HEAD_RATE = 3e-3


class PlainClassifier(nn.Module):
    def __init__(self, network: str, counts: Tensor) -> None:
        """`counts` are the examples of each AOI. One without any is never suggested."""
        super().__init__()
        self.backbone = Backbone(network, INPUT_PX)
        self.head = nn.Linear(self.backbone.channel_count, len(counts)).to(self.backbone.device)
        self._is_untaught = (counts == 0).to(self.backbone.device)

    def forward(self, images: Tensor) -> Tensor:
        logits: Tensor = self.head(self.backbone(images).mean((2, 3)))
        return logits.masked_fill(self._is_untaught, -torch.inf)

    @torch.no_grad()
    def classify(self, crops: Sequence[bytes]) -> tuple[Tensor, Tensor]:
        """Suggestions [n] and probabilities [n, AOI]."""
        probabilities = self(self.backbone.decode(crops)).softmax(1).cpu()
        return probabilities.argmax(1), probabilities


def train_classifier(
    network: str,
    crops: Sequence[bytes],
    labels: Sequence[int],
    aoi_count: int,
    *,
    epochs: int = EPOCHS,
    seed: int,
    progress: Progress,
) -> PlainClassifier:
    targets = torch.tensor(labels)
    counts = targets.bincount(minlength=aoi_count)
    with seeded(seed):
        model = PlainClassifier(network, counts)
        images = model.backbone.decode(crops)
        # Rare AOIs are drawn more often, or the background would drown them.
        draws = torch.multinomial(counts[targets] ** -0.5, epochs * len(targets), replacement=True)
        batches = list(draws.split(_BATCH_SIZE))

        def next_loss() -> Tensor:
            rows = batches.pop()
            return functional.cross_entropy(model(images[rows]), targets[rows].to(model.backbone.device))

        groups = [(model.backbone.parameters(), _BACKBONE_RATE), (model.head.parameters(), _HEAD_RATE)]
        fine_tune(groups, next_loss, len(batches), progress)
    return model.eval()
