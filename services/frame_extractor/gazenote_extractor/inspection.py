"""What an import of a recording would find, and all that stands in its way."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel

from gazenote.errors import BadInput
from gazenote_extractor.discovery import Found
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import NO_FRAME, FrameIndex
from gazenote_extractor.probe import probe_video
from gazenote_extractor.readers.base import Fixations, Reader
from gazenote_extractor.recording import Recording, read_recording
from gazenote_extractor.timing import duration_ms, match_frames

_Result = TypeVar("_Result")


class VideoSummary(BaseModel):
    path: str
    width_px: int
    height_px: int
    frame_count: int
    duration_ms: float


class FixationSummary(BaseModel):
    """A value is None where it depends on a file that is missing."""

    fixation_id: str
    start_ms: float | None = None
    end_ms: float | None = None
    frame: int | None = None
    x_px: float | None = None
    y_px: float | None = None


class FixationsSummary(BaseModel):
    count: int
    first: FixationSummary
    last: FixationSummary


class Inspection(BaseModel):
    name: str
    path: str
    format: str
    can_import: bool
    video: VideoSummary | None = None
    fixations: FixationsSummary | None = None
    gaze_count: int | None = None
    warnings: list[str] = []
    problems: list[str] = []  # what is missing or faulty


def inspect_recording(found: Found) -> Inspection:
    inspection = Inspection(name=found.name, path=str(found.root), format=found.reader.format_name, can_import=False)
    if recording := _attempt(lambda: read_recording(found.reader), inspection.problems):
        _describe_whole(recording, inspection)
    else:
        _describe_parts(found.reader, inspection)
    return inspection


def _attempt(read: Callable[[], _Result], problems: list[str]) -> _Result | None:
    try:
        return read()
    except BadInput as error:
        if str(error) not in problems:
            problems.append(str(error))
        return None


def _describe_whole(recording: Recording, inspection: Inspection) -> None:
    table = recording.fixations
    first, last = (
        FixationSummary(
            fixation_id=table.vendor_ids[row],
            start_ms=table.start_ms[row],
            end_ms=table.end_ms[row],
            frame=table.frames[row],
            x_px=table.x_px[row],
            y_px=table.y_px[row],
        )
        for row in (0, -1)
    )
    inspection.can_import = True
    inspection.video = _describe_video(recording.video, recording.index)
    inspection.fixations = FixationsSummary(count=len(table.frames), first=first, last=last)
    inspection.gaze_count = len(recording.gaze["time_ms"])
    inspection.warnings = recording.warnings


def _describe_parts(reader: Reader, inspection: Inspection) -> None:
    """Reads each file by itself, so that one fault hides neither the others nor what is there."""
    problems = inspection.problems
    inspection.video = _attempt(lambda: _describe_video(reader.video(), probe_video(reader.video()).index), problems)
    _attempt(reader.frame_times, problems)
    if fixations := _attempt(reader.fixations, problems):
        first, last = (_describe_unplaced(reader, fixations, row) for row in fixations.time_order[[0, -1]])
        inspection.fixations = FixationsSummary(count=len(fixations.ids), first=first, last=last)
    if gaze := _attempt(reader.gaze, inspection.warnings):
        inspection.gaze_count = len(gaze.time_ms)


def _describe_video(video: File, index: FrameIndex) -> VideoSummary:
    return VideoSummary(
        path=video.shown,
        width_px=index.width_px,
        height_px=index.height_px,
        frame_count=index.frame_count,
        duration_ms=duration_ms(index.time_ms),
    )


def _describe_unplaced(reader: Reader, fixations: Fixations, row: int) -> FixationSummary:
    summary = FixationSummary(fixation_id=fixations.ids[row])
    if not reader.is_normalised_bottom_up:
        summary.x_px, summary.y_px = float(fixations.x[row]), float(fixations.y[row])
    with suppress(BadInput):
        frame_times = reader.frame_times()
        origin_ms = frame_times.time_ms[0] if frame_times else 0
        summary.start_ms = float(fixations.start_ms[row] - origin_ms)
        summary.end_ms = float(fixations.end_ms[row] - origin_ms)
        if frame_times:
            [frame] = match_frames(frame_times.time_ms, fixations.start_ms[[row]], fixations.end_ms[[row]]).tolist()
            summary.frame = None if frame == NO_FRAME else frame
    return summary
