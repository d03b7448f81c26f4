"""A recording's events, and its trials and exclusions."""

from typing import Literal
from uuid import UUID

from pydantic import Field

from gazenote.schemas.base import Input, Name, Output, Prose, Time

IntervalKind = Literal["trial", "exclusion"]


class RecordingEvent(Output):
    name: str
    time_ms: float
    vendor_time: str = Field(description="On the vendor's clock and in its unit.")


class EventName(Output):
    name: str
    count: int
    recording_count: int


class NewInterval(Input):
    kind: IntervalKind
    name: Name
    reason: Prose = Field("", description="Why it is excluded.")
    start_ms: Time
    end_ms: Time


class Interval(Output):
    """Holds the fixations whose midpoint is from `start_ms` to before `end_ms`."""

    id: int
    recording_id: UUID
    kind: IntervalKind
    name: str
    reason: str
    start_ms: float
    end_ms: float
    fixation_count: int


class RecordingIntervals(Output):
    intervals: list[Interval] = Field(description="In time order.")
    excluded_positions: list[int]
