"""The arithmetic of a check. docs/review.md gives the reasons."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import beta, binom

from gazenote.schemas import MAX_SAMPLE_SIZE

ERROR_BUDGET = 0.05
SLIP_RATE = 0.04

_WANTED_CHANCE = 0.85
_FEWEST_DECOYS = 3


def risk_of(attempt: int) -> float:
    """The attempt's share of the error budget: a half, a sixth, a twelfth... They add up to all of it."""
    return ERROR_BUDGET / (attempt * (attempt + 1))


def lower_bound(right_count: int, sample_size: int, set_count: int, risk: float) -> float:
    """Clopper and Pearson's, one-sided. A sample that is the whole set leaves nothing to infer."""
    if sample_size == set_count:
        return right_count / sample_size
    return float(beta.ppf(risk, right_count, sample_size - right_count + 1)) if right_count else 0.0


def upper_bound(right_count: int, sample_size: int, set_count: int, risk: float) -> float:
    return 1 - lower_bound(sample_size - right_count, sample_size, set_count, risk)


def allowed_errors(sample_size: int, set_count: int, target: float, risk: float) -> int:
    """The most errors with which the bound reaches the target, or -1."""
    if sample_size == set_count:
        return int(np.sum(np.arange(sample_size + 1) / sample_size >= target)) - 1
    return int(_allowed(sample_size, target, risk))


def pass_chance(sample_size: int, allowed: int, accuracy: float) -> float:
    return float(binom.cdf(allowed, sample_size, _settled_error_rate(accuracy)))


def sample_size_for(accuracy: float, set_count: int, target: float, risk: float) -> int:
    """The smallest with which a set of that accuracy usually passes."""
    sizes = np.arange(1, MAX_SAMPLE_SIZE + 1)
    chances = binom.cdf(_allowed(sizes, target, risk), sizes, _settled_error_rate(accuracy))
    return min(set_count, int(sizes[np.argmax(np.minimum(chances, _WANTED_CHANCE))]))


def second_look(agrees: NDArray[np.bool_], random: np.random.Generator) -> NDArray[np.int64]:
    """The sample's disagreements and as many of its agreements, shuffled."""
    disagreements = np.flatnonzero(~agrees)
    decoy_count = max(_FEWEST_DECOYS, len(disagreements)) if len(disagreements) else 0
    decoys = random.permutation(np.flatnonzero(agrees))[:decoy_count]
    return random.permutation(np.concatenate([disagreements, decoys]))


def _allowed(sample_size: int | NDArray[np.int64], target: float, risk: float) -> Any:
    return binom.ppf(risk, sample_size, 1 - target) - 1


def _settled_error_rate(accuracy: float) -> float:
    """A slip at the second look hides an error, or makes one of a first slip or of a decoy."""
    right_and_asked_again = min(accuracy, accuracy * 2 * SLIP_RATE + 1 - accuracy)
    return (1 - accuracy) * (1 - SLIP_RATE) + right_and_asked_again * SLIP_RATE
