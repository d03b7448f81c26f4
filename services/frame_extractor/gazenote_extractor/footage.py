"""A recording's scene video: one or more files, with frames numbered through all of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazenote_extractor.files import File
from gazenote_extractor.frame_index import NO_FRAME, Floats, FrameIndex, Ints
from gazenote_extractor.timing import duration_ms, match_frames


@dataclass(frozen=True)
class Part:
    video: File
    index: FrameIndex


@dataclass(frozen=True)
class Footage:
    parts: list[Part]  # those that can be decoded, in order. The numbers of the others' frames are skipped.

    @property
    def size_px(self) -> tuple[int, int]:
        return self.parts[0].index.width_px, self.parts[0].index.height_px

    @cached_property
    def time_ms(self) -> Floats:
        return np.concatenate([part.index.time_ms for part in self.parts])

    @property
    def spans_ms(self) -> list[tuple[float, float]]:
        return [(part.index.time_ms[0], part.index.time_ms[-1]) for part in self.parts]

    @property
    def duration_ms(self) -> float:
        return duration_ms(self.time_ms)

    def frames_of(self, start_ms: Floats, end_ms: Floats) -> Ints:
        """Each fixation's frame, or NO_FRAME."""
        numbers = [
            np.where(local >= index.first_decodable_frame, local + index.first_number, NO_FRAME)
            for index in (part.index for part in self.parts)
            for local in [np.arange(index.frame_count)]
        ]
        places = match_frames(self.time_ms, start_ms, end_ms)
        return np.where(places == NO_FRAME, NO_FRAME, np.concatenate(numbers)[places])
