"""The units of time that a column's name can state."""

from typing import Literal

import numpy as np

from gazenote.tables import Header
from gazenote_extractor.frame_index import Floats

Unit = Literal["s", "ms", "µs", "ns"]

_SPELLINGS: dict[str, Unit] = {"ms": "ms", "s": "s", "µs": "µs", "us": "µs", "ns": "ns"}
_PER_MS = {"ms": 1, "µs": 1000, "ns": 1_000_000}


def time_column(header: Header, quantity: str, *, may_be_bare: bool = False) -> tuple[str, Unit | None] | None:
    """Its name and unit, if it is there. An unknown unit is refused."""
    found = header.with_unit(quantity, [*_SPELLINGS, *[""] * may_be_bare])
    return (found[0], _SPELLINGS.get(found[1])) if found else None


def in_ms(times: Floats, unit: Unit) -> Floats:
    with np.errstate(over="ignore"):
        return np.round(times * 1000, 6) if unit == "s" else times / _PER_MS[unit]
