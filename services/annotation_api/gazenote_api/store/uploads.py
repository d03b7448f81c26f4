"""An upload is a set of files in which the frame extractor looks for recordings."""

from collections.abc import Collection
from pathlib import PurePosixPath
from uuid import UUID

from gazenote.keys import UploadKeys
from gazenote.names import name_after
from gazenote.schemas import NewUpload, UnfinishedUpload, Upload, UploadOutcome
from gazenote_api.errors import Conflict, NotFound
from gazenote_api.store import discards, recordings, upload_files
from gazenote_api.store.database import Db


async def create(db: Db, project_id: UUID, user_id: UUID, new: NewUpload, listing_digest: str) -> UUID:
    # Names the upload if nothing in it can be read.
    folder = name_after(PurePosixPath(new.files[0].path).parts[0])
    query = """
        INSERT INTO uploads (project_id, user_id, name, names, folder, listing_digest) VALUES ($1, $2, $3, $4, $5, $6)
        RETURNING id
    """
    upload_id: UUID = await db.fetchval(query, project_id, user_id, new.name, new.names, folder, listing_digest)
    return upload_id


async def get(db: Db, project_id: UUID, upload_id: UUID) -> Upload:
    row = await db.fetchrow(
        """
        SELECT id, state, outcomes, f.* FROM uploads, LATERAL (
            SELECT coalesce(array_agg(index ORDER BY index) FILTER (WHERE NOT received), '{}') AS wanted,
                coalesce(jsonb_object_agg(index, received_bytes), '{}') AS received
            FROM upload_files WHERE upload_id = $2 AND state = 'receiving'
        ) f
        WHERE project_id = $1 AND id = $2
        """,
        project_id,
        upload_id,
    )
    if row is None:
        raise NotFound("upload")
    return Upload(**row)


async def unfinished(db: Db, project_id: UUID, user_id: UUID) -> list[UnfinishedUpload]:
    query = """
        SELECT u.id, coalesce(name, folder) AS name, sum(received_bytes) AS received_bytes, sum(size) AS total_bytes
        FROM uploads u JOIN upload_files f ON f.upload_id = u.id
        WHERE project_id = $1 AND user_id = $2 AND state = 'receiving' AND repeats IS NULL
        GROUP BY u.id ORDER BY u.touched_at
    """
    return [UnfinishedUpload(**row) for row in await db.fetch(query, project_id, user_id)]


async def names(db: Db, upload_id: UUID) -> tuple[str | None, str]:
    """The name that the user chose, and the upload's top folder."""
    (row,) = await db.fetch("SELECT name, folder FROM uploads WHERE id = $1", upload_id)
    return row["name"], row["folder"]


async def names_by_place(db: Db, upload_id: UUID) -> dict[str, str]:
    chosen: dict[str, str] = await db.fetchval("SELECT names FROM uploads WHERE id = $1", upload_id)
    return chosen


async def mark_scanning(db: Db, upload_id: UUID) -> None:
    await db.execute("UPDATE uploads SET state = 'scanning' WHERE id = $1", upload_id)


async def add_outcomes(db: Db, upload_id: UUID, outcomes: list[UploadOutcome]) -> None:
    stored = [outcome.model_dump(mode="json") for outcome in outcomes]
    await db.execute("UPDATE uploads SET outcomes = outcomes || $2 WHERE id = $1", upload_id, stored)


async def mark_done(db: Db, keys: UploadKeys, kept: Collection[str]) -> None:
    """Discards all files but the `kept` keys. Only videos are kept: the other files can hold a participant's name."""
    files = await upload_files.of_upload(db, keys.upload_id)
    unused = [key for file in files if (key := keys.file(file.index)) not in kept]
    await discards.add(db, keys=[keys.listing, keys.scan, *unused], prefixes=[keys.pieces])
    await db.execute(
        """
        WITH gone AS (DELETE FROM upload_files WHERE upload_id = $1 RETURNING index, checksum)
        UPDATE uploads SET state = 'done', names = '{}', checksums = ARRAY(SELECT checksum FROM gone ORDER BY index)
        WHERE id = $1
        """,
        keys.upload_id,
    )


async def cancel(db: Db, keys: UploadKeys) -> None:
    """Recordings that have been read from it stay."""
    upload = await get(db, keys.project_id, keys.upload_id)
    if upload.state == "done":
        raise Conflict("This upload is finished. Remove its recordings instead.")
    await _withdraw_jobs(db, keys)
    if upload.outcomes:
        await mark_done(db, keys, kept=await recordings.stored_keys(db, keys.project_id))
    else:
        await discards.add(db, prefixes=[keys.prefix])
    await db.execute("DELETE FROM uploads WHERE id = $1", keys.upload_id)


async def _withdraw_jobs(db: Db, keys: UploadKeys) -> None:
    query = "DELETE FROM jobs WHERE project_id = $1 AND task ->> 'upload_id' = $2 RETURNING subject_id, task"
    jobs = await db.fetch(query, keys.project_id, str(keys.upload_id))
    await discards.add(
        db,
        keys=[keys.reading(job["subject_id"]) for job in jobs],
        prefixes=[keys.recording(place).prefix for job in jobs for place in job["task"].get("names", [])],
    )


async def drop_abandoned(db: Db) -> None:
    rows = await db.fetch(
        """
        DELETE FROM uploads u WHERE state = 'receiving'
            AND greatest(touched_at, (SELECT max(touched_at) FROM upload_files WHERE upload_id = u.id))
                < now() - interval '7 days'
        RETURNING project_id, id
        """
    )
    await discards.add(db, prefixes=[UploadKeys(*row).prefix for row in rows])
