"""What a vendor's reader provides. It says what the files hold; matching times to frames is not its job."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from gazenote.errors import BadInput
from gazenote.extraction import MAX_FIXATIONS
from gazenote.tables import Table, read_table
from gazenote_extractor.files import File, Folder
from gazenote_extractor.frame_index import Floats, Ints

_MAX_ID_CHARACTERS = 100
_MAX_MAGNITUDE = 1e15
_SUMMARY_IDS = ("total", "grand total", "sum", "mean", "average", "median")


@dataclass(frozen=True)
class Fixations:
    """In the file's order. Times are on the vendor's clock, and positions in the vendor's coordinates."""

    source: File
    ids: list[str]
    vendor_starts: list[str]
    vendor_ends: list[str]
    start_ms: Floats
    end_ms: Floats
    x: Floats
    y: Floats

    @property
    def time_order(self) -> Ints:
        return np.lexsort((self.end_ms, self.start_ms))


@dataclass(frozen=True)
class Gaze:
    """On the same clock and in the same coordinates as the fixations. Lost gaze is NaN."""

    time_ms: Floats = field(default_factory=lambda: np.empty(0))
    x: Floats = field(default_factory=lambda: np.empty(0))
    y: Floats = field(default_factory=lambda: np.empty(0))
    confidence: Floats = field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True)
class FrameTimes:
    source: File
    time_ms: Floats

    def __post_init__(self) -> None:
        if not len(self.time_ms):
            raise BadInput(f"{self.source.shown} holds no frame times.")
        if len(backwards := np.flatnonzero(np.diff(self.time_ms) < 0)):
            raise BadInput(
                f"{self.source.shown}: time runs backwards at frame {backwards[0] + 1}, so fixations cannot be matched "
                "to frames. The clock may have been set during the recording."
            )


class Reader(ABC):
    """One recording's files. A method raises BadInput if the file that it needs is missing or faulty."""

    format: ClassVar[str]
    looks_for: ClassVar[str]  # for the message to a user whose files no reader knows
    # Whether positions are shares of the frame from its bottom left, rather than pixels from its top left.
    is_normalised_bottom_up: ClassVar[bool] = False

    root: Folder

    @classmethod
    @abstractmethod
    def recognise(cls, folder: Folder) -> Self | None:
        """The recording whose own folder this is, even if it is incomplete. Reads only the files' beginnings."""

    @property
    @abstractmethod
    def files(self) -> list[File]:
        """All that reading needs. A folder with only these files is recognised as the same recording."""

    @property
    def format_name(self) -> str:
        return self.format

    @property
    def inner_folders(self) -> list[Folder]:
        """The folders in `root` that are part of this recording, and are not searched for others."""
        return []

    @abstractmethod
    def video(self) -> File: ...

    @abstractmethod
    def fixations(self) -> Fixations: ...

    def frame_times(self) -> FrameTimes | None:
        """Each frame's time on the vendor's clock. None if the clock is the video's, from its first frame."""
        return None

    def gaze(self) -> Gaze:
        return Gaze()


def read_fixation_table(source: File, id_column: str, *number_columns: str) -> tuple[Table, list[Floats]]:
    """A table with at least one row and an id of its own in each, and its numbers."""
    with source.open() as file:
        table = read_table(file, source.shown, [id_column, *number_columns], max_rows=MAX_FIXATIONS)
    if not table.row_numbers:
        raise BadInput(f"{source.shown} has a header but no fixations.")
    _check_ids(table, id_column)
    table = table.with_decimal_points(*number_columns)
    numbers = [np.array(table.numbers(column)) for column in number_columns]
    for column, values in zip(number_columns, numbers, strict=True):
        refuse_rows(table, np.abs(values) > _MAX_MAGNITUDE, f"{column} is too large. Check its unit.")
    return table, numbers


def refuse_rows(table: Table, is_faulty: NDArray[np.bool_], cause: str) -> None:
    if is_faulty.any():
        raise table.problem(int(is_faulty.argmax()), cause)


def _check_ids(table: Table, column: str) -> None:
    first_rows: dict[str, int] = {}
    for index, vendor_id in enumerate(table.columns[column]):
        if not vendor_id:
            raise table.problem(index, f"{column} is empty. Every fixation needs an id.")
        if vendor_id.casefold().rstrip(":") in _SUMMARY_IDS:
            raise table.problem(index, f"{vendor_id!r} is a summary, not a fixation. Remove the row.")
        if len(vendor_id) > _MAX_ID_CHARACTERS:
            raise table.problem(index, f"{column} is longer than {_MAX_ID_CHARACTERS} characters.")
        if vendor_id in first_rows:
            cause = f"{column} {vendor_id} is already in row {first_rows[vendor_id]}. Each id may occur only once."
            raise table.problem(index, cause)
        first_rows[vendor_id] = table.row_numbers[index]
