"""The ways in which intervals are made and changed. Each needs the project's lock, unless it is a preview."""

import asyncio
from collections.abc import Collection, Iterator
from uuid import UUID

from gazenote.errors import BadInput
from gazenote.schemas import (
    EventPairs,
    Interval,
    IntervalBatch,
    IntervalChange,
    IntervalImportQuery,
    IntervalOutcome,
    NewInterval,
    Recording,
)
from gazenote.tables import Table
from gazenote_api.errors import Conflict
from gazenote_api.intervals import pairs, table
from gazenote_api.intervals.batch import OUTSIDE, Batch, is_outside
from gazenote_api.intervals.merging import Known
from gazenote_api.store import events, intervals, recordings
from gazenote_api.store.database import Db
from gazenote_api.store.intervals import Span
from gazenote_api.wording import counted, listed

_MAX_NAMED = 5


async def mark(db: Db, project_id: UUID, recording_id: UUID, new: NewInterval) -> Interval:
    (recording,), span = await _recordings(db, project_id, recording_id), Span(**dict(new))
    await Batch(db, project_id, preview=False).add(recording, [span])
    return next(filter(Known([span]).find, await intervals.of_recording(db, project_id, recording_id)))


async def change(db: Db, project_id: UUID, recording_id: UUID, interval_id: int, wish: IntervalChange) -> Interval:
    old = await intervals.get(db, project_id, recording_id, interval_id)
    span = Span(**old.model_dump(include={*Span._fields}) | wish.model_dump(exclude_none=True))
    if span.end_ms <= span.start_ms:
        raise BadInput("end_ms must be after start_ms.")
    others = [other for other in await intervals.of_recording(db, project_id, recording_id) if other.id != old.id]
    if Known(others).find(span):
        raise Conflict(f"This recording has the {span.kind} “{span.name}” with these times already.")
    await intervals.update(db, {interval_id: span})
    await intervals.refresh(db, project_id, recording_id)
    return await intervals.get(db, project_id, recording_id, interval_id)


async def remove(db: Db, project_id: UUID, ids: Collection[int], recording_id: UUID | None = None) -> None:
    for changed_id in await intervals.delete(db, project_id, ids, recording_id):
        await intervals.refresh(db, project_id, changed_id)


async def from_table(db: Db, project_id: UUID, read: Table, query: IntervalImportQuery) -> IntervalOutcome:
    stored, batch = await _recordings(db, project_id), Batch(db, project_id, query.preview)
    spans = await asyncio.to_thread(table.spans_in, read, {r.name: r.id for r in stored}, query.kind)
    for recording in stored:
        if recording.id in spans:
            await batch.add(recording, spans[recording.id])
    return batch.outcome()


async def from_events(db: Db, project_id: UUID, wish: EventPairs) -> IntervalOutcome:
    batch, passed_over, with_unpaired, starts, ends = Batch(db, project_id, wish.preview), [], [], 0, 0
    for recording in await _recordings(db, project_id, wish.recording_id):
        marks = await events.of_recording(db, project_id, recording.id)
        first_ms, last_ms = await intervals.extent(db, recording.id)
        paired = await asyncio.to_thread(pairs.pair, marks, wish, first_ms, last_ms)
        if paired.spans:
            edges = None if wish.start else first_ms, None if wish.end else last_ms
            await batch.add(recording, paired.spans, moves_with_events=True, edges=edges)
        else:
            passed_over.append(recording.name)
        if paired.unpaired_start_count or paired.unpaired_end_count:
            with_unpaired.append(recording.name)
        starts, ends = starts + paired.unpaired_start_count, ends + paired.unpaired_end_count
    warnings = [f"There is no such pair of events in {_some(passed_over)}."] if passed_over else []
    for count, which, partner in (starts, "start event", "end"), (ends, "end event", "start"):
        if count:
            warnings.append(f"No {partner} was found for {counted(count, which)}.")
    if with_unpaired:
        warnings.append(f"The unpaired events are in {_some(with_unpaired)}.")
    return batch.outcome(warnings, passed_over, (starts, ends))


async def exclude_outside(db: Db, project_id: UUID, wish: IntervalBatch) -> IntervalOutcome:
    batch, passed_over = Batch(db, project_id, wish.preview), []
    for recording in await _recordings(db, project_id, wish.recording_id):
        stored = await intervals.of_recording(db, project_id, recording.id)
        if trials := [interval for interval in stored if interval.kind == "trial"]:
            extent = await intervals.extent(db, recording.id)
            gaps, earlier = [*_gaps(trials, *extent)], [*filter(is_outside, stored)]
            moves = await intervals.has_trials_from_events(db, recording.id)
            await batch.add(recording, gaps, moves_with_events=moves, edges=extent, replacing=earlier)
        else:
            passed_over.append(recording.name)
    warnings = [f"There is no trial in {_some(passed_over)}, so nothing changes there."] if passed_over else []
    return batch.outcome(warnings, passed_over)


def _gaps(trials: list[Interval], first_ms: float, last_ms: float) -> Iterator[Span]:
    reached_ms = first_ms
    for start_ms, end_ms in [*((trial.start_ms, trial.end_ms) for trial in trials), (last_ms, last_ms)]:
        if reached_ms < min(start_ms, last_ms):
            yield Span("exclusion", OUTSIDE, "", reached_ms, min(start_ms, last_ms))
        reached_ms = max(reached_ms, end_ms)


async def _recordings(db: Db, project_id: UUID, only: UUID | None = None) -> list[Recording]:
    if only is None:
        return [recording for recording in await recordings.of_project(db, project_id) if recording.state != "failed"]
    recording = await recordings.get(db, project_id, only)
    if recording.state == "failed":
        raise Conflict(f"“{recording.name}” could not be imported, so it has no intervals.")
    return [recording]


def _some(names: list[str]) -> str:
    return listed(names) if len(names) <= _MAX_NAMED else f"{len(names):,} recordings, such as {listed(names[:2])}"
