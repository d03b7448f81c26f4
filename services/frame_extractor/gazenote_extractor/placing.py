"""Puts what a reader gives on the recording's clock and in the video's pixels."""

from dataclasses import dataclass

import numpy as np

from gazenote.errors import BadInput
from gazenote.extraction import FixationTable
from gazenote.names import name_after
from gazenote.schemas import MAX_FIXATIONS, RecordingEvent
from gazenote_extractor.frame_index import Flags, Floats
from gazenote_extractor.gaze import Samples
from gazenote_extractor.readers.base import MAX_EVENTS, Event, Fixations, Gaze, Reader

_MAX_TIME_MS = 1e15
_MAX_POSITION = 1e9


@dataclass(frozen=True)
class Placer:
    """What cannot be placed is counted in the reader's warnings."""

    reader: Reader
    origin_ms: float
    size_px: tuple[int, int]

    def fixations(self, fixations: Fixations) -> FixationTable:
        """Without frames."""
        shown, count = fixations.source.shown, len(fixations.ids)
        if count > MAX_FIXATIONS:
            raise BadInput(f"{shown} has more than {MAX_FIXATIONS:,} fixations, which is the limit. Split it.")
        is_possible = _are_within(_MAX_TIME_MS, fixations.start_ms, fixations.end_ms)
        is_possible &= _are_within(_MAX_POSITION, fixations.x, fixations.y) & (fixations.end_ms >= fixations.start_ms)
        order = fixations.time_order
        order = order[is_possible[order]]
        if not len(order):
            raise BadInput(f"{shown} has no fixation with a position and a time.")
        if len(order) < count:
            self.reader.warn(
                f"Left out {count - len(order):,} of the {count:,} fixations in {shown}, which have no position or end "
                f"before they start. The first is id {fixations.ids[is_possible.argmin()]}."
            )
        x_px, y_px = self._pixels(fixations.x[order], fixations.y[order])
        return FixationTable(
            vendor_ids=[fixations.ids[row] for row in order],
            vendor_starts=[fixations.vendor_starts[row] for row in order],
            vendor_ends=[fixations.vendor_ends[row] for row in order],
            start_ms=self._times(fixations.start_ms[order]).tolist(),
            end_ms=self._times(fixations.end_ms[order]).tolist(),
            x_px=x_px.tolist(),
            y_px=y_px.tolist(),
            frames=[None] * len(order),
        )

    def gaze(self, gaze: Gaze) -> Samples:
        order = gaze.time_ms.argsort(kind="stable")
        order = order[_are_within(_MAX_TIME_MS, gaze.time_ms[order])]
        if untimed_count := len(gaze.time_ms) - len(order):
            self.reader.warn(f"Left out {untimed_count:,} of {len(gaze.time_ms):,} gaze samples, which have no time.")
        x, y = gaze.x[order], gaze.y[order]
        is_valid = _are_within(_MAX_POSITION, x, y)
        x_px, y_px = self._pixels(np.where(is_valid, x, np.nan), np.where(is_valid, y, np.nan))
        confidence = 1.0 if gaze.confidence is None else np.nan_to_num(gaze.confidence[order]).clip(0, 1)
        return Samples(self._times(gaze.time_ms[order]), x_px, y_px, np.where(is_valid, confidence, 0.0))

    def events(self, events: list[Event]) -> list[RecordingEvent]:
        kept = sorted((e for e in events if abs(e.time_ms) < _MAX_TIME_MS), key=lambda e: e.time_ms)[:MAX_EVENTS]
        if len(kept) < len(events):
            self.reader.warn(
                f"Left out {len(events) - len(kept):,} of {len(events):,} events, "
                f"which have no time or are past the limit of {MAX_EVENTS:,}."
            )
        times_ms = self._times(np.array([event.time_ms for event in kept], float)).tolist()
        return [
            RecordingEvent(name=name_after(event.name), time_ms=time_ms, vendor_time=name_after(event.vendor_time))
            for event, time_ms in zip(kept, times_ms, strict=True)
        ]

    def _pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        coordinates, (width_px, height_px) = self.reader.coordinates, self.size_px
        if coordinates == "pixels":
            return x, y
        return np.round(x * width_px, 3), np.round((y if coordinates == "shares" else 1 - y) * height_px, 3)

    def _times(self, time_ms: Floats) -> Floats:
        return shifted(time_ms, -self.origin_ms)


def shifted(time_ms: Floats, by_ms: float) -> Floats:
    """Times that need no shift stay exactly as given. Others lose the addition's noise, below a nanosecond."""
    return np.round(time_ms + by_ms, 6) if by_ms else time_ms


def _are_within(limit: float, *columns: Floats) -> Flags:
    are_within: Flags = np.logical_and.reduce([np.abs(column) < limit for column in columns])
    return are_within
