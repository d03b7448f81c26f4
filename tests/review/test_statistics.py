"""The check's arithmetic, on simulated sets whose true accuracy is known."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from gazenote_api.checks import statistics

TARGET = 0.95
RUN_COUNT = 4000
ATTEMPT_COUNT = 6
# Three standard errors above 5 %.
ALLOWED_SHARE = 0.05 + 3 * (0.05 * 0.95 / RUN_COUNT) ** 0.5


@cache
def planned(set_count, risk, accuracy):
    size = statistics.sample_size_for(accuracy, set_count, TARGET, risk)
    return size, statistics.allowed_errors(size, set_count, TARGET, risk)


def passes(is_right, risk, slip_rate, random, planned_accuracy=0.99):
    """A slip at the first look names the set's wrong AOI once in seven. At the second, it takes the other choice."""
    size, allowed = planned(len(is_right), risk, planned_accuracy)
    sample = is_right[random.choice(len(is_right), size, replace=False)]
    slips = random.random(size) < slip_rate
    agrees = np.where(sample, ~slips, slips & (random.random(size) < 1 / 7))
    again = statistics.second_look(agrees, random)
    agrees[again] = sample[again] ^ (random.random(len(again)) < slip_rate)
    return np.sum(~agrees) <= allowed


def accepted_share(set_count, error_count, slip_rate, risks, **plan):
    random, is_right = np.random.default_rng(0), np.arange(set_count) >= error_count
    runs = (any(passes(is_right, risk, slip_rate, random, **plan) for risk in risks) for _ in range(RUN_COUNT))
    return sum(runs) / RUN_COUNT


@pytest.mark.parametrize(
    ("set_count", "slip_rate", "planned_accuracy"), [(30_000, 0, 0.985), (30_000, 0.04, 0.993), (1000, 0.04, 0.99)]
)
def test_a_set_just_under_the_target_is_seldom_accepted_however_often_it_is_tried(
    set_count, slip_rate, planned_accuracy
):
    risks = [statistics.risk_of(attempt) for attempt in range(1, ATTEMPT_COUNT + 1)]
    share = accepted_share(set_count, set_count // 20 + 1, slip_rate, risks, planned_accuracy=planned_accuracy)
    print(f"wrongly accepted: {share:.2%}")
    assert share <= ALLOWED_SHARE


def test_without_a_shared_budget_it_would_be_accepted_far_too_often():
    share = accepted_share(30_000, 1501, 0.04, [0.05] * ATTEMPT_COUNT)
    print(f"wrongly accepted: {share:.2%}")
    assert share > 2 * ALLOWED_SHARE


@pytest.mark.parametrize("planned_accuracy", [0.985, 0.993])
def test_a_set_that_is_99_percent_right_usually_passes_and_as_often_as_shown(planned_accuracy):
    risk = statistics.risk_of(1)
    share = accepted_share(30_000, 300, 0.04, [risk], planned_accuracy=planned_accuracy)
    print(f"passed: {share:.2%} with a sample of {planned(30_000, risk, planned_accuracy)[0]}")
    assert share > 0.75
    assert share == pytest.approx(statistics.pass_chance(*planned(30_000, risk, planned_accuracy), 0.99), abs=0.03)


def test_all_attempts_together_stay_within_the_budget():
    assert 0.0499 < sum(map(statistics.risk_of, range(1, 10_000))) < 0.05


def test_the_bound_is_the_published_one():
    assert statistics.lower_bound(59, 59, 10_000, 0.05) == pytest.approx(0.05 ** (1 / 59))
    exact = binomtest(196, 200, alternative="greater").proportion_ci(0.975, "exact").low
    assert statistics.lower_bound(196, 200, 10_000, 0.025) == pytest.approx(exact)


@given(st.integers(1, 600), st.integers(0, 3), st.sampled_from([0.8, 0.9, 0.95, 0.99]), st.integers(1, 20))
def test_the_allowed_errors_are_the_most_whose_bound_reaches_the_target(size, unsampled, target, attempt):
    risk, set_count = statistics.risk_of(attempt), size + unsampled
    allowed = statistics.allowed_errors(size, set_count, target, risk)
    assert allowed < 0 or statistics.lower_bound(size - allowed, size, set_count, risk) >= target
    assert statistics.lower_bound(size - allowed - 1, size, set_count, risk) < target
