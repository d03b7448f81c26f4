"""How the examples that the model server names stand now. Their labels may have changed since it learned them."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from gazenote.model.v1 import model_pb2 as pb
from gazenote.schemas import LabelledExample, NamedFixation
from gazenote_api.store.database import Db


@dataclass(frozen=True)
class Current:
    example: LabelledExample
    event_number: int  # of its label; 0 for an example image
    kept: bool  # a person gave it the label that it had already


async def look_up(db: Db, project_id: UUID, examples: Sequence[pb.Example]) -> list[Current | None]:
    """None for one that is no longer an example."""
    fixations = {i: example.fixation for i, example in enumerate(examples) if example.HasField("fixation")}
    images = {i: example.example_id for i, example in enumerate(examples) if example.HasField("example_id")}
    found = await _fixations(db, project_id, fixations) | await _images(db, project_id, images)
    return [found.get(index) for index in range(len(examples))]


async def _fixations(db: Db, project_id: UUID, wanted: dict[int, pb.Fixation]) -> dict[int, Current]:
    rows = await db.fetch(
        """
        SELECT index, r.id AS recording_id, r.name AS recording, r.revision, f.id AS fixation_id, f.vendor_id,
            f.position, l.aoi_id, l.event_number, EXISTS (
                SELECT FROM label_events e
                JOIN label_events earlier ON (earlier.project_id, earlier.number) = (e.project_id, e.replaces)
                JOIN actions a ON (a.project_id, a.key) = (e.project_id, e.action_key)
                WHERE e.project_id = $1 AND e.number = l.event_number AND a.undoes IS NULL
                  AND earlier.aoi_id = e.aoi_id AND earlier.source <> 'automatic'
            ) AS kept
        FROM unnest($2::int[], $3::uuid[], $4::int[], $5::int[]) wanted(index, recording_id, revision, position)
        JOIN recordings r ON (r.project_id, r.id, r.revision) = ($1, wanted.recording_id, wanted.revision)
        JOIN fixations f ON (f.recording_id, f.revision, f.position) = (r.id, r.revision, wanted.position)
        JOIN training_labels l ON l.fixation_id = f.id
        """,
        project_id,
        list(wanted),
        [fixation.recording.id for fixation in wanted.values()],
        [fixation.recording.revision for fixation in wanted.values()],
        [fixation.position for fixation in wanted.values()],
    )
    return {
        row["index"]: Current(
            LabelledExample(fixation=NamedFixation(**row), example_id=None, aoi_id=row["aoi_id"]),
            row["event_number"],
            row["kept"],
        )
        for row in rows
    }


async def _images(db: Db, project_id: UUID, wanted: dict[int, str]) -> dict[int, Current]:
    rows = await db.fetch(
        """
        SELECT index, e.id, aoi_id, kept FROM unnest($2::int[], $3::uuid[]) wanted(index, id)
        JOIN example_images e USING (id) JOIN aois a ON a.id = aoi_id WHERE e.project_id = $1 AND removed_at IS NULL
        """,
        project_id,
        list(wanted),
        list(wanted.values()),
    )
    return {
        index: Current(LabelledExample(fixation=None, example_id=id_, aoi_id=aoi_id), 0, kept)
        for index, id_, aoi_id, kept in rows
    }
