"""Compares a model's answers with the labels."""

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics

from gazenote.evaluation.answers import Answers
from gazenote.evaluation.results import Acceptance, AoiScores, CalibrationBin, Roc, Run, mean_of
from gazenote.evaluation.study import Indices, Mask

_CALIBRATION_BINS = 10
_CURVE_POINTS = 100


def score(aois: list[str], given: Indices, labels: Indices, answers: Answers) -> Run:
    """`given` are the labels that the model learned from, and `labels` those of the tested fixations."""
    is_right, is_green = answers.suggestions == labels, answers.is_green
    by_aoi = _score_aois(aois, given, labels, answers)
    bins = _calibration(answers.confidences, is_right)
    return Run(
        accuracy=is_right.mean(),
        macro_f1=np.mean([scores.f1 for scores in by_aoi if scores.f1 is not None]),
        macro_auc=mean_of(scores.roc.auc for scores in by_aoi if scores.roc),
        calibration_error=sum(bin_.count * abs(bin_.accuracy - bin_.confidence) for bin_ in bins) / len(labels),
        green_share=None if is_green is None else is_green.mean(),
        green_accuracy=is_right[is_green].mean() if is_green is not None and is_green.any() else None,
        training_s=answers.training_s,
        given_count=len(given),
        aois=by_aoi,
        confusion=metrics.confusion_matrix(labels, answers.suggestions, labels=range(len(aois))).tolist(),
        calibration=bins,
        acceptance=_acceptance(answers.confidences, is_right),
    )


def _score_aois(aois: list[str], given: Indices, labels: Indices, answers: Answers) -> list[AoiScores]:
    columns = metrics.precision_recall_fscore_support(
        labels, answers.suggestions, labels=range(len(aois)), zero_division=np.nan
    )
    return [
        AoiScores(
            aoi=aois[aoi],
            given_count=np.sum(given == aoi),
            tested_count=count,
            precision=None if np.isnan(precision) else precision,
            recall=recall if count else None,
            f1=f1 if count else None,
            roc=_roc(labels == aoi, answers.probabilities[:, aoi]) if 0 < count < len(labels) else None,
        )
        for aoi, (precision, recall, f1, count) in enumerate(zip(*columns, strict=True))
    ]


def _roc(is_aoi: Mask, probabilities: NDArray[np.float32]) -> Roc:
    false_rates, true_rates, _ = metrics.roc_curve(is_aoi, probabilities)
    kept = _thinned(false_rates + true_rates)
    return Roc(
        auc=metrics.auc(false_rates, true_rates),
        false_positive_rates=false_rates[kept].round(4).tolist(),
        true_positive_rates=true_rates[kept].round(4).tolist(),
    )


def _calibration(confidences: NDArray[np.float32], is_right: Mask) -> list[CalibrationBin]:
    """scikit-learn's calibration curve does not give the counts that the error is weighted by."""
    bins = np.minimum((confidences * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return [
        CalibrationBin(count=inside.sum(), confidence=confidences[inside].mean(), accuracy=is_right[inside].mean())
        for inside in bins == np.unique(bins)[:, None]
    ]


def _acceptance(confidences: NDArray[np.float32], is_right: Mask) -> list[Acceptance]:
    """Equal confidences are accepted together, since no threshold parts them."""
    negated, groups, sizes = np.unique(-confidences, return_inverse=True, return_counts=True)
    accepted, right = sizes.cumsum(), np.bincount(groups, is_right).cumsum()
    return [
        Acceptance(confidence_from=-negated[i], share=accepted[i] / len(is_right), accuracy=right[i] / accepted[i])
        for i in _thinned(accepted)
    ]


def _thinned(ascending: NDArray[np.int64 | np.float64]) -> Indices:
    """Indices of evenly spread points of a curve, with both ends, and with both sides of every jump."""
    after = ascending.searchsorted(np.linspace(ascending[0], ascending[-1], _CURVE_POINTS))
    return np.union1d(after, np.maximum(after - 1, 0))
