"""A recording's events, and its trials and exclusions."""

from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from gazenote.schemas.base import Id, Input, Name, Output, Prose, Time
from gazenote.schemas.labels import FileQuery

IntervalKind = Literal["trial", "exclusion"]

MAX_INTERVALS = 100_000  # in a project
MAX_RECORDING_INTERVALS = 5000


class RecordingEvent(Output):
    name: str
    time_ms: float
    vendor_time: str = Field(description="On the vendor's clock and in its unit.")


class EventName(Output):
    name: str
    count: int
    recording_count: int


class NewInterval(Input):
    """A recording has one interval with the same kind, name and times, however often it is sent."""

    kind: IntervalKind
    name: Name
    reason: Prose = Field("", description="Why it is excluded.")
    start_ms: Time
    end_ms: Time

    @model_validator(mode="after")
    def _is_forwards(self) -> Self:
        if self.end_ms <= self.start_ms:
            raise ValueError("end_ms must be after start_ms")
        return self


class IntervalChange(Input):
    """Fields that are left out stay as they are."""

    kind: IntervalKind | None = None
    name: Name | None = None
    reason: Prose | None = None
    start_ms: Time | None = None
    end_ms: Time | None = None


class IntervalSpan(Output):
    """Holds the fixations whose midpoint is from `start_ms` to before `end_ms`."""

    recording_id: UUID
    recording: str
    kind: IntervalKind
    name: str
    reason: str
    start_ms: float
    end_ms: float
    fixation_count: int


class Interval(IntervalSpan):
    id: int


class RecordingIntervals(Output):
    intervals: list[Interval] = Field(description="In time order.")
    excluded_positions: list[int]


class IntervalIds(Input):
    ids: list[Id] = Field(max_length=MAX_INTERVALS)


class IntervalBatch(Input):
    recording_id: UUID | None = Field(None, description="Null for all of the project's recordings.")
    preview: bool = Field(False, description="Only say what would be stored.")


class EventPairs(IntervalBatch):
    """Each start event pairs with the next end event. Letter case does not matter.

    A `*` in a name matches any text. It names the interval, and where both names have one, it must match the same.
    With the same name for both, each interval lasts from one such event to the next.
    An interval from the recording's start lasts to the first such event, and one to its end starts at the last.
    """

    kind: IntervalKind = "trial"
    start: Name | None = Field(None, description="An event's name. Null for from the recording's start.")
    end: Name | None = Field(None, description="An event's name. Null for up to the recording's end.")
    alternate: bool = Field(False, description="With the same name for both: the events start and end in turn.")
    name: Name | None = Field(None, description="Of the intervals. A `*` in it is what was matched, or else a count.")
    reason: Prose = ""

    @model_validator(mode="after")
    def _names_events(self) -> Self:
        if self.start is None and self.end is None:
            raise ValueError("name a start event, an end event or both")
        if any(name and name.count("*") > 1 for name in (self.start, self.end, self.name)):
            raise ValueError("a name can have only one *")
        return self


class IntervalImportQuery(FileQuery):
    kind: IntervalKind | None = Field(None, description="For the rows that have none.")
    preview: bool = False


class IntervalOutcome(Output):
    """What was stored, or what would be."""

    intervals: list[IntervalSpan] = Field(description="The first 1,000 that were found, new or not.")
    added_count: int
    unchanged_count: int = Field(description="Those that were there already.")
    removed_count: int = Field(description="Exclusions outside the trials that no longer fit the trials.")
    added_ids: list[int] = Field(description="Empty in a preview. Removing these takes the step back.")
    recording_count: int = Field(description="Of those in which intervals were found.")
    passed_over: list[str] = Field(description="The recordings with no such pair of events, or with no trial.")
    unpaired_start_count: int
    unpaired_end_count: int
    warnings: list[str] = Field(description="Sentences on what was passed over, unpaired or looks wrong.")
