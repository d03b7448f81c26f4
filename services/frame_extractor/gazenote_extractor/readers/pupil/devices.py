"""Pupil Labs' eye trackers and their scene cameras."""

from dataclasses import dataclass
from math import radians
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from gazenote.extraction import Camera
from gazenote_extractor.files import File
from gazenote_extractor.readers.pupil.details import Info, damaged, read_json, read_msgpack

Size = tuple[int, int]
_Coefficients = list[float | list[float]]


@dataclass(frozen=True)
class Device:
    name: str
    preset: str
    degrees_across: dict[Size, float]  # by the picture's size, the usual size first

    @property
    def size_px(self) -> Size:
        return next(iter(self.degrees_across))

    def usual_camera(self, size_px: Size) -> Camera:
        """These lenses are so wide that equal pixels per degree fit them better than a pinhole does."""
        width, height = size_px
        focal = width / radians(self.degrees_across.get(size_px, self.degrees_across[self.size_px]))
        return Camera(
            width_px=width, height_px=height, focal_px=(focal, focal), centre_px=(width / 2, height / 2), lens="fisheye"
        )


CORE = Device("Pupil Core", "pupil-core", {(1280, 720): 103, (1920, 1080): 155})
INVISIBLE = Device("Pupil Invisible", "pupil-invisible", {(1088, 1080): 82})
NEON = Device("Neon", "neon", {(1600, 1200): 103})


def device_in(info: Info) -> Device | None:
    version = info.data_format_version or ""
    if version.startswith("2.") or info.module_serial_number:
        return NEON
    return INVISIBLE if version.startswith("1.") or info.glasses_serial_number else None


def device_of_size(size_px: Size | None) -> Device | None:
    return next((device for device in (NEON, INVISIBLE) if device.size_px == size_px), None)


class _Intrinsics(msgspec.Struct):
    camera_matrix: list[list[float]]
    dist_coefs: _Coefficients
    resolution: Size
    cam_type: str = "radial"


class _Calibration(msgspec.Struct):
    """Pupil Cloud and Neon Player have spelled it in three ways."""

    camera_matrix: list[list[float]] = []
    scene_camera_matrix: list[list[float]] = []
    dist_coefs: _Coefficients = []
    distortion_coefficients: _Coefficients = []
    scene_distortion_coefficients: _Coefficients = []


def read_intrinsics(source: File, size_px: Size | None) -> Camera | None:
    """world.intrinsics has an entry for each size that was calibrated."""
    entries = read_msgpack(source, dict[str, _Intrinsics | int]).values()
    fitting = [entry for entry in entries if isinstance(entry, _Intrinsics) and size_px in (None, entry.resolution)]
    if len(fitting) != 1 or fitting[0].cam_type == "dummy":
        return None
    [entry] = fitting
    lens: Literal["radial", "fisheye"] = "fisheye" if entry.cam_type == "fisheye" else "radial"
    return calibrated_camera(source, entry.resolution, entry.camera_matrix, entry.dist_coefs, lens)


def read_json_calibration(source: File, size_px: Size) -> Camera:
    stated = read_json(source, _Calibration)
    distortion = stated.dist_coefs or stated.distortion_coefficients or stated.scene_distortion_coefficients
    return calibrated_camera(source, size_px, stated.camera_matrix or stated.scene_camera_matrix, distortion)


def calibrated_camera(
    source: File,
    size_px: Size,
    matrix: ArrayLike,
    distortion: ArrayLike | _Coefficients,
    lens: Literal["radial", "fisheye"] = "radial",
) -> Camera:
    try:
        (focal_x, _, centre_x), (_, focal_y, centre_y), _ = np.array(matrix, float).tolist()
        coefficients = np.array(distortion, float).ravel().tolist()
    except (ValueError, TypeError) as error:
        raise damaged(source, "it holds no camera matrix with its distortion") from error
    are_positive = all(1 <= value < 1e6 for value in (*size_px, focal_x, focal_y, centre_x, centre_y))
    if not are_positive or len(coefficients) > 14 or not np.isfinite(coefficients).all():
        raise damaged(source, "no camera has such values")
    return Camera(
        width_px=size_px[0],
        height_px=size_px[1],
        focal_px=(focal_x, focal_y),
        centre_px=(centre_x, centre_y),
        lens=lens,
        distortion=coefficients,
    )
