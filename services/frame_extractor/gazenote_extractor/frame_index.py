"""Which packet of a video holds which frame, and when each frame was recorded."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gazenote_extractor.packing import Packable

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

NO_FRAME = -1


@dataclass(frozen=True)
class FrameIndex(Packable):
    """Frames count from 0 in the order shown. Packets are in the file's order, which is the order of decoding."""

    time_ms: Floats  # per frame; once the parts are assembled, from the recording's first
    packet_frames: Ints  # NO_FRAME for a packet that is never shown, though others may need it
    packet_is_key: Flags
    width_px: int  # as shown, after rotation
    height_px: int
    quarter_turns: int  # anticlockwise, from the stored picture to the shown one
    can_copy_stream: bool  # browsers can play and seek the compressed frames as they are
    first_number: int = 0  # of its first frame, among those of all of the recording's parts
    doubtful_frames: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # may have each other's packets

    @property
    def frame_count(self) -> int:
        return len(self.time_ms)

    @property
    def first_decodable_frame(self) -> int:
        """Frames before the first keyframe depend on pictures that are not in the file."""
        return max(0, int(self.packet_frames[self.packet_is_key.argmax()]))

    def with_times(self, time_ms: Floats) -> Self:
        """Pairs frames with times from the start, and drops the surplus of either."""
        count = min(len(time_ms), self.frame_count)
        return replace(
            self,
            time_ms=time_ms[:count],
            packet_frames=np.where(self.packet_frames < count, self.packet_frames, NO_FRAME),
            can_copy_stream=self.can_copy_stream and self._can_stop_after(count),
        )

    def _can_stop_after(self, count: int) -> bool:
        return count > self.first_decodable_frame and bool((self.packet_frames[:count] < count).all())

    @property
    def packets_needed_for_all(self) -> Flags:
        """Up to the last that is shown. A cut-off one after it would make the decoder drop the frames that it holds."""
        return np.arange(len(self.packet_frames)) <= int(np.flatnonzero(self.packet_frames != NO_FRAME)[-1])

    def runs_for(self, frames: Ints) -> list[range]:
        """The packets from each frame's keyframe up to its own, as runs that can each be decoded alone, in order."""
        shown = np.flatnonzero(self.packet_frames != NO_FRAME)
        ends = shown[np.argsort(self.packet_frames[shown])][frames]
        keys = np.union1d([0], np.flatnonzero(self.packet_is_key))
        groups = np.searchsorted(keys, ends, side="right") - 1
        # In an open group, frames that are shown before the keyframe also need the group before.
        groups = np.maximum(0, groups - (self.packet_frames[keys[groups]] > frames))
        runs: list[range] = []
        for start, stop in sorted(zip(keys[groups].tolist(), (ends + 1).tolist(), strict=True)):
            if runs and start < runs[-1].stop:
                runs[-1] = range(runs[-1].start, max(stop, runs[-1].stop))
            else:
                runs.append(range(start, stop))
        return runs
