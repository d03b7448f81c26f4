import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazenote.evaluation.answers import Answers
from gazenote.evaluation.results import Result
from gazenote.evaluation.scoring import score

AOIS = ["background", "cup", "never given", "never tested"]


def scored(labels, probabilities, is_green=None):
    probabilities = np.array(probabilities, np.float32)
    answers = Answers(probabilities.argmax(1), probabilities, 1.0, is_green)
    return score(AOIS, np.array([0, 0, 1, 3]), np.array(labels), answers)


def test_figures_match_a_worked_example():
    probabilities = [[0.95, 0.05, 0, 0], [0.25, 0.75, 0, 0], [0.05, 0.95, 0, 0], [0.45, 0, 0, 0.55]]
    run = scored([0, 0, 1, 2], probabilities, is_green=np.array([True, True, True, False]))
    assert run.confusion == [[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0]]
    assert [(aoi.given_count, aoi.precision, aoi.recall, aoi.f1) for aoi in run.aois] == [
        (2, 1, 0.5, 2 / 3),
        (1, 0.5, 1, 2 / 3),
        (0, None, 0, 0),
        (1, 0, None, None),
    ]
    assert [aoi.roc and aoi.roc.auc for aoi in run.aois] == [0.75, 1, 0.5, None]
    assert (run.accuracy, run.macro_f1) == pytest.approx((0.5, 4 / 9))
    assert run.calibration_error == pytest.approx((2 * 0.05 + 0.75 + 0.55) / 4)
    assert (run.green_share, run.green_accuracy) == (0.75, 2 / 3)
    assert [(point.share, point.accuracy) for point in run.acceptance] == [(0.5, 1), (0.75, 2 / 3), (1, 0.5)]


def test_draws_are_averaged_over_those_that_define_a_figure():
    right = scored([0], [[1, 0, 0, 0]], is_green=np.array([True]))
    wrong = scored([1], [[1, 0, 0, 0]], is_green=np.array([False]))
    result = Result.of([right, wrong])
    assert (result.mean.accuracy, result.mean.green_accuracy, result.mean.macro_auc) == (0.5, 1, None)
    assert result.standard_deviation["accuracy"] == pytest.approx(0.5**0.5)


@settings(max_examples=25)
@given(count=st.integers(1, 2000), decimals=st.integers(0, 6), seed=st.integers(0, 100))
def test_thinned_curves_agree_with_the_figures(count, decimals, seed):
    random = np.random.default_rng(seed)
    run = scored(random.integers(3, size=count), random.dirichlet([0.5] * 4, count).round(decimals))
    assert sum(bin_.count for bin_ in run.calibration) == np.sum(run.confusion) == count
    assert (run.acceptance[-1].share, run.acceptance[-1].accuracy) == pytest.approx((1, run.accuracy))
    for roc in filter(None, (aoi.roc for aoi in run.aois)):
        assert len(roc.true_positive_rates) <= 200
        assert np.trapezoid(roc.true_positive_rates, roc.false_positive_rates) == pytest.approx(roc.auc, abs=0.01)
