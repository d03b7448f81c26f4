"""An upload is a set of files in which the frame extractor looks for recordings."""

from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath
from uuid import UUID

from gazenote.errors import BadInput
from gazenote.extraction import UploadedFile
from gazenote.keys import UploadKeys
from gazenote.names import name_after
from gazenote.schemas import FileToUpload, NewUpload, Upload, UploadOutcome
from gazenote.vendor_files import is_wanted
from gazenote_api.errors import Conflict, NotFound
from gazenote_api.store import discards
from gazenote_api.store.database import Db


async def create(db: Db, project_id: UUID, new: NewUpload) -> UUID:
    path, count = Counter(file.path for file in new.files).most_common(1)[0]
    if count > 1:
        raise BadInput(f"{path} is listed {count} times. Upload the folders that hold these files instead.")
    # Names the upload if nothing in it can be read.
    folder = name_after(PurePosixPath(new.files[0].path).parts[0])
    query = "INSERT INTO uploads (project_id, name, folder) VALUES ($1, $2, $3) RETURNING id"
    upload_id: UUID = await db.fetchval(query, project_id, new.name, folder)
    await db.executemany(
        "INSERT INTO upload_files (upload_id, index, path, size) VALUES ($1, $2, $3, $4)",
        [(upload_id, i, f.path, f.size) for i, f in enumerate(new.files) if is_wanted(PurePosixPath(f.path))],
    )
    return upload_id


async def get(db: Db, project_id: UUID, upload_id: UUID) -> Upload:
    row = await db.fetchrow(
        """
        SELECT *, ARRAY(SELECT index FROM upload_files WHERE upload_id = $2 AND NOT received ORDER BY index) AS wanted
        FROM uploads WHERE project_id = $1 AND id = $2
        """,
        project_id,
        upload_id,
    )
    if row is None:
        raise NotFound("upload")
    return Upload(**row)


async def names(db: Db, upload_id: UUID) -> tuple[str | None, str]:
    """The name that the user chose, and the upload's top folder."""
    (row,) = await db.fetch("SELECT name, folder FROM uploads WHERE id = $1", upload_id)
    return row["name"], row["folder"]


async def expected_file(db: Db, project_id: UUID, upload_id: UUID, index: int) -> FileToUpload:
    row = await db.fetchrow(
        """
        SELECT path, size, state FROM uploads u JOIN upload_files f ON f.upload_id = u.id
        WHERE project_id = $1 AND u.id = $2 AND index = $3
        """,
        project_id,
        upload_id,
        index,
    )
    if row is None:
        raise NotFound("file wanted in this upload")
    if row["state"] != "receiving":
        raise Conflict("This upload is finished.")
    return FileToUpload(path=row["path"], size=row["size"])


async def mark_received(db: Db, upload_id: UUID, index: int) -> None:
    await db.execute("UPDATE upload_files SET received = true WHERE upload_id = $1 AND index = $2", upload_id, index)
    await db.execute("UPDATE uploads SET touched_at = now() WHERE id = $1", upload_id)


async def files(db: Db, upload_id: UUID) -> list[UploadedFile]:
    rows = await db.fetch("SELECT index, path FROM upload_files WHERE upload_id = $1 ORDER BY index", upload_id)
    return [UploadedFile(**row) for row in rows]


async def mark_scanning(db: Db, upload_id: UUID) -> None:
    await db.execute("UPDATE uploads SET state = 'scanning' WHERE id = $1", upload_id)


async def add_outcomes(db: Db, upload_id: UUID, outcomes: list[UploadOutcome]) -> None:
    stored = [outcome.model_dump(mode="json") for outcome in outcomes]
    await db.execute("UPDATE uploads SET outcomes = outcomes || $2 WHERE id = $1", upload_id, stored)


async def mark_done(db: Db, keys: UploadKeys, kept: Collection[str]) -> None:
    """Discards all files but the `kept` keys. Only videos are kept: the other files can hold a participant's name."""
    unused = [key for file in await files(db, keys.upload_id) if (key := keys.file(file.index)) not in kept]
    await discards.add(db, keys=[keys.listing, keys.scan, *unused])
    await db.execute("DELETE FROM upload_files WHERE upload_id = $1", keys.upload_id)
    await db.execute("UPDATE uploads SET state = 'done' WHERE id = $1", keys.upload_id)


async def cancel(db: Db, project_id: UUID, upload_id: UUID) -> None:
    if (await get(db, project_id, upload_id)).state != "receiving":
        raise Conflict("This upload is finished. Remove its recordings instead.")
    await db.execute("DELETE FROM uploads WHERE id = $1", upload_id)
    await discards.add(db, prefixes=[UploadKeys(project_id, upload_id).prefix])


async def drop_abandoned(db: Db) -> None:
    rows = await db.fetch(
        "DELETE FROM uploads WHERE state = 'receiving' AND touched_at < now() - interval '7 days'"
        " RETURNING project_id, id"
    )
    await discards.add(db, prefixes=[UploadKeys(*row).prefix for row in rows])
