from itertools import chain, count
from uuid import UUID

from gazenote.extraction import FoundRecording
from gazenote.keys import RecordingKeys, UploadKeys
from gazenote.schemas import Recording
from gazenote_api.errors import Conflict, NotFound
from gazenote_api.store import discards, projects
from gazenote_api.store.database import Db

_SELECT = """
    SELECT r.*, l.*,
        CASE
            WHEN EXISTS (SELECT FROM jobs WHERE subject_id = r.id AND task IS NULL AND state = 'failed') THEN 'failed'
            WHEN r.state <> 'ready' OR m.current_version IS NULL THEN 'none'
            WHEN EXISTS (SELECT FROM jobs WHERE subject_id = r.id AND task IS NULL AND state = 'running')
                THEN 'running'
            WHEN r.embedded_count < r.fixation_count OR EXISTS (SELECT FROM stale_recordings WHERE id = r.id)
                THEN 'waiting'
            ELSE 'done'
        END AS suggestions
    FROM recordings r JOIN annotation_models m USING (project_id), LATERAL (
        SELECT count(*) AS labelled_count, count(*) FILTER (WHERE source = 'automatic') AS automatic_count
        FROM live_labels WHERE recording_id = r.id
    ) l
    WHERE project_id = $1
"""


async def of_project(db: Db, project_id: UUID) -> list[Recording]:
    return [Recording(**row) for row in await db.fetch(f"{_SELECT} ORDER BY lower(r.name), r.created_at", project_id)]


async def get(db: Db, project_id: UUID, recording_id: UUID) -> Recording:
    row = await db.fetchrow(f"{_SELECT} AND r.id = $2", project_id, recording_id)
    if row is None:
        raise NotFound("recording")
    return Recording(**row)


async def keys(db: Db, project_id: UUID, recording_id: UUID) -> RecordingKeys:
    """Also the check that the recording is the project's."""
    query = "SELECT revision FROM recordings WHERE project_id = $1 AND id = $2"
    revision = await db.fetchval(query, project_id, recording_id)
    if revision is None:
        raise NotFound("recording")
    return RecordingKeys(project_id, recording_id, revision)


async def playback_key(db: Db, project_id: UUID, recording_id: UUID) -> str:
    query = "SELECT playback_key FROM recordings WHERE project_id = $1 AND id = $2 AND playback = 'ready'"
    key: str | None = await db.fetchval(query, project_id, recording_id)
    if key is None:
        raise NotFound("playable video")
    return key


async def source_video(db: Db, recording_id: UUID) -> tuple[str, str]:
    """The uploaded video's key and path."""
    query = "SELECT source_files ->> video_path, video_path FROM recordings WHERE id = $1"
    ((key, path),) = await db.fetch(query, recording_id)
    return key, path


async def with_fingerprint(db: Db, project_id: UUID, fingerprint: str) -> UUID | None:
    query = "SELECT id FROM recordings WHERE project_id = $1 AND fingerprint = $2"
    recording_id: UUID | None = await db.fetchval(query, project_id, fingerprint)
    return recording_id


async def add(db: Db, upload: UploadKeys, found: FoundRecording, fixation_count: int) -> None:
    """Until told otherwise, each recording is of a participant of its own."""
    project_id = upload.project_id
    await _forget_failure(db, project_id, found.name)
    participant_id = await db.fetchval(
        """
        INSERT INTO participants (project_id, pseudonym)
        SELECT $1, 'P' || coalesce(max(substring(pseudonym FROM '^P(\\d{1,9})$')::int) + 1, 1)
        FROM participants WHERE project_id = $1 RETURNING id
        """,
        project_id,
    )
    await db.execute(
        """
        INSERT INTO recordings (id, project_id, participant_id, name, state, warnings, fingerprint, format,
            source_files, video_path, playback, playback_key, width_px, height_px, frame_count, duration_ms,
            fixation_count)
        VALUES ($1, $2, $3, $4, 'extracting', $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
        """,
        found.id,
        project_id,
        participant_id,
        await _free_name(db, project_id, found.name),
        found.warnings,
        found.fingerprint,
        found.format,
        {file.path: upload.file(file.index) for file in found.files},
        found.video.path,
        "ready" if found.plays_as_is else "waiting",
        upload.file(found.video.index) if found.plays_as_is else RecordingKeys(project_id, found.id).playback,
        found.width_px,
        found.height_px,
        found.frame_count,
        found.duration_ms,
        fixation_count,
    )


