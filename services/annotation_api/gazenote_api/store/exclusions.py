"""Which fixations are excluded now."""

from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from gazenote.keys import RecordingKeys
from gazenote_api.store import projects
from gazenote_api.store.database import Db

_POSITION = np.dtype("<i4")


def unpack(packed: bytes | None) -> NDArray[np.int32]:
    """A recording's `excluded_positions`."""
    return np.frombuffer(packed or b"", _POSITION)


async def of_recording(db: Db, recording_id: UUID) -> NDArray[np.int32]:
    return unpack(await db.fetchval("SELECT excluded_positions FROM recordings WHERE id = $1", recording_id))


async def put(db: Db, recording: RecordingKeys, positions: NDArray[np.intp]) -> None:
    await db.execute(
        """
        WITH changed AS (
            UPDATE fixations SET excluded = NOT excluded
            WHERE recording_id = $1 AND revision = $2 AND excluded <> (position IN (SELECT unnest($3::int[])))
            RETURNING id, excluded
        )
        UPDATE labels SET excluded = changed.excluded FROM changed WHERE fixation_id = changed.id
        """,
        recording.recording_id,
        recording.revision,
        positions.tolist(),
    )
    is_news = await db.fetchval(
        "UPDATE recordings SET excluded_positions = $2, excluded_count = $3 WHERE id = $1 AND excluded_positions <> $2"
        " RETURNING true",
        recording.recording_id,
        positions.astype(_POSITION).tobytes(),
        len(positions),
    )
    if is_news:
        await projects.note_other_recordings(db, recording.project_id)
