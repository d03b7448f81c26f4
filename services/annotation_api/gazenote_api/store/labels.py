"""User actions, the label events that they make, and the current labels that follow from those."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from gazenote.schemas import LabelEvent, Labels, LabelSource
from gazenote_api.store import projects
from gazenote_api.store.database import Db


class NewLabel(NamedTuple):
    fixation_id: int
    aoi_id: int | None
    source: LabelSource


class Action(NamedTuple):
    project_id: UUID
    key: UUID
    user_id: UUID
    undoes: UUID | None = None
    decision_ms: int | None = None
    assisted: bool | None = None


async def is_stored(db: Db, action: Action) -> bool:
    query = "SELECT true FROM actions WHERE project_id = $1 AND key = $2"
    return bool(await db.fetchval(query, action.project_id, action.key))


async def add_action(db: Db, action: Action) -> None:
    await db.execute(
        "INSERT INTO actions (project_id, key, user_id, undoes, decision_ms, assisted) VALUES ($1, $2, $3, $4, $5, $6)",
        *action,
    )


async def append(db: Db, action: Action, labels: Sequence[NewLabel]) -> None:
    """Stores an action with one event for each label. No fixation may occur twice."""
    await add_action(db, action)
    before = await projects.note_new_examples(db, action.project_id, len(labels))
    await db.execute(
        """
        WITH events AS (
            INSERT INTO label_events (project_id, number, action_key, fixation_id, aoi_id, source, replaces)
            SELECT $1, $2 + rank, $3, new.fixation_id, new.aoi_id, new.source,
                (SELECT event_number FROM labels WHERE fixation_id = new.fixation_id AND layer = 'main')
            FROM unnest($4::bigint[], $5::bigint[], $6::label_source[])
                WITH ORDINALITY new(fixation_id, aoi_id, source, rank)
            RETURNING *
        )
        INSERT INTO labels (fixation_id, layer, project_id, recording_id, position, aoi_id, source, authority,
            event_number)
        SELECT f.id, layer, project_id, f.recording_id, f.position, aoi_id, source, authority, number
        FROM events JOIN fixations f ON f.id = fixation_id
        ON CONFLICT (fixation_id, layer) DO UPDATE SET aoi_id = excluded.aoi_id, source = excluded.source,
            authority = excluded.authority, event_number = excluded.event_number
        WHERE excluded.authority >= labels.authority OR labels.aoi_id IS NULL
        """,
        action.project_id,
        before,
        action.key,
        *zip(*labels, strict=True),
    )


async def before_undone(db: Db, undo: Action) -> list[NewLabel]:
    """What the undone action replaced, for each fixation that still has the user's label from it."""
    rows = await db.fetch(
        """
        SELECT e.fixation_id, earlier.aoi_id, coalesce(earlier.source, e.source) AS source
        FROM actions undone
        JOIN label_events e ON (e.project_id, e.action_key) = (undone.project_id, undone.key)
        JOIN labels l ON (l.fixation_id, l.layer) = (e.fixation_id, e.layer)
        JOIN label_events latest ON (latest.project_id, latest.number) = (e.project_id, l.event_number)
        JOIN actions author ON (author.project_id, author.key) = (latest.project_id, latest.action_key)
        LEFT JOIN label_events earlier ON (earlier.project_id, earlier.number) = (e.project_id, e.replaces)
        WHERE undone.project_id = $1 AND undone.key = $2 AND undone.user_id = $3
          AND author.user_id = $3 AND l.aoi_id IS NOT DISTINCT FROM e.aoi_id
        ORDER BY e.number
        """,
        undo.project_id,
        undo.undoes,
        undo.user_id,
    )
    return [NewLabel(*row) for row in rows]


async def changed_after(db: Db, project_id: UUID, recording_id: UUID, event: int) -> Labels:
    # One statement, so that the labels and the event number are of the same moment.
    (row,) = await db.fetch(
        """
        SELECT (SELECT last_event FROM projects WHERE id = $1), coalesce(array_agg(position), '{}') AS positions,
            coalesce(array_agg(aoi_id), '{}') AS aoi_ids, coalesce(array_agg(source::text), '{}') AS sources
        FROM labels WHERE project_id = $1 AND recording_id = $2 AND layer = 'main' AND event_number > $3
        """,
        project_id,
        recording_id,
        event,
    )
    return Labels(**row)


async def aois_by_fixation(db: Db, project_id: UUID) -> dict[int, int]:
    rows = await db.fetch("SELECT fixation_id, aoi_id FROM live_labels WHERE project_id = $1", project_id)
    return {row["fixation_id"]: row["aoi_id"] for row in rows}


async def history(db: Db, project_id: UUID, recording_id: UUID, position: int) -> list[LabelEvent]:
    rows = await db.fetch(
        """
        SELECT e.number, a.at, u.name AS user, e.aoi_id, e.source, a.undoes IS NOT NULL AS undo
        FROM current_fixations f JOIN label_events e ON e.fixation_id = f.id AND e.layer = 'main'
        JOIN actions a ON (a.project_id, a.key) = (e.project_id, e.action_key) JOIN users u ON u.id = a.user_id
        WHERE f.project_id = $1 AND f.recording_id = $2 AND f.position = $3 ORDER BY e.number
        """,
        project_id,
        recording_id,
        position,
    )
    return [LabelEvent(**row) for row in rows]
