"""What is embedded. Features are a cache, so these are hints that the model server's replies correct."""

from collections.abc import Iterable
from uuid import UUID

from gazenote.chunks import CHUNK_SIZE
from gazenote.model.v1 import model_pb2 as pb
from gazenote_api.store import projects
from gazenote_api.store.database import Db


async def note_embedded_fixations(db: Db, project_id: UUID, recording_id: UUID, positions: range) -> None:
    await db.execute(
        "UPDATE recordings SET embedded_count = $3 WHERE id = $1 AND embedded_count = $2",
        recording_id,
        positions.start,
        positions.stop,
    )
    query = "SELECT EXISTS (SELECT FROM training_labels WHERE recording_id = $1 AND position >= $2 AND position < $3)"
    if await db.fetchval(query, recording_id, positions.start, positions.stop):
        await projects.note_new_examples(db, project_id)


async def note_embedded_example(db: Db, project_id: UUID, example_id: UUID) -> None:
    await db.execute("UPDATE example_images SET embedded = true WHERE id = $1", example_id)
    await projects.note_new_examples(db, project_id)


async def note_missing(db: Db, chunks: Iterable[pb.Chunk], example_ids: Iterable[str] = ()) -> None:
    await db.executemany(
        "UPDATE recordings SET embedded_count = $2 WHERE id = $1 AND embedded_count > $2",
        [(chunk.recording.id, chunk.index * CHUNK_SIZE) for chunk in chunks],
    )
    await db.executemany("UPDATE example_images SET embedded = false WHERE id = $1", [(id_,) for id_ in example_ids])
