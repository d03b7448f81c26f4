"""How a recording's fixations are made now, and the revision that is to follow."""

from dataclasses import dataclass
from uuid import UUID

from gazenote.extraction import FixationTable, Source, StoredVideo
from gazenote.keys import RecordingKeys
from gazenote.schemas import FixationSettings, RevisionState
from gazenote_api.errors import NotFound
from gazenote_api.store import discards
from gazenote_api.store.database import Db


@dataclass(frozen=True)
class Current:
    keys: RecordingKeys
    is_ready: bool
    videos: list[StoredVideo]
    source: Source
    settings: FixationSettings
    found_in: int


@dataclass(frozen=True)
class Pending:
    keys: RecordingKeys
    user_id: UUID
    settings: FixationSettings
    found_in: int
    state: RevisionState
    error: str | None
    fixation_count: int
    extracted_count: int


async def current(db: Db, project_id: UUID, recording_id: UUID) -> Current:
    query = "SELECT * FROM recordings WHERE project_id = $1 AND id = $2 AND state <> 'failed'"
    row = await db.fetchrow(query, project_id, recording_id)
    if row is None:
        raise NotFound("recording")
    return Current(
        RecordingKeys(project_id, recording_id, row["revision"]),
        row["state"] == "ready",
        [StoredVideo(**video) for video in row["videos"]],
        Source(**row["source"]),
        FixationSettings(**row["settings"]),
        row["found_in"],
    )


async def pending(db: Db, now: Current) -> Pending | None:
    row = await db.fetchrow("SELECT * FROM pending_revisions WHERE recording_id = $1", now.keys.recording_id)
    if row is None:
        return None
    return Pending(
        keys=RecordingKeys(now.keys.project_id, now.keys.recording_id, row["number"]),
        settings=FixationSettings(**row["settings"]),
        **{n: row[n] for n in ("user_id", "found_in", "state", "error", "fixation_count", "extracted_count")},
    )


async def add(db: Db, now: Current, user_id: UUID, settings: FixationSettings, found_in: int | None) -> int:
    """Returns its number. Without `found_in`, its fixations are to be detected."""
    number: int = await db.fetchval(
        """
        WITH taken AS (UPDATE recordings SET last_revision = last_revision + 1 WHERE id = $1 RETURNING last_revision)
        INSERT INTO pending_revisions (recording_id, number, user_id, settings, found_in)
        SELECT $1, last_revision, $2, $3, coalesce($4, last_revision) FROM taken RETURNING number
        """,
        now.keys.recording_id,
        user_id,
        settings.model_dump(mode="json"),
        found_in,
    )
    return number


async def drop(db: Db, now: Current) -> None:
    """Gives up the pending revision, if there is one."""
    recording_id = now.keys.recording_id
    if number := await db.fetchval(
        "DELETE FROM pending_revisions WHERE recording_id = $1 RETURNING number", recording_id
    ):
        await db.execute("DELETE FROM jobs WHERE subject_id = $1 AND kind IN ('revise', 'extract')", recording_id)
        await discards.add(db, prefixes=[f"{now.keys.prefix}/{number}"])


async def set_state(
    db: Db, revision: Pending, state: RevisionState, *, error: str | None = None, fixation_count: int | None = None
) -> None:
    await db.execute(
        "UPDATE pending_revisions SET state = $2, error = $3, fixation_count = coalesce($4, fixation_count)"
        " WHERE recording_id = $1",
        revision.keys.recording_id,
        state,
        error,
        fixation_count,
    )


async def note_extracted(db: Db, recording: RecordingKeys, extracted_count: int) -> bool:
    """Whether that is news."""
    query = """
        UPDATE pending_revisions SET extracted_count = $3
        WHERE recording_id = $1 AND number = $2 AND extracted_count < $3 RETURNING true
    """
    return bool(await db.fetchval(query, recording.recording_id, recording.revision, extracted_count))


async def make_current(db: Db, now: Current, revision: Pending, table: FixationTable) -> None:
    await db.execute(
        """
        WITH revision AS (DELETE FROM pending_revisions WHERE recording_id = $1 RETURNING *)
        UPDATE recordings r SET revision = v.number, settings = v.settings, found_in = v.found_in,
            revision_warnings = $2, fixation_count = $3, extracted_count = $3, embedded_count = 0
        FROM revision v WHERE r.id = $1
        """,
        revision.keys.recording_id,
        table.warnings,
        len(table.frames),
    )
    await db.execute("DELETE FROM suggestions WHERE recording_id = $1", revision.keys.recording_id)
    # The first revision's gaze and fixations are what all later ones are made from.
    corrected = [now.keys.gaze, now.keys.fixations] if now.keys.revision > 1 else []
    await discards.add(db, keys=corrected, prefixes=now.keys.chunk_prefixes)
