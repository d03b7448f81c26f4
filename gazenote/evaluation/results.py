"""The shape of evaluation.json. A figure that is not defined, such as the recall of an AOI never tested, is null."""

from collections.abc import Iterable
from statistics import fmean, stdev
from typing import Self

from pydantic import BaseModel

from gazenote.evaluation.plan import Model, Part


class Roc(BaseModel):
    """One AOI against the rest."""

    auc: float
    false_positive_rates: list[float]
    true_positive_rates: list[float]


class AoiScores(BaseModel):
    aoi: str
    given_count: int
    tested_count: int
    precision: float | None
    recall: float | None
    f1: float | None
    roc: Roc | None


class CalibrationBin(BaseModel):
    count: int
    confidence: float
    accuracy: float


class Acceptance(BaseModel):
    """If the suggestions from some confidence on were accepted unseen."""

    confidence_from: float
    share: float
    accuracy: float


class Figures(BaseModel):
    accuracy: float
    macro_f1: float
    macro_auc: float | None
    calibration_error: float
    green_share: float | None
    green_accuracy: float | None
    training_s: float


class Run(Figures):
    given_count: int
    aois: list[AoiScores]
    confusion: list[list[int]]  # [label, suggestion]
    calibration: list[CalibrationBin]  # without the empty ones
    acceptance: list[Acceptance]


class Result(BaseModel):
    """One model in one setting. The base setting has a run for each draw."""

    mean: Figures
    standard_deviation: dict[str, float]  # empty for a single run
    runs: list[Run]

    @classmethod
    def of(cls, runs: list[Run]) -> Self:
        columns = {name: _defined(getattr(run, name) for run in runs) for name in Figures.model_fields}
        return cls(
            mean=Figures.model_validate({name: mean_of(values) for name, values in columns.items()}),
            standard_deviation={name: stdev(values) for name, values in columns.items() if len(values) > 1},
            runs=runs,
        )


class EffortPoint(BaseModel):
    label_count: int
    share: float
    accuracy: float  # of the whole study, with the given labels counted as right


class Effort(BaseModel):
    target_accuracy: float
    reached: EffortPoint  # the first point at or over the target
    points: list[EffortPoint]


class RecordingFacts(BaseModel):
    name: str
    fingerprint: str
    fixation_count: int
    training_count: int
    tested_count: int
    warnings: list[str]


class StudyFacts(BaseModel):
    name: str
    aois: list[str]
    merges: dict[str, str]
    recordings: list[RecordingFacts]
    is_split_by_time: bool
    unlabelled_count: int
    uncodable_count: int
    frameless_count: int  # of those with an AOI


class Unfinished(BaseModel):
    model: Model
    part: Part
    error: str | None = None  # null: the evaluation was stopped before it got there


class Evaluation(BaseModel):
    gazenote_version: str
    machine: str
    seed: int
    baseline_epochs: int | None
    study: StudyFacts
    settings: dict[Part, dict[Model, Result]] = {}
    effort: dict[Part, Effort] = {}
    unfinished: list[Unfinished]


def mean_of(values: Iterable[float | None]) -> float | None:
    defined = _defined(values)
    return fmean(defined) if defined else None


def _defined(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]
