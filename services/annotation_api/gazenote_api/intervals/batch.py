"""Many intervals at once: all are stored or none, and none twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from gazenote.errors import BadInput
from gazenote.keys import RecordingKeys
from gazenote.schemas import MAX_INTERVALS, MAX_RECORDING_INTERVALS, Interval, IntervalOutcome, IntervalSpan, Recording
from gazenote_api.intervals.merging import Known
from gazenote_api.store import intervals
from gazenote_api.store.database import Db
from gazenote_api.store.intervals import Edges, Span
from gazenote_api.wording import counted

OUTSIDE = "outside the trials"

_MAX_LISTED = 1000


@dataclass
class Batch:
    db: Db
    project_id: UUID
    preview: bool
    _room: int | None = None
    _listed: list[IntervalSpan] = field(default_factory=list)
    _added_ids: list[int] = field(default_factory=list)
    _added_count: int = 0
    _found_count: int = 0
    _removed_count: int = 0
    _recording_count: int = 0
    _empty_count: int = 0
    _has_outdated_exclusions: bool = False

    async def add(
        self,
        recording: Recording,
        spans: Sequence[Span],
        *,
        moves_with_events: bool = False,
        edges: Edges = (None, None),
        replacing: Sequence[Interval] = (),
    ) -> None:
        """One that is there already only takes the new reason, if one is given."""
        stored = await intervals.of_recording(self.db, self.project_id, recording.id)
        known, wanted = Known(stored), Known(spans)
        new, reasoned = [], {}
        for span in spans:
            twin = known.find(span)
            if twin is None:
                known.add(span)
                new.append(span)
            elif isinstance(twin, Interval) and span.reason not in ("", twin.reason):
                reasoned[twin.id] = Span(twin.kind, twin.name, span.reason, twin.start_ms, twin.end_ms)
        gone = [interval.id for interval in replacing if not wanted.find(interval)]
        await self._take_room(recording, len(stored), len(new) - len(gone))
        await self._list(recording, spans)
        self._added_count += len(new)
        self._removed_count += len(gone)
        if any(span.kind == "trial" for span in new) and any(map(is_outside, stored)):
            self._has_outdated_exclusions = True
        if not self.preview and (new or gone or reasoned):
            await intervals.delete(self.db, self.project_id, gone)
            await intervals.update(self.db, reasoned)
            self._added_ids += await intervals.add(
                self.db, recording.id, new, moves_with_events=moves_with_events, edges=edges
            )
            await intervals.refresh(self.db, self.project_id, recording.id)

    async def _take_room(self, recording: Recording, stored_count: int, more: int) -> None:
        if stored_count + more > MAX_RECORDING_INTERVALS:
            raise BadInput(
                f"“{recording.name}” would have {stored_count + more:,} intervals. "
                f"The limit is {MAX_RECORDING_INTERVALS:,} in a recording."
            )
        if self._room is None:
            self._room = MAX_INTERVALS - await intervals.count(self.db, self.project_id)
        self._room -= more
        if self._room < 0:
            raise BadInput(f"The project would have more than {MAX_INTERVALS:,} intervals, which is the limit.")

    async def _list(self, recording: Recording, spans: Sequence[Span]) -> None:
        times = await intervals.midpoints(self.db, RecordingKeys(self.project_id, recording.id, recording.revision))
        self._found_count += len(spans)
        self._recording_count += bool(spans)
        for span in spans:
            count = len(times.between(span.start_ms, span.end_ms))
            self._empty_count += not count and not is_outside(span)
            if len(self._listed) < _MAX_LISTED:
                place = {"recording_id": recording.id, "recording": recording.name}
                self._listed.append(IntervalSpan(**place, **span._asdict(), fixation_count=count))

    def outcome(
        self, warnings: Sequence[str] = (), passed_over: Sequence[str] = (), unpaired: Sequence[int] = (0, 0)
    ) -> IntervalOutcome:
        warnings = [*warnings]
        if self._empty_count:
            warnings.append(
                f"There is no fixation in {counted(self._empty_count, 'interval')}. "
                "Times are milliseconds from the video's first frame."
            )
        if self._has_outdated_exclusions:
            warnings.append("What is outside the earlier trials stays excluded. Exclude outside the trials again.")
        return IntervalOutcome(
            intervals=self._listed,
            added_count=self._added_count,
            unchanged_count=self._found_count - self._added_count,
            removed_count=self._removed_count,
            added_ids=self._added_ids,
            recording_count=self._recording_count,
            passed_over=[*passed_over],
            unpaired_start_count=unpaired[0],
            unpaired_end_count=unpaired[1],
            warnings=warnings,
        )


def is_outside(interval: Interval | Span) -> bool:
    return (interval.kind, interval.name) == ("exclusion", OUTSIDE)
