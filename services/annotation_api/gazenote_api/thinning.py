from typing import TypeVar

import numpy as np

Point = TypeVar("Point")


def thin(points: list[Point], count: int) -> list[Point]:
    """Evenly, keeping the first and the last."""
    return [points[index] for index in np.linspace(0, len(points) - 1, min(len(points), count)).round().astype(int)]
