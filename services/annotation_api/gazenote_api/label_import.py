"""Labels from a table. Either all of it is stored, or nothing."""

import io
import re
from collections.abc import Iterable
from uuid import UUID, uuid4

from pydantic import ValidationError

from gazenote.errors import GazenoteError
from gazenote.keys import RecordingKeys
from gazenote.names import MAX_NAME_LENGTH, name_key, tidy
from gazenote.schemas import LabelImport, NewAoi
from gazenote.spreadsheets import unescape
from gazenote.tables import Table, read_table
from gazenote_api.store import aois, fixations, labels, projects, recordings
from gazenote_api.store.database import Db
from gazenote_api.store.labels import Action, NewLabel

MAX_BYTES = 512 * 2**20
MAX_ROWS = 3_000_000

_WHOLE_NUMBER = re.compile(r"0*(\d+)")
_EMPTY_CELLS = {"", "NA", "NaN", "nan", "#N/A"}  # as R, MATLAB, NumPy and spreadsheets write them


def read(data: bytes, name: str) -> Table:
    return read_table(io.BytesIO(data), name, ["recording", "fixation_id", "aoi"], max_rows=MAX_ROWS)


async def store(db: Db, project_id: UUID, user_id: UUID, table: Table) -> LabelImport:
    """Rows with no AOI are passed over, so that an export can be imported again."""
    known = {name: aoi_id for aoi_id, name in (await aois.names(db, project_id)).items()}
    no_label = _EMPTY_CELLS - known.keys()
    rows = {index: name for index, name in enumerate(table.columns["aoi"]) if name not in no_label}
    fixation_ids = await _find_fixations(db, project_id, table, rows)
    aoi_ids, created = await _find_or_create_aois(db, project_id, table, rows, known)

    first_rows: dict[int, int] = {}
    for index in rows:
        first = first_rows.setdefault(fixation_ids[index], index)
        if aoi_ids[first] != aoi_ids[index]:
            cause = f"this fixation is “{rows[index]}” here but “{rows[first]}” in row {table.row_numbers[first]}."
            raise table.problem(index, cause)

    current = await labels.aois_by_fixation(db, project_id)
    new = [NewLabel(f, aoi_ids[row], "imported") for f, row in first_rows.items() if current.get(f) != aoi_ids[row]]
    if new:
        await labels.append(db, Action(project_id, uuid4(), user_id), new)
        await projects.want_full_fit(db, project_id)
    return LabelImport(stored_count=len(new), unchanged_count=len(first_rows) - len(new), created_aois=created)


class _Names:
    """Finds a name or id again after a spreadsheet has changed its case, or made 007 into 7."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._loose: dict[str, str | None] = {}
        for name in self._exact:
            key = self._loosen(name)
            self._loose[key] = None if key in self._loose else name

    def find(self, cell: str) -> str | None:
        name = unescape(cell)
        return name if name in self._exact else self._loose.get(self._loosen(name))

    @staticmethod
    def _loosen(name: str) -> str:
        number = _WHOLE_NUMBER.fullmatch(name)
        return number[1] if number else name_key(name)


async def _find_fixations(db: Db, project_id: UUID, table: Table, rows: dict[int, str]) -> dict[int, int]:
    ready = {r.name: r for r in await recordings.of_project(db, project_id) if r.state == "ready"}
    recording_names = _Names(ready)
    loaded: dict[str, tuple[dict[str, int], _Names]] = {}
    found = {}
    for index in rows:
        recording_cell, id_cell = table.columns["recording"][index], table.columns["fixation_id"][index]
        name = recording_names.find(recording_cell)
        if name is None:
            known = ", ".join(list(ready)[:10]) + (", …" if len(ready) > 10 else "") or "none"
            raise table.problem(index, f"no ready recording is called “{recording_cell}”. The project has: {known}.")
        if name not in loaded:
            ids = await fixations.ids_by_vendor_id(db, RecordingKeys(project_id, ready[name].id, ready[name].revision))
            loaded[name] = ids, _Names(ids)
        ids, vendor_ids = loaded[name]
        vendor_id = vendor_ids.find(id_cell)
        if vendor_id is None:
            raise table.problem(index, f"the recording “{name}” has no fixation with the id “{id_cell}”.")
        found[index] = ids[vendor_id]
    return found


async def _find_or_create_aois(
    db: Db, project_id: UUID, table: Table, rows: dict[int, str], known: dict[str, int]
) -> tuple[dict[int, int], list[str]]:
    known_names = _Names([*known, aois.CANNOT_TELL])
    ids = {name_key(name): aoi_id for name, aoi_id in known.items()} | {aois.CANNOT_TELL: known["uncodable"]}
    by_cell: dict[str, int] = {}
    created = []
    for index, cell in rows.items():
        if cell in by_cell:
            continue
        name = known_names.find(cell) or unescape(cell)
        if name_key(name) not in ids:
            try:
                ids[name_key(name)] = await aois.create(db, project_id, NewAoi(name=name))
            except ValidationError as error:
                cause = f"an AOI's name is at most {MAX_NAME_LENGTH} characters, none of them a control character."
                raise table.problem(index, cause) from error
            except GazenoteError as error:
                raise table.problem(index, str(error)) from error
            created.append(tidy(name))
        by_cell[cell] = ids[name_key(name)]
    return {index: by_cell[cell] for index, cell in rows.items()}, created
