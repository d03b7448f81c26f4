"""How the picture moves from frame to frame, which is how the head turns."""

import io
from dataclasses import dataclass
from typing import Self

import numpy as np

from gazenote_extractor.footage import Footage
from gazenote_extractor.frame_index import Floats, pack_arrays


@dataclass(frozen=True)
class Motion:
    time_ms: Floats
    x_px: Floats
    y_px: Floats

    def to_bytes(self) -> bytes:
        return pack_arrays(vars(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(**arrays)


def measure_motion(footage: Footage) -> Motion:
    raise NotImplementedError
