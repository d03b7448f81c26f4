"""The methods that find fixations in gaze samples. The defaults are their vendors'."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from gazenote.schemas.base import Input

_Span = Annotated[float, Field(ge=0, le=5000)]
_Angle = Annotated[float, Field(ge=0, le=30)]
_Confidence = Annotated[float, Field(ge=0, lt=1, description="Samples up to this confidence are passed over.")]


class _Method(Input):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class VelocityDetection(_Method):
    """Tobii's I-VT filter with its preset for glasses, whose high threshold lets the eyes follow a turn of the head."""

    method: Literal["velocity"] = "velocity"
    max_deg_per_s: float = Field(100, gt=0, le=1000, description="Slower gaze is part of a fixation.")
    window_ms: float = Field(20, gt=0, le=200, description="Speed is measured over this time.")
    join_gap_ms: _Span = Field(75, description="Fixations this close in time, and in angle, become one.")
    join_deg: _Angle = 0.5
    min_ms: _Span = Field(60, description="Shorter fixations are dropped.")
    min_confidence: _Confidence = 0.6
    follow_head: bool = Field(False, description="Take the picture's own motion out of the gaze first.")


class DispersionDetection(_Method):
    """Pupil Player's detector."""

    method: Literal["dispersion"] = "dispersion"
    max_deg: float = Field(1.5, gt=0, le=30, description="The widest angle between two samples of a fixation.")
    min_ms: _Span = 80
    max_ms: float | None = Field(220, gt=0, le=60_000, description="A longer look is cut into several. Null for never.")
    min_confidence: _Confidence = 0.6
    follow_head: bool = True

    @model_validator(mode="after")
    def _check_durations(self) -> Self:
        if self.max_ms is not None and self.max_ms < self.min_ms:
            raise ValueError("The longest fixation (max_ms) cannot be shorter than the shortest (min_ms).")
        return self


class FlowDetection(_Method):
    """The detector of Neon and Pupil Invisible, with Neon's values. It measures speed in the video's pixels."""

    method: Literal["flow"] = "flow"
    max_px_per_s: float = Field(1200, gt=0, le=50_000, description="Slower gaze is part of a fixation.")
    motion_gain: float = Field(0.8, ge=0, le=10, description="This share of the picture's speed adds to the threshold.")
    join_gap_ms: _Span = 20
    join_deg: _Angle = 2
    min_ms: _Span = 70
    min_confidence: _Confidence = 0.6
    follow_head: bool = True


Detection = Annotated[VelocityDetection | DispersionDetection | FlowDetection, Field(discriminator="method")]

DETECTION_PRESETS: dict[str, Detection] = {
    "tobii-attention": VelocityDetection(),
    "tobii-fixation": VelocityDetection(max_deg_per_s=30),
    "pupil-core": DispersionDetection(),
    "neon": FlowDetection(),
    "pupil-invisible": FlowDetection(max_px_per_s=900, motion_gain=0, join_gap_ms=60, join_deg=1.5, min_ms=60),
}
