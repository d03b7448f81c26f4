"""The table of fixations, a recording at a time, so that memory does not grow with the project."""

import asyncio
import csv
import io
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from urllib.parse import quote
from uuid import UUID

from asyncpg import Record

from gazenote.keys import RecordingKeys
from gazenote.schemas import Interval, Recording
from gazenote.spreadsheets import escape
from gazenote_api.errors import NotFound
from gazenote_api.midpoints import Midpoints
from gazenote_api.store import aois, checks, fixations, intervals, recordings, suggestions
from gazenote_api.store.checks import StoredCheck
from gazenote_api.store.database import Db, Pool
from gazenote_api.store.suggestions import Ranking

_COLUMNS = [
    *("recording", "fixation_id", "start_ms", "end_ms", "x_px", "y_px", "frame"),
    *("aoi", "source", "suggested_aoi", "confidence", "vendor_start", "vendor_end", "flagged", "note", "green"),
    *("model_version", "check", "check_stale", "participant", "trial", "excluded", "exclusion_reason"),
]

Suggested = dict[int, tuple[int, float, int]]
"""By position: the AOI, the confidence, and 1 if it is green."""


@dataclass(frozen=True)
class _Part:
    """A recording at one moment."""

    recording: Recording
    fixations: list[Record]
    intervals: list[Interval]
    suggested: Suggested
    aoi_names: dict[int, str]
    checks: dict[int, StoredCheck]


async def fixations_csv(pool: Pool, project_id: UUID) -> AsyncIterator[str]:
    yield as_csv([_COLUMNS])
    for listed in await recordings.of_project(pool, project_id):
        try:
            async with pool.acquire() as db, db.transaction(isolation="repeatable_read", readonly=True):
                part = await _read(db, project_id, listed.id)
        except NotFound:  # deleted meanwhile
            continue
        yield await asyncio.to_thread(as_csv, _rows(part))


async def _read(db: Db, project_id: UUID, recording_id: UUID) -> _Part:
    recording = await recordings.get(db, project_id, recording_id)
    keys, names = RecordingKeys(project_id, recording_id, recording.revision), await aois.names(db, project_id)
    ranked = await suggestions.ranking(db, keys, names)
    return _Part(
        recording,
        await fixations.with_labels(db, keys),
        await intervals.of_recording(db, project_id, recording_id),
        _suggested(ranked, await aois.thresholds(db, project_id)) if ranked else {},
        names,
        {check.number: check for check in await checks.of_project(db, project_id)},
    )


def _suggested(ranked: Ranking, thresholds: dict[int, float]) -> Suggested:
    columns = ranked.aoi_ids[:, 0], ranked.confidences(), ranked.is_green(thresholds).astype(int)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return dict(compress(enumerate(rows), ranked.has_suggestion))


def _rows(part: _Part) -> Iterator[list[object]]:
    aoi_cells, checks = {aoi_id: escape(aoi) for aoi_id, aoi in part.aoi_names.items()}, part.checks
    recording_cell, participant_cell = escape(part.recording.name), escape(part.recording.participant or "")
    times = Midpoints(*([row[column] for row in part.fixations] for column in ("start_ms", "end_ms")))
    trials = times.texts((i.start_ms, i.end_ms, i.name) for i in part.intervals if i.kind == "trial")
    reasons = times.texts((i.start_ms, i.end_ms, i.reason or i.name) for i in part.intervals if i.kind == "exclusion")
    for position, row in enumerate(part.fixations):
        suggestion, confidence, green = part.suggested.get(position, (None, None, None))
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
            participant_cell,
            escape(trials[position]),
            int(row["excluded"]),
            escape(reasons[position]),
        ]


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def download_headers(filename: str) -> dict[str, str]:
    return {"content-disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}
