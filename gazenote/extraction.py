"""What the annotation API and the frame extractor say to each other, over NATS and through the blob store."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field

MAX_FIXATIONS = 200_000
VIDEO_SUFFIXES = frozenset({".avi", ".m4v", ".mjpeg", ".mkv", ".mov", ".mp4", ".webm"})
DATA_SUFFIXES = frozenset({".csv", ".npy"})
# Lower-case patterns for the eye cameras' files. They could identify a participant, and are never uploaded or read.
EYE_FILES = ("eye[01].*", "eye[01]_*", "eyesstream.*", "neon sensor module *", "pi left *", "pi right *")

JobKind = Literal["scan", "extract", "playback"]


class ScanTask(BaseModel):
    """Find and read an upload's recordings. Writes the scan, and each recording's frames, gaze and fixations."""

    kind: Literal["scan"] = "scan"
    upload_id: UUID


class ExtractTask(BaseModel):
    """Write the stills and crops, chunk by chunk in order."""

    kind: Literal["extract"] = "extract"
    recording_id: UUID
    revision: int
    video_key: str
    video_path: str  # as uploaded, for messages


class PlaybackTask(BaseModel):
    """Write the silent copy for browsers, in which the video's time is the recording's time."""

    kind: Literal["playback"] = "playback"
    recording_id: UUID
    video_key: str
    video_path: str


Task = ScanTask | ExtractTask | PlaybackTask


class Job(BaseModel):
    id: UUID
    project_id: UUID
    task: Annotated[Task, Field(discriminator="kind")]


class LeaseRequest(BaseModel):
    """Asked before a job starts, with no attempt, and every few seconds while it runs."""

    job_id: UUID
    attempt: int | None = None
    extracted_count: int = 0  # fixations whose chunks are written


class Lease(BaseModel):
    attempt: int | None  # None: the job is finished, withdrawn or somebody else's


class JobResult(BaseModel):
    job_id: UUID
    attempt: int
    error: str | None = None
    may_retry: bool = False  # the cause is not the input


class UploadedFile(BaseModel):
    index: int
    path: str  # relative, with forward slashes


class UploadListing(BaseModel):
    files: list[UploadedFile]


class FixationTable(BaseModel):
    """Columns, in time order. Times count from the first frame, and positions from the top left."""

    vendor_ids: list[str]
    vendor_starts: list[str]  # on the vendor's clock and in its unit; text, so that no digit is lost
    vendor_ends: list[str]
    start_ms: list[float]
    end_ms: list[float]
    x_px: list[float]
    y_px: list[float]
    frames: list[int | None]


class FoundRecording(BaseModel):
    id: UUID  # the same on every attempt
    name: str
    format: str
    fingerprint: str
    files: list[UploadedFile]  # all that it was read from
    video: UploadedFile
    plays_as_is: bool  # the uploaded video can serve as the copy for playback
    width_px: int
    height_px: int
    frame_count: int
    duration_ms: float
    warnings: list[str]


class UnreadableRecording(BaseModel):
    name: str
    error: str


class Scan(BaseModel):
    recordings: list[FoundRecording]
    unreadable: list[UnreadableRecording]
