"""How one small grey picture has moved to become the next."""

from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from gazenote_extractor.frame_index import Floats

_POINTS = 96
_WINDOW_PX = 16
_LEAST_TEXTURE = 3e-4
_FEWEST_POINTS = 10
_LEAST_AGREEING = 0.4  # of the points that could be followed
_LEAST_AREA = 0.25  # of the grid's, between the points that agree
_MOST_DEFORMATION = 0.25
# Near things move further than distant ones when the wearer walks, so agreement is looser in fast motion.
_TOLERANCE_PX, _TOLERANCE_SHARE = 0.7, 0.25


def find_warp(before: MatLike, after: MatLike) -> Floats | None:
    """A 2×3 matrix that gives a point's shift from its x, y and 1. None unless the picture moves as a whole."""
    if min(before.shape) < 3 * _WINDOW_PX:  # all points would see the same, and agree
        return None
    grid = _grid(*before.shape)
    moved, is_found, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        grid,
        grid.copy(),
        winSize=(_WINDOW_PX, _WINDOW_PX),
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
        flags=cv2.OPTFLOW_LK_GET_MIN_EIGENVALS,
        minEigThreshold=_LEAST_TEXTURE,
    )
    points, moved = grid[is_found.ravel() > 0], moved[is_found.ravel() > 0]
    if len(points) < _FEWEST_POINTS:
        return None
    tolerance_px = _TOLERANCE_PX + _TOLERANCE_SHARE * float(np.hypot(*np.median(moved - points, axis=0)))
    matrix, agrees = cv2.estimateAffine2D(points, moved, ransacReprojThreshold=tolerance_px, maxIters=100)
    agreeing = points[agrees.ravel() > 0]
    if len(agreeing) < max(_FEWEST_POINTS, _LEAST_AGREEING * len(points)):
        return None
    warp: Floats = matrix - np.eye(2, 3)
    is_spread = _area(agreeing) >= _LEAST_AREA * _area(grid)
    return warp if is_spread and np.abs(warp[:, :2]).max() < _MOST_DEFORMATION else None


@cache
def _grid(height_px: int, width_px: int) -> NDArray[np.float32]:
    spacing_px = np.sqrt(width_px * height_px / _POINTS)
    x_px, y_px = np.meshgrid(*(np.arange(spacing_px / 2, side_px, spacing_px) for side_px in (width_px, height_px)))
    return np.column_stack([x_px.ravel(), y_px.ravel()]).astype(np.float32)


def _area(points: NDArray[np.float32]) -> float:
    return cv2.contourArea(cv2.convexHull(points))
