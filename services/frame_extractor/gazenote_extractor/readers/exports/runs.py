"""Fixations in tables that have a row for each gaze sample and say which fixation it belongs to."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from gazenote.errors import BadInput
from gazenote.schemas import MAX_FIXATIONS
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import Flags, Floats, Ints

_MAX_STEP_MS = 50


@dataclass(frozen=True)
class Runs:
    ids: list[str]
    first_rows: Ints
    last_rows: Ints
    rows: Ints
    run_of_row: Ints

    @classmethod
    def find(
        cls, source: File, is_fixation: Flags, index: Floats | None, warnings: list[str], changes: Flags | None = None
    ) -> Self:
        """By the vendor's index. Without one, consecutive rows are a fixation until `changes`, numbered from 1."""
        if index is None or np.isnan(index[is_fixation]).all():
            starts = np.append(True, ~is_fixation[:-1]) | (False if changes is None else changes)
            index = (is_fixation & starts).cumsum().astype(float)
        rows = np.flatnonzero(is_fixation & ~np.isnan(index))
        if lost_count := is_fixation.sum() - len(rows):
            warnings.append(f"{lost_count:,} fixation rows in {source.shown} have no index, and count as gaze only.")
        is_first = np.diff(index[rows], prepend=np.nan) != 0
        if is_first.sum() > MAX_FIXATIONS:
            raise BadInput(f"A recording in {source.shown} has more than {MAX_FIXATIONS:,} fixations, the limit.")
        first_rows, last_rows = rows[is_first], rows[np.roll(is_first, -1)]
        return cls(distinct_ids(index[first_rows]), first_rows, last_rows, rows, is_first.cumsum() - 1)

    def means(self, values: Floats) -> Floats:
        """NaN for a fixation that has no value."""
        is_known = ~np.isnan(values[self.rows])
        sums = np.bincount(self.run_of_row, np.where(is_known, values[self.rows], 0), len(self.ids))
        counts = np.bincount(self.run_of_row, is_known, len(self.ids))
        means: Floats = np.round(sums / np.where(counts > 0, counts, np.nan), 6)
        return means


def usual_step(times: Floats) -> float:
    steps = np.diff(times)
    return float(np.median(steps[steps > 0])) if steps.any() else 0


def half_step_ms(time_ms: Floats) -> float:
    """How far a fixation reaches beyond its first and last sample. Nothing, if the rows are not samples."""
    step_ms = usual_step(time_ms)
    return step_ms / 2 if step_ms <= _MAX_STEP_MS else 0


def as_texts(numbers: Floats) -> list[str]:
    """As the table has them, but for trailing zeros."""
    return [np.format_float_positional(number, trim="-") for number in numbers]


def distinct_ids(index: Floats) -> list[str]:
    """An index can start again, as in each trial. Then the second 7 is `7-2`."""
    counts, ids = Counter[str](), []
    for text in as_texts(index):
        counts[text] += 1
        ids.append(text if counts[text] == 1 else f"{text}-{counts[text]}")
    return ids
