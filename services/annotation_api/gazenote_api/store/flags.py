from uuid import UUID

from gazenote.schemas import Flag
from gazenote_api.store.database import Db


async def put(db: Db, fixation_id: int, user_id: UUID, note: str | None) -> None:
    await db.execute("DELETE FROM flags WHERE fixation_id = $1", fixation_id)
    if note is not None:
        await db.execute(
            "INSERT INTO flags (fixation_id, user_id, note) VALUES ($1, $2, $3)", fixation_id, user_id, note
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
