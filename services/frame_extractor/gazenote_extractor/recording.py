"""Puts what a reader gives on the recording's clock and in the video's pixels."""

import hashlib
from dataclasses import dataclass

import numpy as np

from gazenote.errors import BadInput
from gazenote.extraction import FixationTable
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import NO_FRAME, Floats, FrameIndex
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.probe import Probe, probe_video
from gazenote_extractor.readers.base import Fixations, FrameTimes, Gaze, Reader
from gazenote_extractor.timing import match_frames

_SAME_TIME_MS = 1
_SHORTEST_LIKELY_FIXATION_MS = 10


@dataclass(frozen=True)
class Recording:
    video: File
    index: FrameIndex
    plays_as_is: bool
    fixations: FixationTable
    gaze: dict[str, Floats]
    warnings: list[str]

    def fingerprint(self) -> str:
        """Of the video's bytes and the fixations' values, so that neither names nor a table's spelling count."""
        digest = hashlib.sha256(self.fixations.model_dump_json(exclude={"vendor_starts", "vendor_ends"}).encode())
        with self.video.open() as file:
            while block := file.read(2**22):
                digest.update(block)
                beat()
        return digest.hexdigest()


def read_recording(reader: Reader) -> Recording:
    fixations, video, frame_times = reader.fixations(), reader.video(), reader.frame_times()
    probe = probe_video(video)
    index, origin_ms = _set_clock(video, probe, frame_times)
    table = _place_fixations(reader, fixations, index, origin_ms)
    warnings = _video_warnings(video, probe, frame_times) + _fixation_warnings(fixations.source, table, index)
    try:
        gaze = reader.gaze()
    except BadInput as error:
        gaze = Gaze()
        warnings.append(f"The gaze samples were left out. {error}")
    keeps_its_times = index.can_copy_stream and np.abs(index.time_ms - probe.index.time_ms).max() < _SAME_TIME_MS
    plays_as_is = bool(probe.is_web_ready and keeps_its_times)
    return Recording(video, index, plays_as_is, table, _place_gaze(reader, gaze, index, origin_ms), warnings)


def _set_clock(video: File, probe: Probe, frame_times: FrameTimes | None) -> tuple[FrameIndex, float]:
    """The index on the recording's clock, and the first frame's time on the vendor's."""
    if frame_times is None:
        if not probe.has_clock:
            raise BadInput(f"{video.shown} does not store its frames' times. Convert it to MP4 at its true frame rate.")
        return probe.index, 0.0
    return probe.index.with_times(frame_times.time_ms), float(frame_times.time_ms[0])


def _to_pixels(reader: Reader, x: Floats, y: Floats, index: FrameIndex) -> tuple[Floats, Floats]:
    if not reader.is_normalised_bottom_up:
        return x, y
    return np.round(x * index.width_px, 3), np.round((1 - y) * index.height_px, 3)


def _since(origin_ms: float, time_ms: Floats) -> Floats:
    """Times that need no shift stay exactly as given. Others lose the subtraction's noise, below a nanosecond."""
    return np.round(time_ms - origin_ms, 6) if origin_ms else time_ms


def _place_fixations(reader: Reader, fixations: Fixations, index: FrameIndex, origin_ms: float) -> FixationTable:
    order = fixations.time_order
    start_ms, end_ms = _since(origin_ms, fixations.start_ms[order]), _since(origin_ms, fixations.end_ms[order])
    x_px, y_px = _to_pixels(reader, fixations.x[order], fixations.y[order], index)
    frames = match_frames(index.time_ms, start_ms, end_ms)
    frames[frames < index.first_decodable_frame] = NO_FRAME
    if (frames == NO_FRAME).all():
        raise BadInput(
            f"No fixation in {fixations.source.shown} falls within the video. "
            f"They run from {start_ms[0] / 1000:,.1f} s to {end_ms.max() / 1000:,.1f} s, "
            f"and the video from 0 s to {index.time_ms[-1] / 1000:,.1f} s. "
            "Check that the files belong together, and the times' unit and zero."
        )
    return FixationTable(
        vendor_ids=[fixations.ids[row] for row in order],
        vendor_starts=[fixations.vendor_starts[row] for row in order],
        vendor_ends=[fixations.vendor_ends[row] for row in order],
        start_ms=start_ms.tolist(),
        end_ms=end_ms.tolist(),
        x_px=x_px.tolist(),
        y_px=y_px.tolist(),
        frames=[None if frame == NO_FRAME else frame for frame in frames.tolist()],
    )


def _place_gaze(reader: Reader, gaze: Gaze, index: FrameIndex, origin_ms: float) -> dict[str, Floats]:
    order = gaze.time_ms.argsort(kind="stable")
    x_px, y_px = _to_pixels(reader, gaze.x[order], gaze.y[order], index)
    confidence = np.nan_to_num(gaze.confidence[order])
    return {"time_ms": _since(origin_ms, gaze.time_ms[order]), "x_px": x_px, "y_px": y_px, "confidence": confidence}


def _video_warnings(video: File, probe: Probe, frame_times: FrameTimes | None) -> list[str]:
    warnings, index = [], probe.index
    if probe.is_cut_short:
        warnings.append(f"{video.shown} is cut short after {index.frame_count:,} frames. Was it copied completely?")
    if index.quarter_turns:
        warnings.append(
            f"{video.shown} is marked as rotated. Positions are taken to refer to the picture as players show it, "
            f"{index.width_px}×{index.height_px} px."
        )
    if frame_times and len(frame_times.time_ms) != index.frame_count:
        warnings.append(
            f"{video.shown} has {index.frame_count:,} frames, but {frame_times.source.shown} has "
            f"{len(frame_times.time_ms):,} times. They were paired from the start, and the rest left out."
        )
    return warnings


def _fixation_warnings(source: File, table: FixationTable, index: FrameIndex) -> list[str]:
    warnings, count = [], len(table.frames)
    x_px, y_px = np.array(table.x_px), np.array(table.y_px)
    if frameless := table.frames.count(None):
        warnings.append(f"No frame for {frameless:,} of {count:,} fixations: they lie outside the video or in a gap.")
    if np.median(np.abs([x_px, y_px]), axis=1).max() <= 1:
        warnings.append(f"The positions in {source.shown} are mostly between 0 and 1. They should be pixels.")
    if ((x_px < 0) | (x_px > index.width_px) | (y_px < 0) | (y_px > index.height_px)).mean() > 0.25:
        warnings.append(
            f"Over a quarter of the positions in {source.shown} lie outside the {index.width_px}×{index.height_px} px "
            "frame. Was the video resized?"
        )
    if np.median(np.subtract(table.end_ms, table.start_ms)) < _SHORTEST_LIKELY_FIXATION_MS:
        warnings.append(
            f"Most fixations in {source.shown} last under {_SHORTEST_LIKELY_FIXATION_MS} ms. Are the times in seconds?"
        )
    return warnings
