"""The method in which a fixation is gaze that stays within an angle."""

import cv2
import numpy as np

from gazenote.schemas import DispersionDetection
from gazenote_extractor.detection.head import picture_steps, steady_directions
from gazenote_extractor.detection.lens import Lens, lengths
from gazenote_extractor.detection.motion import Motion
from gazenote_extractor.detection.runs import Runs
from gazenote_extractor.detection.track import ROUNDING_MS, Track
from gazenote_extractor.frame_index import Flags, Floats, Ints
from gazenote_extractor.heartbeat import beat

_BLOCK = 96
_PROBED_LAGS = 16
_EARLIER = np.tri(_BLOCK, dtype=bool)


def find_by_dispersion(track: Track, lens: Lens, motion: Motion | None, detection: DispersionDetection) -> Runs:
    time_ms, directions = track.time_ms, steady_directions(track.px, picture_steps(track, lens, motion), lens)
    chord = 2 * np.sin(np.radians(detection.max_deg) / 2)
    # For a fixation that starts at each sample, the earliest and the latest that it can end at.
    earliest = np.maximum(time_ms.searchsorted(time_ms + detection.min_ms - ROUNDING_MS), np.arange(len(time_ms)) + 1)
    latest = time_ms.searchsorted(time_ms + (detection.max_ms or np.inf) + ROUNDING_MS, "right") - 1
    latest = np.minimum(latest, track.stretch_bounds[1])
    starts = _possible_starts(directions, chord, earliest, latest)

    found, place = [], 0
    while place < len(starts):
        beat()
        first = starts[place]
        last = first + _count_close(directions[first : latest[first] + 1], chord) - 1
        if last >= earliest[first]:
            found.append((first, last))
        else:  # every start up to the last sample that is too far from the next one fails too
            is_far = _are_far(directions[last + 1 : last + 2], directions[first : last + 1], chord)[0]
            last = first + np.flatnonzero(is_far).max(initial=0)
        place = int(starts.searchsorted(last + 1))
    return Runs(*np.array(found, np.int64).reshape(-1, 2).T)


def _possible_starts(directions: Floats, chord: float, earliest: Ints, latest: Ints) -> Ints:
    """Rules out most starts at once, by some of the pairs in their shortest window."""
    count = len(directions)
    starts = np.flatnonzero(earliest <= latest)
    if not len(starts):
        return starts
    first_far = np.full(count, count)
    for lag in np.unique(np.linspace(1, np.median(earliest[starts] - starts), _PROBED_LAGS).astype(int))[::-1]:
        far = np.flatnonzero(lengths(directions[lag:] - directions[:-lag]) > chord)
        first_far[far] = far + lag
    first_far = np.minimum.accumulate(first_far[::-1])[::-1]
    return starts[earliest[starts] < first_far[starts]]


def _count_close(directions: Floats, chord: float) -> int:
    """How many from the first are all within `chord` of one another."""
    outline = directions[:0]
    for start in range(0, len(directions), _BLOCK):
        block = directions[start : start + _BLOCK]
        is_far = (_are_far(block, block, chord) & _EARLIER[: len(block), : len(block)]).any(axis=1)
        if start:
            outline = _outline(np.concatenate([outline, directions[start - _BLOCK : start]]))
            is_far |= _are_far(block, outline, chord).any(axis=1)
        if is_far.any():
            return start + int(is_far.argmax())
    return len(directions)


def _are_far(rows: Floats, columns: Floats, chord: float) -> Flags:
    rows, columns = rows - rows[0], columns - rows[0]
    are_far: Flags = lengths(rows)[:, None] ** 2 + lengths(columns) ** 2 - 2 * rows @ columns.T > chord**2
    return are_far


def _outline(directions: Floats) -> Floats:
    """Only these can be the farthest from another, so a long look costs no more than several short ones."""
    corners = cv2.convexHull((directions - directions[0])[:, :2].astype(np.float32), returnPoints=False)
    outline: Floats = directions[corners.ravel()]
    return outline
