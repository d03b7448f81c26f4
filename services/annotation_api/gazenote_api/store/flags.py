from uuid import UUID

from gazenote.keys import RecordingKeys
from gazenote.schemas import Flag
from gazenote_api.store.database import Db


async def put(db: Db, fixation_id: int, user_id: UUID, note: str | None) -> None:
    await db.execute("DELETE FROM flags WHERE fixation_id = $1", fixation_id)
    if note is not None:
        await db.execute(
            "INSERT INTO flags (fixation_id, user_id, note) VALUES ($1, $2, $3)", fixation_id, user_id, note
        )


async def move_to_nearest(db: Db, old: RecordingKeys, new: RecordingKeys, later_by_ms: float) -> None:
    await db.execute(
        """
        WITH moved AS (
            DELETE FROM flags USING fixations f WHERE f.id = fixation_id AND f.recording_id = $1 AND f.revision = $2
            RETURNING flags.*, f.start_ms + f.end_ms + 2 * $4::float8 AS twice_middle_ms
        )
        INSERT INTO flags (fixation_id, user_id, note, at)
        SELECT nearest.id, (array_agg(user_id ORDER BY at))[1],
            coalesce(string_agg(nullif(note, ''), E'\\n' ORDER BY twice_middle_ms), ''), min(at)
        FROM moved, LATERAL (
            SELECT id FROM fixations WHERE recording_id = $1 AND revision = $3
            ORDER BY abs(start_ms + end_ms - twice_middle_ms), position LIMIT 1
        ) nearest GROUP BY nearest.id
        """,
        old.recording_id,
        old.revision,
        new.revision,
        later_by_ms,
    )


async def of_recording(db: Db, project_id: UUID, recording_id: UUID) -> list[Flag]:
    rows = await db.fetch(
        """
        SELECT position, note FROM flags JOIN current_fixations f ON f.id = fixation_id
        WHERE project_id = $1 AND recording_id = $2 ORDER BY position
        """,
        project_id,
        recording_id,
    )
    return [Flag(**row) for row in rows]
