"""The markers in a recording, such as those that an experiment's program sent."""

from collections.abc import Sequence
from uuid import UUID

from gazenote.schemas import EventName, RecordingEvent
from gazenote_api.store.database import Db


async def add(db: Db, recording_id: UUID, events: Sequence[RecordingEvent]) -> None:
    await db.copy_records_to_table(
        "recording_events",
        records=[(recording_id, place, e.name, e.time_ms, e.vendor_time) for place, e in enumerate(events)],
    )


async def of_recording(db: Db, project_id: UUID, recording_id: UUID) -> list[RecordingEvent]:
    rows = await db.fetch(
        """
        SELECT e.name, time_ms + coalesce((settings -> 'shift_ms')::float8, 0) AS time_ms, vendor_time
        FROM recording_events e JOIN recordings r ON r.id = recording_id
        WHERE project_id = $1 AND r.id = $2 ORDER BY position
        """,
        project_id,
        recording_id,
    )
    return [RecordingEvent(**row) for row in rows]


async def names(db: Db, project_id: UUID) -> list[EventName]:
    rows = await db.fetch(
        """
        SELECT e.name, count(*), count(DISTINCT r.id) AS recording_count
        FROM recording_events e JOIN recordings r ON r.id = recording_id WHERE project_id = $1 GROUP BY 1 ORDER BY 1
        """,
        project_id,
    )
    return [EventName(**row) for row in rows]
