"""Which labels go on to which fixations when a recording's fixations are detected again."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Cause = Literal["gone", "clash", "merged"]
Spans = NDArray[np.float64]
"""[fixation, 2]: start and end, in order of start."""

_SHORTEST_MS = 1e-3  # so that a fixation without length can still overlap another


@dataclass(frozen=True)
class Moves:
    heirs: dict[int, int]  # for each new position that gets a label, the old position that it is from
    lost: dict[int, Cause]  # by old position


def plan_moves(old: Spans, new: Spans, aoi_ids: Mapping[int, int], automatic: Container[int] = ()) -> Moves:
    """A new fixation takes an AOI that covers over half of the time that it shares with old fixations.

    It takes none if it also holds most of a fixation with another label: a person saw two things there.
    Of agreeing labels it takes a person's before an `automatic` one, which a withdrawal would clear.
    """
    old, new = _with_length(old), _with_length(new)
    heirs: dict[int, int] = {}
    causes: dict[int, Cause] = {}
    agreeing: set[int] = set()
    for position, overlaps in _overlaps(old, new):
        # A sliver at the edge of both is a moved boundary, and says nothing of what was looked at.
        shared = {row: ms for row, ms in overlaps.items() if 2 * ms >= min(np.ptp(old[row]), np.ptp(new[position]))}
        by_aoi = defaultdict(list)
        for row in shared.keys() & aoi_ids.keys():
            by_aoi[aoi_ids[row]].append(row)
        labelled = [row for rows in by_aoi.values() for row in rows]
        if len(by_aoi) > 1:
            causes |= dict.fromkeys(labelled, "clash")
        elif 2 * sum(shared[row] for row in labelled) > sum(overlaps.values()):
            heirs[position] = max(sorted(labelled), key=lambda row: (row not in automatic, shared[row]))
            agreeing.update(labelled)
        else:
            causes |= dict.fromkeys(labelled, "merged")
    return Moves(heirs, {row: causes.get(row, "gone") for row in sorted(aoi_ids.keys() - agreeing)})


def _with_length(spans: Spans) -> Spans:
    return np.stack([spans[:, 0], np.maximum(spans[:, 1], spans[:, 0] + _SHORTEST_MS)], axis=1)


def _overlaps(old: Spans, new: Spans) -> Iterator[tuple[int, dict[int, float]]]:
    """For each new fixation, the time that it shares with each old one. A vendor's can overlap each other."""
    firsts = np.maximum.accumulate(old[:, 1]).searchsorted(new[:, 0], "right")
    stops = old[:, 0].searchsorted(new[:, 1])
    for position, ((start, end), first, stop) in enumerate(zip(new, firsts, stops, strict=True)):
        shared_ms = np.minimum(old[first:stop, 1], end) - np.maximum(old[first:stop, 0], start)
        rows = np.flatnonzero(shared_ms > 0)
        yield position, dict(zip((rows + first).tolist(), shared_ms[rows].tolist(), strict=True))
