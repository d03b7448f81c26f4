"""Trials and exclusions. A change needs the project's lock, and ends with `refresh`."""

from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

import numpy as np

from gazenote.keys import RecordingKeys
from gazenote.schemas import Interval, IntervalKind
from gazenote_api.errors import NotFound
from gazenote_api.midpoints import Midpoints
from gazenote_api.store import exclusions, fixations, recordings
from gazenote_api.store.database import Db

_SELECT = """
    SELECT i.id, recording_id, r.name AS recording, kind, i.name, reason, start_ms, end_ms, i.fixation_count
    FROM intervals i JOIN recordings r ON r.id = recording_id WHERE project_id = $1
"""
_ORDER = "ORDER BY lower(r.name), start_ms, end_ms, i.id"
_SHIFT = "coalesce((r.settings -> 'shift_ms')::float8, 0)"


class Span(NamedTuple):
    kind: IntervalKind
    name: str
    reason: str
    start_ms: float
    end_ms: float


async def of_project(db: Db, project_id: UUID) -> list[Interval]:
    return [Interval(**row) for row in await db.fetch(f"{_SELECT} {_ORDER}", project_id)]


async def of_recording(db: Db, project_id: UUID, recording_id: UUID) -> list[Interval]:
    return [Interval(**row) for row in await db.fetch(f"{_SELECT} AND r.id = $2 {_ORDER}", project_id, recording_id)]


async def get(db: Db, project_id: UUID, recording_id: UUID, interval_id: int) -> Interval:
    row = await db.fetchrow(f"{_SELECT} AND r.id = $2 AND i.id = $3", project_id, recording_id, interval_id)
    if row is None:
        raise NotFound("interval")
    return Interval(**row)


async def count(db: Db, project_id: UUID) -> int:
    return int(await db.fetchval(f"SELECT count(*) FROM ({_SELECT}) listed", project_id))


async def has_trials_from_events(db: Db, recording_id: UUID) -> bool:
    query = "SELECT EXISTS (SELECT FROM intervals WHERE recording_id = $1 AND kind = 'trial' AND shift_ms IS NOT NULL)"
    return bool(await db.fetchval(query, recording_id))


async def add(db: Db, recording_id: UUID, spans: Sequence[Span], *, moves_with_events: bool) -> list[int]:
    if not spans:
        return []
    rows = await db.fetch(
        f"""
        INSERT INTO intervals (recording_id, shift_ms, kind, name, reason, start_ms, end_ms)
        SELECT r.id, CASE WHEN $2 THEN {_SHIFT} END, new.*
        FROM recordings r, unnest($3::text[], $4::text[], $5::text[], $6::float8[], $7::float8[]) new
        WHERE r.id = $1 RETURNING id
        """,
        recording_id,
        moves_with_events,
        *zip(*spans, strict=True),
    )
    return [row["id"] for row in rows]


async def update(db: Db, spans: dict[int, Span]) -> None:
    query = "UPDATE intervals SET kind = $2, name = $3, reason = $4, start_ms = $5, end_ms = $6 WHERE id = $1"
    await db.executemany(query, [(interval_id, *span) for interval_id, span in spans.items()])


async def delete(db: Db, project_id: UUID, ids: Collection[int], recording_id: UUID | None = None) -> set[UUID]:
    """Returns the recordings that had any of them."""
    rows = await db.fetch(
        """
        DELETE FROM intervals i USING recordings r
        WHERE r.id = recording_id AND project_id = $1 AND i.id = ANY($2) AND r.id = coalesce($3, r.id) RETURNING r.id
        """,
        project_id,
        list(ids),
        recording_id,
    )
    return {row["id"] for row in rows}


async def midpoints(db: Db, recording: RecordingKeys) -> Midpoints:
    return Midpoints(*await fixations.times_ms(db, recording))


async def refresh(db: Db, project_id: UUID, recording_id: UUID) -> None:
    """Brings all that follows from a recording's intervals up to date, after they or its fixations have changed."""
    await _follow_events(db, recording_id)
    recording = await recordings.keys(db, project_id, recording_id)
    times = await midpoints(db, recording)
    is_excluded, held = np.zeros(len(times), bool), []
    for interval in await of_recording(db, project_id, recording_id):
        positions = times.between(interval.start_ms, interval.end_ms)
        if interval.kind == "exclusion":
            is_excluded[positions] = True
        first, last = (positions.min(), positions.max()) if len(positions) else (0, -1)
        held.append((interval.id, len(positions), first, last + 1))
    await db.execute(
        """
        UPDATE intervals i SET fixation_count = new.count, first_position = new.first, stop_position = new.stop
        FROM unnest($1::bigint[], $2::int[], $3::int[], $4::int[]) new(id, count, first, stop)
        WHERE i.id = new.id AND (fixation_count, first_position, stop_position) <> (new.count, new.first, new.stop)
        """,
        *np.array(held, int).reshape(-1, 4).T.tolist(),
    )
    await exclusions.put(db, recording, np.flatnonzero(is_excluded))


async def _follow_events(db: Db, recording_id: UUID) -> None:
    await db.execute(
        f"""
        UPDATE intervals SET start_ms = start_ms + {_SHIFT} - shift_ms, shift_ms = {_SHIFT},
            end_ms = end_ms + {_SHIFT} - shift_ms
        FROM recordings r WHERE r.id = $1 AND recording_id = $1 AND shift_ms <> {_SHIFT}
        """,
        recording_id,
    )
