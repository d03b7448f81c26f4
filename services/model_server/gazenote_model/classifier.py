"""A trained model: from a crop's point in the study's space to the probability of each AOI."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from gazenote_model import runs
from gazenote_model.calibration import Calibration
from gazenote_model.frnet import Head
from gazenote_model.space import Points

BACKGROUND = 0  # the class
_IMPOSSIBLE = -100.0
# A class weighs its count to this power: at 1 rare AOIs drown, at 0 they are suggested too often.
_PRIOR_POWER = 0.25
# Until the background has an example, anything may belong to it.
_UNSEEN_BACKGROUND_SHARE = 0.25
# As in Laplace's rule of succession: a handful of visits cannot make the model sure.
_DOUBTING_VISITS = 3
_BATCH_SIZE = 1024


@dataclass(frozen=True)
class Classifier:
    head: Head
    pools: Tensor  # [class, d, d]
    pool_sizes: Tensor  # [class], with the guessed fixations
    visit_counts: Tensor  # [class]: runs of labels
    stay: Tensor  # the chance that the gaze stays on its AOI
    calibration: Calibration

    @torch.no_grad()
    def scores(self, points: Points) -> Tensor:
        """FRNet's logits [n, class] for each crop alone."""
        batches = map(Points, points.centres.split(_BATCH_SIZE), points.tokens.split(_BATCH_SIZE))
        logits = torch.cat([self.head.logits(self.head.feature_maps(batch), self.pools) for batch in batches])
        return (logits + _PRIOR_POWER * self.pool_sizes.log()).log_softmax(1).clamp(min=_IMPOSSIBLE)

    def hints(self, scores: Tensor, follows: Tensor, classes: Tensor) -> Tensor:
        """What its neighbours in time say of each row. `classes` is -1 where there is no label."""
        labels = functional.one_hot(classes.clamp(min=0), len(self.pools))
        chances = torch.where(classes[:, None] < 0, scores.exp(), labels)
        return runs.hints(chances, (self.pool_sizes + 1) / (self.pool_sizes + 1).sum(), self.stay * follows)

    def probabilities(self, scores: Tensor, hints: Tensor) -> Tensor:
        chances = self.calibration.probabilities(scores, hints)
        if not self.visit_counts[BACKGROUND]:
            chances *= 1 - _UNSEEN_BACKGROUND_SHARE
            chances[:, BACKGROUND] += _UNSEEN_BACKGROUND_SHARE
        doubt = _DOUBTING_VISITS / (_DOUBTING_VISITS + self.visit_counts.sum())
        return (1 - doubt) * chances + doubt / len(self.pools)