async def add_failed(db: Db, project_id: UUID, name: str, error: str, recording_id: UUID) -> None:
    await _forget_failure(db, project_id, name)
    await db.execute(
        "INSERT INTO recordings (id, project_id, name, state, playback, error)"
        " VALUES ($1, $2, $3, 'failed', 'failed', $4)",
        recording_id,
        project_id,
        name,
        error,
    )


async def note_extracted(db: Db, recording_id: UUID, extracted_count: int) -> bool:
    """Whether that is news."""
    query = "UPDATE recordings SET extracted_count = $2 WHERE id = $1 AND extracted_count < $2 RETURNING true"
    return bool(await db.fetchval(query, recording_id, extracted_count))


async def mark_ready(db: Db, recording_id: UUID) -> None:
    query = "UPDATE recordings SET state = 'ready', extracted_count = fixation_count WHERE id = $1"
    await db.execute(query, recording_id)


async def expect_playback(db: Db, recording_id: UUID) -> bool:
    """Whether a copy for playback is still to be made, now that one may be tried (again)."""
    query = """
        UPDATE recordings SET playback = 'waiting', error = NULL
        WHERE id = $1 AND state = 'ready' AND playback <> 'ready' RETURNING true
    """
    return bool(await db.fetchval(query, recording_id))


async def finish_playback(db: Db, recording_id: UUID, error: str | None) -> None:
    query = "UPDATE recordings SET playback = $2, error = $3 WHERE id = $1"
    await db.execute(query, recording_id, "failed" if error else "ready", error)


async def keep_open(db: Db, project_id: UUID, recording_id: UUID, seconds: float) -> None:
    query = "UPDATE recordings SET open_until = now() + make_interval(secs => $3) WHERE project_id = $1 AND id = $2"
    await db.execute(query, project_id, recording_id, seconds)


async def rename(db: Db, project_id: UUID, recording_id: UUID, name: str) -> None:
    await db.execute(
        "UPDATE recordings SET name = $3 WHERE project_id = $1 AND id = $2", project_id, recording_id, name
    )


async def delete(db: Db, project_id: UUID, recording_id: UUID) -> str:
    """Removes a recording that nobody has worked on, with its files. Returns its name."""
    prefix = (await keys(db, project_id, recording_id)).prefix
    worked_on = """
        SELECT EXISTS (SELECT FROM labels WHERE recording_id = $1)
            OR EXISTS (SELECT FROM flags JOIN fixations f ON f.id = fixation_id WHERE recording_id = $1)
    """
    if await db.fetchval(worked_on, recording_id):
        raise Conflict("This recording has labels, their history or flags, which would be lost with it.")
    await db.execute("DELETE FROM jobs WHERE subject_id = $1", recording_id)
    (row,) = await db.fetch("DELETE FROM recordings WHERE id = $1 RETURNING *", recording_id)
    await db.execute(
        "DELETE FROM participants WHERE id = $1 AND NOT EXISTS (SELECT FROM recordings WHERE participant_id = $1)",
        row["participant_id"],
    )
    await discards.add(db, keys=row["source_files"].values(), prefixes=[prefix])
    if row["state"] != "failed":
        await projects.note_other_recordings(db, project_id)
    return str(row["name"])


async def _forget_failure(db: Db, project_id: UUID, name: str) -> None:
    await db.execute(
        "DELETE FROM recordings WHERE project_id = $1 AND name = $2 AND state = 'failed'", project_id, name
    )


async def _free_name(db: Db, project_id: UUID, name: str) -> str:
    query = "SELECT true FROM recordings WHERE project_id = $1 AND lower(name) = lower($2) AND state <> 'failed'"
    candidates = chain([name], (f"{name} ({number})" for number in count(2)))
    while await db.fetchval(query, project_id, candidate := next(candidates)):
        pass
    return candidate
