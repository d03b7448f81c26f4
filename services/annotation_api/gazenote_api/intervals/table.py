"""The table of intervals, as it is read and written."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from uuid import UUID

from pydantic import ValidationError

from gazenote.label_tables import Names
from gazenote.names import MAX_NAME_LENGTH, name_after
from gazenote.schemas import MAX_INTERVALS, Interval, IntervalKind, NewInterval
from gazenote.spreadsheets import escape, unescape
from gazenote.tables import Table, read_table
from gazenote_api.store.intervals import Span

MAX_BYTES = 64 * 2**20

_TIMES = "start_ms", "end_ms"
_OPTIONAL = "kind", "type", "name", "trial", "reason"
_KINDS: dict[str, IntervalKind] = {
    **dict.fromkeys(["trial", "trials"], "trial"),
    **dict.fromkeys(["exclusion", "exclusions", "exclude", "excluded"], "exclusion"),
}
_BLANKS = {"NA", "NaN", "nan", "#N/A"}  # as R, MATLAB, NumPy and spreadsheets write an empty cell


def read(data: bytes, name: str) -> Table:
    table = read_table(io.BytesIO(data), name, ["recording", *_TIMES], optional=_OPTIONAL, max_rows=MAX_INTERVALS)
    return table.with_decimal_points(*_TIMES)


def spans_in(table: Table, recording_ids: Mapping[str, UUID], kind: IntervalKind | None) -> dict[UUID, list[Span]]:
    """By recording. `kind` is for the rows that have none."""
    recordings = Names(recording_ids)
    found: dict[UUID, list[Span]] = defaultdict(list)
    for row, (cell, *times) in enumerate(zip(table.columns["recording"], *map(table.numbers, _TIMES), strict=True)):
        recording = recordings.find(cell)
        if recording is None:
            known = ", ".join([*recording_ids][:10]) + (", …" if len(recording_ids) > 10 else "") or "none"
            raise table.problem(row, f"no recording is called “{cell}”. The project has: {known}.")
        found[recording_ids[recording]].append(_span(table, row, kind, *times))
    return {recording_id: [*_named(spans)] for recording_id, spans in found.items()}


def _span(table: Table, row: int, usual_kind: IntervalKind | None, start_ms: float, end_ms: float) -> Span:
    kind_cell, type_cell, name, trial, reason = (
        unescape(table.columns[column][row]) if column in table.columns else "" for column in _OPTIONAL
    )
    name, reason = name or trial, "" if reason in _BLANKS else reason
    # A column `type` may as well hold the trials' conditions.
    kind = _KINDS.get(kind_cell.casefold()) if kind_cell else _KINDS.get(type_cell.casefold(), usual_kind)
    if kind is None and kind_cell:
        raise table.problem(row, f"kind is “{kind_cell}”, but must be trial or exclusion.")
    if kind is None and (reason or "kind" in table.columns):
        raise table.problem(row, "it is not clear whether this is a trial or an exclusion. Say so in the column kind.")
    if end_ms <= start_ms:
        raise table.problem(row, f"end_ms is {end_ms:.15g}, but must be after start_ms, which is {start_ms:.15g}.")
    try:
        new = NewInterval(kind=kind or "trial", name=name or "-", reason=reason, start_ms=start_ms, end_ms=end_ms)
    except ValidationError as error:
        column = error.errors()[0]["loc"][0]
        rule = {
            "name": f"have at most {MAX_NAME_LENGTH} characters, none of them a control character",
            "reason": "have at most 2,000 characters",
        }.get(str(column), "be in milliseconds from the video's first frame, not on the tracker's clock")
        raise table.problem(row, f"{column} must {rule}.") from error
    return Span(new.kind, new.name if name else "", new.reason, start_ms, end_ms)


def _named(spans: list[Span]) -> Iterator[Span]:
    """A trial with no name is counted in time order, and an exclusion is called after its reason."""
    trials = sorted({(span.start_ms, span.end_ms) for span in spans if span.kind == "trial"})
    numbers = {times: number for number, times in enumerate(trials, 1)}
    for span in spans:
        if span.kind == "trial":
            yield span._replace(name=span.name or f"trial {numbers[span.start_ms, span.end_ms]}")
        else:
            yield span._replace(name=span.name or name_after(span.reason[:MAX_NAME_LENGTH] or "exclusion"))


def rows(intervals: Sequence[Interval]) -> Iterator[list[object]]:
    yield ["recording", "kind", "name", *_TIMES, "reason", "fixation_count"]
    for one in intervals:
        times = (repr(time_ms).removesuffix(".0") for time_ms in (one.start_ms, one.end_ms))
        yield [escape(one.recording), one.kind, escape(one.name), *times, escape(one.reason), one.fixation_count]
