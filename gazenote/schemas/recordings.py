"""Uploads, recordings and their fixations."""

from typing import Literal
from uuid import UUID

from pydantic import Field

from gazenote.schemas.base import (
    Count,
    Input,
    Name,
    Output,
    RelativePath,
)

MAX_UPLOAD_FILES = 100_000
MAX_FILE_BYTES = 200 * 2**30


class FileToUpload(Input):
    path: RelativePath
    size: int = Field(ge=0, le=MAX_FILE_BYTES)


class NewUpload(Input):
    files: list[FileToUpload] = Field(min_length=1, max_length=MAX_UPLOAD_FILES)
    name: Name | None = Field(None, description="For a single recording, in place of its folder's name.")


class UploadOutcome(Output):
    recording_id: UUID
    duplicate: bool = Field(description="The project had this recording already, and keeps it as it was.")


class Upload(Output):
    id: UUID
    state: Literal["receiving", "scanning", "done"]
    wanted: list[int] = Field(description="Indices of the files still to send. Others are of no use to gazenote.")
    outcomes: list[UploadOutcome] = Field(description="Once done. What could not be read is a failed recording.")


class Recording(Output):
    id: UUID
    name: str
    state: Literal["extracting", "ready", "failed"]
    error: str | None
    warnings: list[str]
    format: str
    revision: int
    width_px: int
    height_px: int
    frame_count: int
    duration_ms: float
    fixation_count: int
    extracted_count: int
    embedded_count: int
    labelled_count: int
    automatic_count: int = Field(description="Those of the labels that are automatic.")
    playback: Literal["waiting", "ready", "failed"]
    suggestions: Literal["none", "waiting", "running", "done", "failed"]


class RecordingChange(Input):
    name: Name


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
