"""Participants are known by pseudonyms alone."""

from uuid import UUID

from gazenote_api.store.database import Db


async def for_digest(db: Db, project_id: UUID, digest: str | None) -> UUID:
    """Without a digest of the vendor's name for them, each recording is of a participant of its own."""
    participant_id: UUID = await db.fetchval(
        """
        INSERT INTO participants (project_id, digest, pseudonym)
        SELECT $1, $2, 'P' || coalesce(max(substring(pseudonym FROM '^[Pp]([0-9]+)$')::numeric) + 1, 1)
        FROM participants WHERE project_id = $1
        ON CONFLICT (project_id, digest) DO UPDATE SET digest = $2 RETURNING id
        """,
        project_id,
        digest,
    )
    return participant_id


async def assign(db: Db, project_id: UUID, recording_id: UUID, pseudonym: str) -> None:
    participant_id = await db.fetchval(
        "SELECT id FROM participants WHERE project_id = $1 AND lower(pseudonym) = lower($2)", project_id, pseudonym
    ) or await db.fetchval(
        "INSERT INTO participants (project_id, pseudonym) VALUES ($1, $2) RETURNING id", project_id, pseudonym
    )
    await db.execute(
        "UPDATE recordings SET participant_id = $3 WHERE project_id = $1 AND id = $2 AND state <> 'failed'",
        project_id,
        recording_id,
        participant_id,
    )
    await drop_unused(db, project_id)


async def drop_unused(db: Db, project_id: UUID) -> None:
    await db.execute(
        "DELETE FROM participants p WHERE project_id = $1"
        " AND NOT EXISTS (SELECT FROM recordings WHERE project_id = $1 AND participant_id = p.id)",
        project_id,
    )
