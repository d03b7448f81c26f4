"""The wanted files of an upload, and how much of each has arrived."""

from typing import NamedTuple
from uuid import UUID

from gazenote.extraction import UploadedFile
from gazenote.keys import UploadKeys
from gazenote.schemas import FileToUpload
from gazenote_api.errors import Conflict, NotFound
from gazenote_api.store import discards
from gazenote_api.store.database import Db


class Expected(NamedTuple):
    path: str
    size: int
    received: bool
    received_bytes: int
    checksum: int


async def add(db: Db, upload_id: UUID, wanted: dict[int, FileToUpload]) -> None:
    await db.executemany(
        "INSERT INTO upload_files (upload_id, index, path, size) VALUES ($1, $2, $3, $4)",
        [(upload_id, index, file.path, file.size) for index, file in wanted.items()],
    )


async def of_upload(db: Db, upload_id: UUID) -> list[UploadedFile]:
    rows = await db.fetch("SELECT index, path FROM upload_files WHERE upload_id = $1 ORDER BY index", upload_id)
    return [UploadedFile(**row) for row in rows]


async def lock(db: Db, keys: UploadKeys, index: int) -> Expected:
    """Other writers of this file, and a cancelling, wait for the transaction's end."""
    row = await db.fetchrow(
        """
        SELECT state, path, size, received, received_bytes, checksum
        FROM uploads u JOIN upload_files f ON f.upload_id = u.id
        WHERE project_id = $1 AND u.id = $2 AND index = $3 FOR UPDATE OF f
        """,
        keys.project_id,
        keys.upload_id,
        index,
    )
    if row is None:
        raise NotFound("file wanted in this upload")
    state, *expected = row.values()
    if state != "receiving":
        raise Conflict("This upload is finished.")
    return Expected(*expected)


async def note_received(db: Db, upload_id: UUID, index: int, received_bytes: int, checksum: int) -> bool:
    """Whether the file is still wanted."""
    query = """
        UPDATE upload_files SET received_bytes = $3, received = (size = $3), checksum = $4, touched_at = now()
        WHERE upload_id = $1 AND index = $2 RETURNING true
    """
    return bool(await db.fetchval(query, upload_id, index, received_bytes, checksum))


async def leave_out(db: Db, keys: UploadKeys, index: int) -> None:
    await lock(db, keys, index)
    await db.execute("DELETE FROM upload_files WHERE upload_id = $1 AND index = $2", keys.upload_id, index)
    await db.execute("UPDATE uploads SET listing_digest = NULL WHERE id = $1", keys.upload_id)
    await discards.add(db, keys=[keys.file(index)])
