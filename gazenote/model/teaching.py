"""Which fixations teach a model most: uncertain ones, of many kinds, and enough of each AOI and participant."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Two fixations in a row with this likeness and one suggestion are one look.
_SAME_LOOK_FROM = 166

# All on the scale of the margin between the two likeliest AOIs, which is from 0 to 1.
_SAME_LOOK_COST = 0.3
_SAME_DOUBT_COST = 0.05
_RARE_AOI_WORTH = 0.6
_RARE_UNDER = 4
_UNSEEN_PARTICIPANT_WORTH = 1.0
_WORTH_NAMING = 0.25
# Only a fixation drawn at random finds what the model is sure of and wrong about, such as an AOI that has no label.
_SPOT_CHECK_EVERY, _EARLY_SPOT_CHECK_EVERY = 20, 5
_EARLY_ANSWERS = 60


@dataclass(frozen=True)
class Candidates:
    """A study's fixations, by recording and time. An AOI is a number from 1, and 0 is none."""

    suggested: Ints  # [fixation, 2]
    confidences: NDArray[np.float64]  # [fixation, 2]
    likeness: NDArray[np.uint8]  # to the fixation before
    participants: Ints  # from 0
    labels: Ints  # those that the model learns from
    answer_count: int  # of the labels, those not given in bulk

    def looks(self) -> Ints:
        """Numbers the runs of fixations that show the same thing."""
        same_aoi = self.suggested[:, 0] == np.roll(self.suggested[:, 0], 1)
        return np.cumsum(~(same_aoi & (self.likeness >= _SAME_LOOK_FROM)))


class Choice(NamedTuple):
    rows: Ints
    is_spot_check: Mask
    for_rare_aoi: Mask
    for_unseen_participant: Mask


def choose(study: Candidates, is_open: Mask, count: int, is_pending: Mask | None = None) -> Choice:
    """The best first. Pending fixations are being answered, so others like them are worth less.

    Fixations without a suggestion come after all others, shuffled, and from each participant in turn.
    """
    is_pending = np.zeros_like(is_open) if is_pending is None else is_pending
    rows = np.flatnonzero(is_open | is_pending)
    (first, second), (likeliest, runner_up) = study.suggested[rows].T, study.confidences[rows].T
    shuffled = 4 + np.random.default_rng(len(is_open)).random(len(is_open))[rows]
    cost = np.where(is_pending[rows], -np.inf, np.where(first > 0, likeliest - runner_up, shuffled))

    cost += _SAME_LOOK_COST * (_turns(study.looks()[rows], cost) > 0)
    doubts = np.minimum(first, second) * (study.suggested.max(initial=0) + 1) + np.maximum(first, second)
    cost += _SAME_DOUBT_COST * np.log1p(_turns(doubts, cost))

    is_labelled = study.labels > 0
    examples = _occurrences(first, study.labels[is_labelled]) + _turns(first, cost)
    for_aoi = _RARE_AOI_WORTH * (first > 0) / (1 + (examples / _RARE_UNDER) ** 2)
    participants = study.participants[rows]
    seen = _occurrences(participants, study.participants[is_labelled]) + _turns(participants, cost)
    for_participant = _UNSEEN_PARTICIPANT_WORTH / (1 + seen) ** 2

    order = (cost - for_aoi - for_participant).argsort(kind="stable")
    worthiest, drawn = (each[~is_pending[rows][each]] for each in (order, np.lexsort((shuffled, first == 0))))
    numbers = study.answer_count + is_pending.sum() + np.arange(1, 1 + min(count, len(worthiest)))
    is_spot_check = numbers % np.where(numbers <= _EARLY_ANSWERS, _EARLY_SPOT_CHECK_EVERY, _SPOT_CHECK_EVERY) == 0
    is_spot_check[np.count_nonzero(first[worthiest]) :] = False
    best = np.empty(len(is_spot_check), np.int64)
    best[is_spot_check] = drawn[: is_spot_check.sum()]
    best[~is_spot_check] = worthiest[~np.isin(worthiest, best[is_spot_check])][: np.sum(~is_spot_check)]
    return Choice(rows[best], is_spot_check, for_aoi[best] > _WORTH_NAMING, for_participant[best] > _WORTH_NAMING)


def _turns(groups: Ints, cost: NDArray[np.float64]) -> Ints:
    """For each row, how many of its group cost less."""
    order = np.lexsort((cost, groups))
    grouped, turns = groups[order], np.empty_like(order)
    turns[order] = np.arange(len(order)) - grouped.searchsorted(grouped)
    return turns


def _occurrences(values: Ints, among: Ints) -> Ints:
    among = np.sort(among)
    return among.searchsorted(values, "right") - among.searchsorted(values)
