"""The model: its suggestions, its state and its report."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from gazenote.schemas.base import (
    Count,
    Input,
    Output,
)
from gazenote.schemas.recordings import NamedFixation

ModelState = Literal["needs_labels", "embedding", "training", "predicting", "waiting", "ready", "unavailable", "failed"]
Standing = Literal["no_examples", "untested", "weak", "good"]


class Suggestions(Output):
    """Columns by position, empty while there is no model. A fixation without a suggestion has null and 0."""

    model_version: int | None
    aoi_ids: list[int | None]
    confidences: list[float]
    alternative_aoi_ids: list[int | None] = Field(description="The runner-up, where the model is torn between the two.")
    alternative_confidences: list[float]
    reliable_aoi_ids: list[int] = Field(description="Only these AOIs can be green, whatever the thresholds.")


class ModelStatus(Output):
    state: ModelState
    message: str = Field(description="What the model is doing, in a sentence.")
    version: int | None
    example_count: int = Field(description="Labels and example images that the current version learned from.")
    new_label_count: int = Field(description="Label events since then.")


class FitRequest(Input):
    mark: Count | None = Field(None, description="From the first answer; it stands for the labels stored by then.")


class FitProgress(Output):
    mark: int
    done: bool = Field(description="All suggestions come from a full fit on the labels up to the mark.")
    model: ModelStatus


class LabelledExample(Output):
    """Something that the model learns from: either a labelled fixation or an example image."""

    fixation: NamedFixation | None
    example_id: UUID | None
    aoi_id: int


class Slip(LabelledExample):
    """A label that a model trained without it contradicts."""

    suggested_aoi_id: int
    confidence: float


class AoiReport(Output):
    aoi_id: int
    name: str
    example_count: int = Field(description="Its labels and example images now.")
    held_out_count: int = Field(description="Labels only: example images are not counted in the test.")
    precision: float | None = Field(description="Of the held-out labels taken for this AOI, the share that were it.")
    recall: float | None = Field(description="Of this AOI's held-out labels, the share that were recognised.")
    suggestion_count: int = Field(description="Among the unlabelled fixations.")
    reliable: bool = Field(description="Whether its suggestions can be green.")
    standing: Standing
    needs_examples: bool
    advice: str


class Confusion(Output):
    aoi_id: int = Field(description="The label.")
    suggested_aoi_id: int
    count: int


class Evidence(Output):
    kind: str = Field(description="shape, detail, colour, surroundings, position or time.")
    text: str = Field(description="What that means.")
    share: float


class FitPoint(Output):
    at: datetime
    example_count: int
    accuracy: float
    macro_f1: float


class ModelReport(Output):
    """From the last full fit, in which labels were tested on models trained without their block of time."""

    fitted_at: datetime | None = Field(description="Null while there is no model.")
    example_count: int = Field(description="Labels and example images that this fit learned from.")
    held_out_count: int
    accuracy: float | None = Field(description="On labelled fixations, which may be harder than the others.")
    macro_f1: float | None
    suggestion_count: int = Field(description="Unlabelled fixations that have a suggestion now.")
    green_count: int = Field(description="Those of them that are green at the default trust.")
    expected_accuracy: float | None = Field(description="Their mean confidence. A guess while `accuracy` is null.")
    aois: list[AoiReport]
    confusions: list[Confusion] = Field(description="The commonest first.")
    evidence: list[Evidence] = Field(description="How much the model leans on each kind, most first.")
    history: list[FitPoint] = Field(description="Full fits, oldest first and thinned.")
