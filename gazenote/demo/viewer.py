"""A simulated participant: where their eyes rest on the desk, and how their head follows."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from gazenote.demo.desk import BACKGROUND, CENTRE, LABELS, Desk

Floats = NDArray[np.float64]

FRAME_SIZE_PX = (960, 540)
FRAME_MS = 50

_REACH_PX = (860, 440)  # how far from the desk's centre the eyes wander
_GRID_PX = 6
_EDGE_PX = 12
_EDGE_SHARE = 0.12
_HEAD_SHARE = (0.68, 0.8)  # of the way to what the eyes look at, across and down
_HEAD_SMOOTHING_MS = 150
_EYE_RANGE_PX = (480, 240)  # any further, and the head turns at once


@dataclass(frozen=True)
class Look:
    start_ms: int
    end_ms: int
    point_px: Floats  # on the desk
    label: str


def plan_looks(desk: Desk, count: int, random: np.random.Generator) -> list[Look]:
    """Runs of fixations on one thing. Each round visits every AOI once, and the background a few times."""
    places = {label: _places(desk, label) for label in LABELS}
    looks: list[Look] = []
    time_ms = 200
    while len(looks) < count:
        for label in map(str, random.permutation([*LABELS, BACKGROUND, BACKGROUND])):
            inner, edge = places[label]
            point = random.choice(inner)
            for _ in range(random.integers(2, 5) if label == BACKGROUND else random.integers(3, 6)):
                candidates = random.choice(edge if random.random() < _EDGE_SHARE else inner, 6)
                point = candidates[np.linalg.norm(candidates - point, axis=1).argmin()]
                duration_ms = round(float(np.clip(random.lognormal(np.log(240), 0.4), 100, 900)))
                looks.append(Look(time_ms, time_ms + duration_ms, point, label))
                time_ms += duration_ms + int(random.integers(25, 60))
    return looks[:count]


def _places(desk: Desk, label: str) -> tuple[Floats, Floats]:
    """Points well inside the label's area, and points near its edge, where the model will be unsure."""
    area = (desk.labels[::_GRID_PX, ::_GRID_PX] == LABELS.index(label)).astype(np.uint8)
    points = np.argwhere(area)[:, ::-1] * float(_GRID_PX)
    depth_px = cv2.distanceTransform(area, cv2.DIST_L2, 3)[area > 0] * _GRID_PX
    in_reach = (np.abs(points - CENTRE) < _REACH_PX).all(axis=1)
    clear_px = 5 * _EDGE_PX if label == BACKGROUND else 2 * _EDGE_PX
    return points[in_reach & (depth_px > clear_px)], points[in_reach & (depth_px <= _EDGE_PX)]


def follow_with_head(looks: list[Look], random: np.random.Generator) -> Floats:
    """For each frame, the 3×3 projection from the desk to the camera's picture."""
    time_ms = np.arange(0, looks[-1].end_ms + 300, FRAME_MS)
    current = np.searchsorted([look.end_ms for look in looks[:-1]], time_ms)
    points_px = np.array([look.point_px for look in looks])[current] - CENTRE
    aims = np.asarray(
        cv2.GaussianBlur(_HEAD_SHARE * points_px, (1, 0), 0, sigmaY=_HEAD_SMOOTHING_MS / FRAME_MS), np.float64
    )
    aims = aims.clip(points_px - _EYE_RANGE_PX, points_px + _EYE_RANGE_PX)
    # [frame, (x, y, roll, distance)]: slow sway, from two sine waves each
    phases = time_ms[:, None, None] / random.uniform(350, 1500, (4, 2)) + random.uniform(0, 7, (4, 2))
    sways = np.sin(phases).sum(axis=2) * (7, 5, 1.3, 0.018)
    return np.array(
        [_projection(aim + sway[:2], sway[2], 0.74 + sway[3]) for aim, sway in zip(aims, sways, strict=True)]
    )


def _projection(aim_px: Floats, roll_deg: float, scale: float) -> Floats:
    x, y = CENTRE + aim_px
    centred = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]])
    tilted = np.array([[1, 0, 0], [0, 0.93, 0], [aim_px[0] * 2e-7, -3.2e-4, 1]])
    framed = np.vstack([cv2.getRotationMatrix2D((0, 0), roll_deg + aim_px[0] / 130, scale), [0, 0, 1]])
    framed[:2, 2] = np.array(FRAME_SIZE_PX) / 2
    projection: Floats = framed @ tilted @ centred
    return projection


def gaze_in_picture(look: Look, projections: Floats) -> tuple[float, float]:
    x, y, depth = projections[round((look.start_ms + look.end_ms) / 2 / FRAME_MS)] @ [*look.point_px, 1]
    return round(float(x / depth), 1), round(float(y / depth), 1)
