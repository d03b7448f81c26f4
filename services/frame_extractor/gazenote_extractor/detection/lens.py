"""Turns pixels into directions, between which there are angles."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gazenote.extraction import Camera
from gazenote_extractor.frame_index import Floats

_ASSUMED_WIDTH_DEG = 90


@dataclass(frozen=True)
class Lens:
    centre_px: Floats
    focal_px: Floats

    @classmethod
    def of(cls, camera: Camera | None, size_px: tuple[int, int]) -> Self:
        return cls(np.divide(size_px, 2), np.full(2, max(size_px) / np.radians(_ASSUMED_WIDTH_DEG)))

    def directions(self, px: Floats) -> Floats:
        plane = (px - self.centre_px) / self.focal_px
        radii = lengths(plane)
        return np.column_stack([plane * np.sinc(radii / np.pi)[:, None], np.cos(radii)])


def lengths(rows: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", rows, rows)
    return np.sqrt(squares)


def degrees_between(directions: Floats, others: Floats) -> Floats:
    return np.degrees(2 * np.arcsin(np.minimum(lengths(directions - others) / 2, 1)))
