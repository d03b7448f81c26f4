"""The usable gaze samples, in stretches that have no gap."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from gazenote.errors import BadInput
from gazenote_extractor.detection.runs import Runs
from gazenote_extractor.frame_index import Flags, Floats, Ints
from gazenote_extractor.gaze import Samples
from gazenote_extractor.readers.base import MAX_SAMPLES
from gazenote_extractor.timing import usual_step_ms

ROUNDING_MS = 1e-4  # times that differ by less count as equal against a limit

# A gap is a step of over 2.5 usual ones. But under 75 ms no look elsewhere fits in, and over 150 ms a blink does.
_GAP_STEPS = 2.5
_GAP_BOUNDS_MS = (75, 150)


@dataclass(frozen=True)
class Track:
    time_ms: Floats  # strictly ascending
    px: Floats  # a row of x and y for each sample
    is_link: Flags  # for each step, whether it stays within a stretch

    @classmethod
    def of(cls, gaze: Samples, min_confidence: float, longest_loss_ms: float = np.inf) -> Self:
        """Samples with the same time become their mean. Lost ones end a stretch after `longest_loss_ms`."""
        is_usable = gaze.is_valid & (gaze.confidence > min_confidence)
        all_ms, moments = np.unique(gaze.time_ms, return_inverse=True)
        moments, counts = moments[is_usable], np.bincount(moments[is_usable])
        kept = np.flatnonzero(counts)
        sums = [np.bincount(moments, column[is_usable])[kept] for column in (gaze.x_px, gaze.y_px)]
        steps_ms = np.diff(all_ms[kept])
        is_link = steps_ms <= np.clip(_GAP_STEPS * usual_step_ms(all_ms), *_GAP_BOUNDS_MS)
        is_link &= (np.diff(kept) == 1) | (steps_ms < longest_loss_ms)
        return cls(all_ms[kept], np.stack(sums, axis=1) / counts[kept, None], is_link)

    @cached_property
    def stretch_bounds(self) -> tuple[Ints, Ints]:
        """For each sample, the first and the last of its stretch."""
        cuts = np.flatnonzero(~self.is_link)
        firsts, lasts = np.append(0, cuts + 1), np.append(cuts, len(self.time_ms) - 1)
        return firsts.repeat(lasts - firsts + 1), lasts.repeat(lasts - firsts + 1)

    def neighbours(self, rows: Floats, offset: int) -> Floats:
        """For each sample the row `offset` samples on, or the nearest to it within the stretch."""
        return rows.take(np.clip(np.arange(len(rows)) + offset, *self.stretch_bounds), axis=0)

    def resampled(self, step_ms: float) -> Self:
        """Each stretch by itself, so that gaps cost nothing."""
        stretches = Runs.linked_by(self.is_link)
        first_ms, last_ms = self.time_ms[stretches.firsts], self.time_ms[stretches.lasts]
        counts = ((last_ms - first_ms) // step_ms).astype(np.int64) + 1
        if counts.sum() > MAX_SAMPLES:
            raise BadInput(
                f"The gaze covers {counts.sum() * step_ms / 3.6e6:,.0f} hours, and the limit for this method is "
                f"{MAX_SAMPLES * step_ms // 3.6e6:.0f}. Check the unit of its times, or choose another method."
            )
        places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        time_ms = np.repeat(first_ms, counts) + places * step_ms
        return type(self)(time_ms, interpolate(time_ms, self.time_ms, self.px), places[1:] > 0)


def interpolate(at_ms: Floats, time_ms: Floats, rows: Floats) -> Floats:
    return np.stack([np.interp(at_ms, time_ms, column) for column in rows.T], axis=1)
