"""Plain text for a terminal."""

import math
from collections.abc import Sequence
from typing import TypeVar

Point = TypeVar("Point")

_MOST_POINTS = 6


def percent(share: float | None) -> str:
    return "-" if share is None else f"{round(100 * share, 2):g}%"


def percent_at_least(bound: float | None) -> str:
    """Rounded down, so that a bound just under a target does not seem to reach it."""
    return percent(bound and math.floor(round(bound * 10_000, 6)) / 10_000)


def thinned(points: Sequence[Point]) -> Sequence[Point]:
    """Few enough for a line, and with the last."""
    return points[:: -max(1, math.ceil(len(points) / _MOST_POINTS))][::-1]


def paragraphs(*parts: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def columns(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """`sides` has a < or > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths, strict=True)).rstrip()
        for row in rows
    ]
