"""The paper's recipe: a CNN, fine-tuned as FRNet. Shapes: n crops, r tokens a crop, d channels."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazenote.evaluation.networks import RESNET_18, Backbone, fine_tune, seeded
from gazenote.evaluation.study import BACKGROUND_INDEX, Progress

EPOCHS = 30
INPUT_PX = 84
BACKGROUND_THRESHOLD = 0.4

_AUXILIARY_WEIGHT = 0.03
_WAYS = 10
_SHOTS = 5  # and as many queries
_BACKBONE_RATE = 3e-4
_SCALAR_RATE = 1e-2
_BATCH_SIZE = 64


class PaperFrnet(nn.Module):
    def __init__(self, aoi_count: int) -> None:
        super().__init__()
        self._aoi_count = aoi_count
        self.backbone = Backbone(RESNET_18, INPUT_PX)
        self.scalars = nn.Parameter(torch.tensor([0.0, 0.0, 2.5], device=self.backbone.device))  # α, β and log γ

    def episode_loss(self, images: Tensor, members: list[Tensor]) -> Tensor:
        """`members` are each class's rows of `images`. A lone example is its own query."""
        ways = torch.randperm(len(members))[:_WAYS].tolist()
        drawn = [members[way][torch.randperm(len(members[way]))[: 2 * _SHOTS]] for way in ways]
        drawn = [rows.repeat(2) if len(rows) == 1 else rows for rows in drawn]
        maps = self._tokens(images[torch.cat(drawn)]).split([len(rows) for rows in drawn])
        supports, queries = zip(*(of_class.chunk(2) for of_class in maps), strict=True)
        pools = [support.flatten(0, 1) for support in supports]

        # With few tokens in a pool, Q·Sᵀ·(S·Sᵀ + λI)⁻¹·S is the cheaper form of Q·H.
        query = torch.cat(queries)
        rebuilt = [query @ s.T @ torch.linalg.solve(self._ridged(s @ s.T, len(s)), s) for s in pools]
        logits = torch.stack([self._logit(query, one) for one in rebuilt], dim=1)
        targets = torch.cat([torch.full([len(of_class)], way) for way, of_class in enumerate(queries)])

        tokens = torch.cat(pools)
        way_of = torch.cat([torch.full([len(pool)], way) for way, pool in enumerate(pools)])
        overlaps = (tokens @ tokens.T)[way_of[:, None] != way_of].square()
        auxiliary = overlaps.mean() * len(ways) * (len(ways) - 1) / 2
        return functional.cross_entropy(logits, targets.to(logits.device)) + _AUXILIARY_WEIGHT * auxiliary

    @torch.no_grad()
    def learn_pools(self, images: Tensor, aois: Tensor, members: list[Tensor]) -> None:
        """Every example goes into its class's pool."""
        self.eval()
        self._hats = {}
        for aoi, rows in zip(aois.tolist(), members, strict=True):
            pool = torch.cat([self._tokens(images[batch]) for batch in rows.split(_BATCH_SIZE)]).flatten(0, 1)
            gram = pool.T @ pool
            self._hats[aoi] = torch.linalg.solve(self._ridged(gram, len(pool)), gram)

    @torch.no_grad()
    def classify(self, crops: Sequence[bytes]) -> tuple[Tensor, Tensor]:
        """Suggestions [n] and probabilities [n, AOI]."""
        query = self._tokens(self.backbone.decode(crops))
        logits = torch.stack([self._logit(query, query @ hat) for hat in self._hats.values()], dim=1)
        probabilities = torch.zeros(len(crops), self._aoi_count)
        probabilities[:, list(self._hats)] = logits.softmax(1).cpu()
        top = probabilities.max(1)
        if BACKGROUND_INDEX not in self._hats:
            probabilities[:, BACKGROUND_INDEX] = 1 - top.values  # the score that the threshold acts on
        return top.indices.where(top.values >= BACKGROUND_THRESHOLD, BACKGROUND_INDEX), probabilities

    def _tokens(self, images: Tensor) -> Tensor:
        """Of unit length, [n, r, d]."""
        return functional.normalize(self.backbone(images).flatten(2).mT, dim=-1)

    def _ridged(self, gram: Tensor, token_count: int) -> Tensor:
        ridge = token_count / self.backbone.channel_count * self.scalars[0].exp() + 1e-6
        return gram + ridge * torch.eye(len(gram), device=gram.device)

    def _logit(self, query: Tensor, rebuilt: Tensor) -> Tensor:
        _, rho, gamma = self.scalars.exp()
        logit: Tensor = -gamma * (rho * rebuilt - query).square().sum(2).mean(1)
        return logit


def retrain(
    crops: Sequence[bytes],
    labels: Sequence[int],
    aoi_count: int,
    *,
    epochs: int = EPOCHS,
    seed: int = 0,
    progress: Progress = lambda _: None,
) -> PaperFrnet:
    """One retraining on JPEG crops. A label is an AOI's index, and 0 is the background.

    An epoch's episodes hold about as many crops as there are labels of AOIs other than the background.
    """
    targets = torch.tensor(labels)
    aois = targets.unique()
    members = [(targets == aoi).nonzero()[:, 0] for aoi in aois]
    episode_size = sum(min(len(rows), 2 * _SHOTS) for rows in members) * min(1, _WAYS / len(members))
    episode_count = max(1, round(int((targets != BACKGROUND_INDEX).sum()) / episode_size))
    with seeded(seed):
        model = PaperFrnet(aoi_count)
        images = model.backbone.decode(crops)
        groups = [(list(model.backbone.parameters()), _BACKBONE_RATE), ([model.scalars], _SCALAR_RATE)]
        fine_tune(groups, lambda: model.episode_loss(images, members), epochs * episode_count, progress)
    model.learn_pools(images, aois, members)
    return model
