"""Turns pixels into directions, between which there are angles."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial.polynomial import polyval

from gazenote.errors import BadInput
from gazenote.extraction import Camera
from gazenote_extractor.frame_index import Floats

_ASSUMED_WIDTH_DEG = 90
_POSSIBLE_WIDTHS = (0.15, 4)  # of the picture, in focal lengths
_POSSIBLE_STRETCHES = (0.25, 10)  # pixels per degree, against those in the centre
_ANGLES = np.radians(np.arange(0, 80, 0.25))


@dataclass(frozen=True)
class Lens:
    """Tangential distortion is left out: between nearby points it makes no difference to speak of."""

    size_px: tuple[int, int]
    centre_px: Floats
    focal_px: Floats
    radii: Floats  # from the centre, in focal lengths, for the first so many of _ANGLES

    @classmethod
    def of(cls, camera: Camera | None, size_px: tuple[int, int]) -> Self:
        """Without a possible calibration, the picture's longer side is 90°, with equal pixels per degree."""
        with suppress(BadInput):
            if camera := checked_camera(camera):
                calibrated_px = np.array([camera.width_px, camera.height_px])
                is_turned = np.ptp(size_px / calibrated_px[::-1]) < np.ptp(size_px / calibrated_px)
                axes = [1, 0] if is_turned else [0, 1]
                centre_px, focal_px = (np.array([camera.centre_px, camera.focal_px]) / calibrated_px)[:, axes] * size_px
                return cls(size_px, centre_px, focal_px, _radii(camera))
        return cls(size_px, np.divide(size_px, 2), np.full(2, max(size_px) / np.radians(_ASSUMED_WIDTH_DEG)), _ANGLES)

    def directions(self, px: Floats) -> Floats:
        """Unit vectors. Beyond what the calibration covers, angles grow in step with pixels."""
        plane = (px - self.centre_px) / self.focal_px
        radii = np.maximum(lengths(plane), 1e-12)
        angles = np.interp(radii, self.radii, _ANGLES[: len(self.radii)]) * np.maximum(radii / self.radii[-1], 1)
        return np.column_stack([plane * (np.sin(angles) / radii)[:, None], np.cos(angles)])


def checked_camera(camera: Camera | None) -> Camera | None:
    if camera and not _is_possible(camera):
        raise BadInput(
            "The scene camera's calibration holds values that no lens has. "
            f"Detecting fixations takes the picture to be {_ASSUMED_WIDTH_DEG}° wide."
        )
    return camera


def _is_possible(camera: Camera) -> bool:
    size_px, centre_px, focal_px = np.array(
        [(camera.width_px, camera.height_px), camera.centre_px, camera.focal_px], float
    )
    with np.errstate(all="ignore"):
        widths = size_px / focal_px
        return bool(
            np.isfinite(camera.distortion).all()
            and ((centre_px > 0) & (centre_px < size_px)).all()
            and 0.5 < focal_px[0] / focal_px[1] < 2
            and _POSSIBLE_WIDTHS[0] < widths.max() < _POSSIBLE_WIDTHS[1]
            and _radii(camera)[-1] > widths.max() / 4
        )


def _radii(camera: Camera) -> Floats:
    """A calibration is a polynomial that turns back or runs off past the picture's edge. These end before it does."""
    k = [*camera.distortion, *[0.0] * 8]
    with np.errstate(all="ignore"):
        if camera.lens == "fisheye":
            radii = _ANGLES * polyval(_ANGLES**2, [1, *k[:4]])
        else:
            flat = np.tan(_ANGLES)
            radii = flat * polyval(flat**2, [1, k[0], k[1], k[4]]) / polyval(flat**2, [1, *k[5:8]])
        stretches = np.diff(radii) / np.diff(_ANGLES)
    is_sound = (stretches > _POSSIBLE_STRETCHES[0]) & (stretches < _POSSIBLE_STRETCHES[1])
    return np.append(0.0, radii[1:][np.logical_and.accumulate(is_sound)])


def lengths(rows: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->i", rows, rows)
    return np.sqrt(squares)


def degrees_between(directions: Floats, others: Floats) -> Floats:
    degrees: Floats = np.degrees(2 * np.arcsin(np.minimum(lengths(directions - others) / 2, 1)))
    return degrees
