"""Uploaded example images of an AOI."""

from uuid import UUID

from gazenote.errors import BadInput
from gazenote.keys import ExampleKeys
from gazenote.schemas import Aoi
from gazenote_api.errors import Conflict, NotFound
from gazenote_api.store import discards, projects
from gazenote_api.store.database import Db

MAX_PER_AOI = 1000


async def add(db: Db, project_id: UUID, aoi: Aoi, picture: bytes) -> UUID:
    """A picture that the AOI has already keeps its id."""
    if aoi.removed or aoi.kind == "uncodable":
        raise Conflict(f"The model does not learn “{aoi.name}”, so it takes no example images.")
    if len(aoi.example_ids) >= MAX_PER_AOI:
        raise BadInput(f"An AOI can have at most {MAX_PER_AOI:,} example images.")
    example_id: UUID = await db.fetchval(
        """
        INSERT INTO example_images (id, project_id, aoi_id, digest) VALUES (gen_random_uuid(), $1, $2, sha256($3))
        ON CONFLICT (project_id, aoi_id, digest) DO UPDATE SET digest = excluded.digest RETURNING id
        """,
        project_id,
        aoi.id,
        picture,
    )
    await projects.note_new_examples(db, project_id)
    return example_id


async def require(db: Db, project_id: UUID, example_id: UUID) -> None:
    if not await db.fetchval(
        "SELECT true FROM example_images WHERE project_id = $1 AND id = $2", project_id, example_id
    ):
        raise NotFound("example image")


async def keep(db: Db, project_id: UUID, example_id: UUID) -> None:
    await require(db, project_id, example_id)
    await db.execute("UPDATE example_images SET kept = true WHERE id = $1", example_id)


async def delete(db: Db, project_id: UUID, example_id: UUID) -> None:
    await require(db, project_id, example_id)
    await db.execute("DELETE FROM example_images WHERE id = $1", example_id)
    await db.execute("DELETE FROM jobs WHERE subject_id = $1", example_id)
    await discards.add(db, prefixes=[ExampleKeys(project_id, example_id).prefix])
    await projects.note_new_examples(db, project_id)
