"""Earlier uploads of the same paths and sizes, whose files need not be sent again."""

from uuid import UUID

from gazenote.schemas import UploadOutcome
from gazenote_api.errors import Conflict
from gazenote_api.store.database import Db

# Sending the files again is how a recording that was deleted, or that failed in any way, gets another try.
_IS_INTACT = """
    NOT EXISTS (
        SELECT FROM jsonb_array_elements(earlier.outcomes) outcome WHERE NOT EXISTS (
            SELECT FROM recordings
            WHERE id = (outcome ->> 'recording_id')::uuid AND state <> 'failed' AND playback <> 'failed'
        )
    )
"""


async def unfinished(db: Db, project_id: UUID, user_id: UUID, listing_digest: str) -> UUID | None:
    query = """
        SELECT id FROM uploads WHERE project_id = $1 AND user_id = $2 AND listing_digest = $3 AND state = 'receiving'
        ORDER BY touched_at DESC
    """
    upload_id: UUID | None = await db.fetchval(query, project_id, user_id, listing_digest)
    return upload_id


async def repeat_finished(db: Db, upload_id: UUID) -> None:
    """If such files were imported before, a new upload starts as if they had arrived, with their checksums."""
    await db.execute(
        f"""
        WITH twin AS (
            SELECT earlier.id, earlier.checksums
            FROM uploads earlier JOIN uploads later USING (project_id, listing_digest)
            WHERE later.id = $1 AND earlier.state = 'done' AND earlier.repeats IS NULL AND {_IS_INTACT}
            ORDER BY earlier.touched_at DESC LIMIT 1
        ), noted AS (UPDATE uploads SET repeats = twin.id FROM twin WHERE uploads.id = $1)
        UPDATE upload_files f SET received = true, received_bytes = size, checksum = twin.checksums[ranked.rank]
        FROM twin,
            (SELECT index, row_number() OVER (ORDER BY index) AS rank FROM upload_files WHERE upload_id = $1) ranked
        WHERE f.upload_id = $1 AND f.index = ranked.index
        """,
        upload_id,
    )


async def repeated_outcomes(db: Db, upload_id: UUID) -> list[UploadOutcome] | None:
    """None if the upload repeats no other."""
    row = await db.fetchrow(
        f"""
        SELECT earlier.outcomes, later.listing_digest IS NOT NULL AND {_IS_INTACT} AS holds
        FROM uploads later JOIN uploads earlier ON earlier.id = later.repeats WHERE later.id = $1
        """,
        upload_id,
    )
    if row and not row["holds"]:
        raise Conflict("What these files gave before has changed meanwhile. Send them in a new upload.")
    return [UploadOutcome(**outcome | {"duplicate": True}) for outcome in row["outcomes"]] if row else None
