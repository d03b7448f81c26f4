"""What each full fit's validation found. A quick update has none, and stands on the full fit before it."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from gazenote.model.v1 import model_pb2 as pb
from gazenote.schemas import FitPoint
from gazenote_api.scores import Scores
from gazenote_api.store.database import Db
from gazenote_api.store.lessons import Lesson

_OF_PROJECT = """
    FROM annotation_models m JOIN full_fits f ON f.model_id = m.id JOIN model_versions v USING (model_id, number)
    WHERE m.project_id = $1
"""


@dataclass(frozen=True)
class FullFit:
    at: datetime
    examples_revision: int
    last_event: int
    example_count: int
    aoi_ids: list[int]
    validation: pb.Validation


async def add(db: Db, model_id: int, number: int, taught: Lesson, validation: pb.Validation) -> None:
    scores = Scores(validation, [int(aoi) for aoi in validation.aois])
    await db.execute("UPDATE full_fits SET validation = NULL WHERE model_id = $1 AND validation IS NOT NULL", model_id)
    await db.execute(
        """
        INSERT INTO full_fits (model_id, number, last_event, aoi_ids, reliable_aoi_ids, accuracy, macro_f1, validation)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        """,
        model_id,
        number,
        taught.last_event,
        sorted(taught.aoi_ids),
        [int(aoi) for aoi in validation.reliable_aois],
        scores.accuracy,
        scores.macro_f1,
        validation.SerializeToString(),
    )


async def last(db: Db, project_id: UUID) -> FullFit | None:
    """None while there is no model."""
    row = await db.fetchrow(
        f"""
        SELECT v.created_at, v.examples_revision, f.last_event, v.example_count, f.aoi_ids, f.validation
        {_OF_PROJECT} AND m.current_version IS NOT NULL ORDER BY number DESC LIMIT 1
        """,
        project_id,
    )
    if row is None:
        return None
    at, revision, last_event, example_count, aoi_ids, validation = row
    return FullFit(at, revision, last_event, example_count, aoi_ids, pb.Validation.FromString(validation))


async def history(db: Db, project_id: UUID) -> list[FitPoint]:
    rows = await db.fetch(
        f"""
        SELECT v.created_at AS at, v.example_count, accuracy, macro_f1
        {_OF_PROJECT} AND accuracy IS NOT NULL AND saw_most_examples ORDER BY number
        """,
        project_id,
    )
    return [FitPoint(**row) for row in rows]
