"""A revision's fixations and gaze: detected if need be, corrected, and matched to frames."""

from dataclasses import replace

import numpy as np

from gazenote.errors import BadInput
from gazenote.extraction import FixationTable, Source
from gazenote.schemas import MAX_FIXATIONS, Detection, FixationSettings, GazeOffset, VendorClock
from gazenote_extractor.clock import vendor_time
from gazenote_extractor.detection import detect
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.footage import Footage
from gazenote_extractor.frame_index import NO_FRAME, Floats
from gazenote_extractor.gaze import Samples, is_outside
from gazenote_extractor.placing import shifted


def detect_fixations(
    gaze: Samples,
    size_px: tuple[int, int],
    source: Source,
    detection: Detection,
    motion: Motion | None,
    id_prefix: str = "",
) -> FixationTable:
    """Without frames."""
    found = detect(gaze, size_px, source.camera, detection, motion)
    count, clock = len(found.start_ms), source.clock or VendorClock()
    if not count:
        raise BadInput(
            f"No fixation was detected in the gaze, in which {gaze.is_valid.sum():,} of {len(gaze.time_ms):,} samples "
            "are valid."
        )
    if count > MAX_FIXATIONS:
        raise BadInput(f"{count:,} fixations were detected. The limit is {MAX_FIXATIONS:,}.")
    start_ms, end_ms = np.round(found.start_ms, 6).tolist(), np.round(found.end_ms, 6).tolist()
    return FixationTable(
        vendor_ids=[f"{id_prefix}{number}" for number in range(1, count + 1)],
        vendor_starts=[vendor_time(clock, time_ms) for time_ms in start_ms],
        vendor_ends=[vendor_time(clock, time_ms) for time_ms in end_ms],
        start_ms=start_ms,
        end_ms=end_ms,
        x_px=np.round(found.x_px, 3).tolist(),
        y_px=np.round(found.y_px, 3).tolist(),
        frames=[None] * count,
    )


def correct_fixations(table: FixationTable, settings: FixationSettings) -> FixationTable:
    start_ms, end_ms = (shifted(np.array(times), settings.shift_ms) for times in (table.start_ms, table.end_ms))
    x_px, y_px = _moved((start_ms + end_ms) / 2, np.array(table.x_px), np.array(table.y_px), settings.offsets)
    columns = {"start_ms": start_ms, "end_ms": end_ms, "x_px": x_px, "y_px": y_px}
    return table.model_copy(update={name: column.tolist() for name, column in columns.items()})


def correct_gaze(gaze: Samples, settings: FixationSettings) -> Samples:
    time_ms = shifted(gaze.time_ms, settings.shift_ms)
    x_px, y_px = _moved(time_ms, gaze.x_px, gaze.y_px, settings.offsets)
    return replace(gaze, time_ms=time_ms, x_px=x_px, y_px=y_px)


def _moved(time_ms: Floats, x_px: Floats, y_px: Floats, offsets: list[GazeOffset]) -> tuple[Floats, Floats]:
    positions = np.stack([x_px, y_px], axis=1)
    for offset in offsets:
        is_inside = time_ms >= (-np.inf if offset.start_ms is None else offset.start_ms)
        is_inside &= time_ms < (np.inf if offset.end_ms is None else offset.end_ms)
        positions[is_inside] = np.round(positions[is_inside] + (offset.x_px, offset.y_px), 6)
    return positions[:, 0], positions[:, 1]


def with_frames(table: FixationTable, footage: Footage) -> FixationTable:
    start_ms, end_ms = np.array(table.start_ms), np.array(table.end_ms)
    frames, count = footage.frames_of(start_ms, end_ms), len(start_ms)
    frameless_count = int((frames == NO_FRAME).sum())
    if frameless_count == count:
        raise BadInput(
            f"No fixation falls within the video. They run from {start_ms[0] / 1000:,.1f} s to "
            f"{end_ms.max() / 1000:,.1f} s, and the video from {footage.time_ms[0] / 1000:,.1f} s to "
            f"{footage.time_ms[-1] / 1000:,.1f} s. Check that the files belong together, and the times' unit and zero."
        )
    warnings = []
    if frameless_count:
        warnings.append(
            f"No frame for {frameless_count:,} of {count:,} fixations: they lie outside the video or in a gap."
        )
    if outside_count := int(is_outside(np.array(table.x_px), np.array(table.y_px), footage.size_px).sum()):
        warnings.append(
            f"{outside_count:,} of {count:,} fixations lie outside the {footage.size_px[0]}×{footage.size_px[1]} px "
            f"picture. {'Was the video resized?' if outside_count > count / 4 else 'Their crops are partly grey.'}"
        )
    numbers = [None if frame == NO_FRAME else frame for frame in frames.tolist()]
    return table.model_copy(update={"frames": numbers, "warnings": warnings})
