"""Labels from a table. Either all of it is stored, or nothing."""

import io
from uuid import UUID, uuid4

from gazenote.errors import GazenoteError
from gazenote.keys import RecordingKeys
from gazenote.label_tables import match_labels, read_label_table, recordings_in
from gazenote.schemas import LabelImport, NewAoi
from gazenote.tables import Table
from gazenote_api.store import aois, fixations, labels, projects, recordings
from gazenote_api.store.database import Db
from gazenote_api.store.labels import Action, NewLabel

MAX_BYTES = 512 * 2**20


def read(data: bytes, name: str) -> Table:
    return read_label_table(io.BytesIO(data), name)


async def store(db: Db, project_id: UUID, user_id: UUID, table: Table) -> LabelImport:
    aoi_ids = {name: aoi_id for aoi_id, name in (await aois.names(db, project_id)).items()}
    fixation_ids = await _fixation_ids(db, project_id, table)
    matched = match_labels(table, fixation_ids, aoi_ids)
    created = []
    for label in matched:
        if label.aoi not in aoi_ids:
            try:
                aoi_ids[label.aoi] = await aois.create(db, project_id, NewAoi(name=label.aoi))
            except GazenoteError as error:
                raise table.problem(label.row, str(error)) from error
            created.append(label.aoi)

    current = await labels.aois_by_fixation(db, project_id)
    given = (NewLabel(fixation_ids[m.recording][m.vendor_id], aoi_ids[m.aoi], "imported") for m in matched)
    new = [label for label in given if current.get(label.fixation_id) != label.aoi_id]
    if new:
        await labels.append(db, Action(project_id, uuid4(), user_id), new)
        await projects.want_full_fit(db, project_id)
    return LabelImport(stored_count=len(new), unchanged_count=len(matched) - len(new), created_aois=created)


async def _fixation_ids(db: Db, project_id: UUID, table: Table) -> dict[str, dict[str, int]]:
    """By ready recording and vendor id. Empty for a recording that the table does not name."""
    ready = {r.name: r for r in await recordings.of_project(db, project_id) if r.state == "ready"}
    ids: dict[str, dict[str, int]] = {name: {} for name in ready}
    for name in recordings_in(table, ready):
        ids[name] = await fixations.ids_by_vendor_id(
            db, RecordingKeys(project_id, ready[name].id, ready[name].revision)
        )
    return ids
