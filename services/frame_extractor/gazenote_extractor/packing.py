"""Dataclasses of arrays and numbers, as blobs."""

import io
from typing import Self

import numpy as np


class Packable:
    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data)) as arrays:
            return cls(**{name: array if array.ndim else array.item() for name, array in arrays.items()})
