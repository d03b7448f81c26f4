"""Recordings and their fixations."""

from typing import Literal
from uuid import UUID

from pydantic import Field

from gazenote.schemas.base import Count, Input, Name, Output
from gazenote.schemas.revisions import RevisionState

MAX_FIXATIONS = 200_000


class Recording(Output):
    id: UUID
    name: str
    participant: str | None = Field(description="A pseudonym. Null for a recording that failed.")
    state: Literal["extracting", "ready", "failed"] = Field(
        description="While it is extracting, the first `extracted_count` fixations have pictures and can be labelled."
    )
    error: str | None
    warnings: list[str]
    format: str
    revision: int
    revising: RevisionState | None = Field(description="The state of its next revision, if one is pending.")
    width_px: int
    height_px: int
    frame_count: int
    duration_ms: float
    fixation_count: int
    excluded_count: int = Field(
        description="Those of the fixations that lie in an exclusion. Their labels are not counted."
    )
    extracted_count: int
    embedded_count: int
    labelled_count: int
    automatic_count: int = Field(description="Those of the labels that are automatic.")
    playback: Literal["waiting", "ready", "failed"]
    suggestions: Literal["none", "waiting", "running", "done", "failed"]


class RecordingChange(Input):
    name: Name | None = None
    participant: Name | None = Field(None, description="A pseudonym, new or that of other recordings.")


class Fixations(Output):
    """Columns in time order. An index into them is the fixation's position."""

    ids: list[int]
    vendor_ids: list[str]
    start_ms: list[float]
    end_ms: list[float]
    x_px: list[float]
    y_px: list[float]
    frames: list[int | None] = Field(description="Null where the video has no picture, and so no still or crop.")


class ImageQuery(Input):
    revision: Count | None = Field(None, description="The recording's. With it, a browser may keep the picture.")


class Gaze(Output):
    """Valid gaze samples, thinned for playback. Empty for a format that has only fixations."""

    time_ms: list[float]
    x_px: list[float]
    y_px: list[float]


class NamedFixation(Output):
    recording_id: UUID
    recording: str
    revision: int
    fixation_id: int
    vendor_id: str
    position: int


class ShownFixation(NamedFixation):
    """With what it takes to draw the gaze on its still."""

    start_ms: float
    x_px: float
    y_px: float
