"""What is embedded. Features are a cache, so these are hints that the model server's replies correct."""

from collections.abc import Iterable
from uuid import UUID

from asyncpg import Record

from gazenote.chunks import CHUNK_SIZE
from gazenote.keys import RecordingKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote_api.store import projects
from gazenote_api.store.database import Db


async def note_embedded_fixations(db: Db, recording: RecordingKeys, positions: range) -> None:
    project_id, recording_id = recording.project_id, recording.recording_id
    await db.execute(
        "UPDATE recordings SET embedded_count = $3 WHERE id = $1 AND embedded_count = $2 AND revision = $4",
        recording_id,
        positions.start,
        positions.stop,
        recording.revision,
    )
    query = "SELECT EXISTS (SELECT FROM training_labels WHERE recording_id = $1 AND position >= $2 AND position < $3)"
    if await db.fetchval(query, recording_id, positions.start, positions.stop):
        await projects.note_new_examples(db, project_id)
    await note_if_complete(db, project_id, recording_id)


async def note_if_complete(db: Db, project_id: UUID, recording_id: UUID) -> None:
    """Once a recording is both ready and embedded, the model learns from its unlabelled fixations."""
    query = "SELECT state = 'ready' AND embedded_count = fixation_count FROM recordings WHERE id = $1"
    if await db.fetchval(query, recording_id):
        await projects.note_other_recordings(db, project_id)


async def examples_to_embed(db: Db, project_id: UUID, first_id: UUID, count: int) -> list[Record]:
    """`id`, `gaze_x` and `gaze_y` of that example image, then of others that no job is about."""
    return await db.fetch(
        """
        SELECT id, gaze_x, gaze_y FROM example_images e WHERE project_id = $1 AND NOT embedded
            AND (id = $2 OR NOT EXISTS (SELECT FROM jobs WHERE subject_id = e.id))
        ORDER BY id <> $2, created_at LIMIT $3
        """,
        project_id,
        first_id,
        count,
    )


async def note_embedded_examples(db: Db, project_id: UUID, example_ids: list[UUID]) -> None:
    await db.execute("UPDATE example_images SET embedded = true WHERE id = ANY($1)", example_ids)
    await projects.note_new_examples(db, project_id)


async def note_missing(db: Db, chunks: Iterable[pb.Chunk], example_ids: Iterable[str] = ()) -> None:
    await db.executemany(
        "UPDATE recordings SET embedded_count = $2 WHERE id = $1 AND embedded_count > $2 AND revision = $3",
        [(chunk.recording.id, chunk.index * CHUNK_SIZE, chunk.recording.revision) for chunk in chunks],
    )
    await db.executemany("UPDATE example_images SET embedded = false WHERE id = $1", [(id_,) for id_ in example_ids])
