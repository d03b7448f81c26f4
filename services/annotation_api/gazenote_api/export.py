"""The table of fixations, a recording at a time, so that memory does not grow with the project."""

import asyncio
import csv
import io
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from itertools import compress
from urllib.parse import quote
from uuid import UUID

from asyncpg import Record

from gazenote.keys import RecordingKeys
from gazenote.spreadsheets import escape
from gazenote_api.store import aois, checks, fixations, recordings, suggestions
from gazenote_api.store.checks import StoredCheck
from gazenote_api.store.database import Db
from gazenote_api.store.suggestions import Ranking

_COLUMNS = [
    *("recording", "fixation_id", "start_ms", "end_ms", "x_px", "y_px", "frame"),
    *("aoi", "source", "suggested_aoi", "confidence", "vendor_start", "vendor_end", "flagged", "note", "green"),
    *("model_version", "check", "check_stale"),
]

Suggested = dict[int, tuple[int, float, int]]
"""By position: the AOI, the confidence, and 1 if it is green."""


async def fixations_csv(db: Db, project_id: UUID) -> AsyncIterator[str]:
    yield as_csv([_COLUMNS])
    for recording in await recordings.of_project(db, project_id):
        if recording.state == "ready":
            keys = RecordingKeys(project_id, recording.id, recording.revision)
            labelled = await fixations.with_labels(db, keys)
            ranked = await suggestions.ranking(db, keys, await aois.names(db, project_id))
            suggested = _suggested(ranked, await aois.thresholds(db, project_id)) if ranked else {}
            # Read last and with the removed ones, so that an AOI changed meanwhile still has a name.
            names = await aois.names(db, project_id, with_removed=True)
            by_number = {check.number: check for check in await checks.of_project(db, project_id)}
            yield await asyncio.to_thread(as_csv, _rows(recording.name, labelled, suggested, names, by_number))


def _suggested(ranked: Ranking, thresholds: dict[int, float]) -> Suggested:
    columns = ranked.aoi_ids[:, 0], ranked.confidences(), ranked.is_green(thresholds).astype(int)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return dict(compress(enumerate(rows), ranked.has_suggestion))


def _rows(
    name: str, labelled: list[Record], suggested: Suggested, names: dict[int, str], checks: dict[int, StoredCheck]
) -> Iterator[list[object]]:
    aoi_cells = {aoi_id: escape(aoi) for aoi_id, aoi in names.items()}
    recording_cell = escape(name)
    for position, row in enumerate(labelled):
        suggestion, confidence, green = suggested.get(position, (None, None, None))
        yield [
            recording_cell,
            escape(row["vendor_id"]),
            *(repr(row[column]).removesuffix(".0") for column in ("start_ms", "end_ms", "x_px", "y_px")),
            row["frame"],
            aoi_cells.get(row["aoi_id"]),
            row["source"],
            aoi_cells[suggestion] if suggestion else None,
            confidence,
            escape(row["vendor_start"]),
            escape(row["vendor_end"]),
            int(row["note"] is not None),
            escape(row["note"] or ""),
            green,
            checks[row["check_number"]].model_version if row["check_number"] else None,
            row["covering_check"],
            int(checks[row["covering_check"]].stale is not None) if row["covering_check"] else None,
        ]


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def download_headers(filename: str) -> dict[str, str]:
    return {"content-disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}
