"""When the copy for playback shows each frame, and when it shows grey because no frame stands for that time."""

import numpy as np

from gazenote.errors import BadInput
from gazenote_extractor.footage import Footage
from gazenote_extractor.frame_index import Ints
from gazenote_extractor.timing import SHORTEST_HOLE_STEPS, find_holes, usual_step_ms

TICKS_PER_S = 90_000
START = -1  # stands for the frame before the first

_MAX_DAYS = 7
_LONGEST_GREY_FRAME = 60 * TICKS_PER_S


class PlaybackClock:
    """Frames are known by their places among those of all parts that are there."""

    def __init__(self, footage: Footage) -> None:
        if footage.duration_ms > _MAX_DAYS * 86_400_000:
            raise BadInput(
                f"{footage.parts[-1].video.shown} ends more than {_MAX_DAYS} days after the recording starts, which is "
                "too long to play. The clock may have been set during the recording."
            )
        ticks = np.round(np.append(footage.time_ms, footage.duration_ms) * TICKS_PER_S / 1000).astype(np.int64)
        places = np.arange(len(ticks))
        # Each frame's start, then the last one's end. Frames with equal times are moved a tick apart.
        self.ticks: Ints = np.maximum.accumulate(ticks - places) + places
        self.step = max(1, round(usual_step_ms(footage.time_ms) * TICKS_PER_S / 1000))
        ends = np.cumsum([part.index.frame_count for part in footage.parts])
        self.first_places: list[int] = [0, *ends[:-1].tolist()]
        self._lasts_until_next = np.append(~find_holes(footage.time_ms), False)
        self._lasts_until_next[ends - 1] = False

    def grey_between(self, earlier: int, later: int) -> range:
        """The ticks of the grey frames that go between two frames which are shown one after the other."""
        since = -self.step if earlier == START else int(self.ticks[earlier])
        until = int(self.ticks[later])
        is_unbroken = earlier != START and later == earlier + 1 and self._lasts_until_next[earlier]
        if is_unbroken or until - since <= SHORTEST_HOLE_STEPS * self.step:
            return range(0)
        return range(since + self.step, until, _LONGEST_GREY_FRAME)

    def duration_from(self, tick: int) -> int:
        return int(self.ticks[self.ticks.searchsorted(tick, "right")]) - tick
