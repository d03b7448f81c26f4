"""Puts the parts of a scene video on one clock. A part that is missing or broken costs only its own frames."""

from dataclasses import dataclass, replace

import numpy as np

from gazenote.errors import BadInput
from gazenote_extractor.files import File
from gazenote_extractor.footage import Footage, Part
from gazenote_extractor.frame_index import FrameIndex
from gazenote_extractor.probe import Probe, probe_video
from gazenote_extractor.readers.base import FrameTimes, VideoPart, join_faults

_SAME_TIME_MS = 1


@dataclass(frozen=True)
class Assembly:
    footage: Footage
    origin_ms: float  # the first frame's time on the reader's clock
    plays_as_is: bool
    warnings: list[str]


def assemble(listed: list[VideoPart]) -> Assembly:
    parts: list[Part] = []
    faults, warnings, origins_ms = [], [], []
    frame_count, plays_as_is = 0, False
    for part in listed:
        try:
            if not part.video:
                raise BadInput(part.fault)
            probe = probe_video(part.video)
            index = _on_readers_clock(part.video, part, probe)
            if parts:
                _check_size(parts[-1], part.video, index)
        except BadInput as error:
            faults.append(str(error))
            if part.frame_times:
                frame_count += len(part.frame_times.time_ms)
                origins_ms.append(float(part.frame_times.time_ms[0]))
            continue
        origins_ms.append(float(index.time_ms[0]))
        index = replace(index, time_ms=index.time_ms - origins_ms[0], first_number=frame_count)
        if index.time_ms[0] < (parts[-1].index.time_ms[-1] if parts else 0):
            raise BadInput(
                f"{part.video.shown} starts before the part before it ends, so fixations cannot be matched to frames. "
                "The clock may have been set during the recording."
            )
        parts.append(Part(part.video, index))
        frame_count += index.frame_count
        warnings += _warnings(part.video, probe, part.frame_times)
        plays_as_is = len(parts) == 1 and _plays_as_is(probe, index)
    if not parts:
        raise BadInput(join_faults(faults))
    if faults:
        warnings.insert(0, f"Left out {len(faults)} of the video's {len(listed)} parts. {join_faults(faults)}")
    return Assembly(Footage(parts), origins_ms[0], plays_as_is, warnings)


def _on_readers_clock(video: File, part: VideoPart, probe: Probe) -> FrameIndex:
    if part.frame_times:
        return probe.index.with_times(part.frame_times.time_ms)
    if not probe.has_clock:
        raise BadInput(f"{video.shown} does not store its frames' times. Convert it to MP4 at its true frame rate.")
    if part.zero_ms is None:
        return probe.index
    return probe.index.with_times(probe.index.time_ms + probe.first_ms + part.zero_ms)


def _check_size(earlier: Part, video: File, index: FrameIndex) -> None:
    before = earlier.index
    if (index.width_px, index.height_px) != (before.width_px, before.height_px):
        raise BadInput(
            f"{video.shown} is {index.width_px}×{index.height_px} px, "
            f"but {earlier.video.shown} is {before.width_px}×{before.height_px} px."
        )


def _plays_as_is(probe: Probe, index: FrameIndex) -> bool:
    is_whole = probe.is_web_ready and index.can_copy_stream and index.frame_count == probe.index.frame_count
    return bool(is_whole and np.abs(index.time_ms - probe.index.time_ms).max() < _SAME_TIME_MS)


def _warnings(video: File, probe: Probe, frame_times: FrameTimes | None) -> list[str]:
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
