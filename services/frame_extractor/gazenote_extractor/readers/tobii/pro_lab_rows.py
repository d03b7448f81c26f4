"""Turns one recording's rows of a Pro Lab data export into its gaze, fixations and events."""

from dataclasses import replace

import numpy as np

from gazenote.errors import BadInput
from gazenote.schemas import VendorClock
from gazenote_extractor.files import File
from gazenote_extractor.readers.base import Event, Fixations, Gaze
from gazenote_extractor.readers.exports.reader import Content, zero_is_assumed
from gazenote_extractor.readers.exports.runs import Runs, as_texts, half_step_ms, usual_step
from gazenote_extractor.readers.exports.split_table import Arrays, Rows, those_with, where
from gazenote_extractor.readers.time_units import Unit, in_ms
from gazenote_extractor.readers.tobii.pro_lab_columns import (
    FILTER,
    RECORDING,
    TIME,
    Layout,
    is_eye_tracker,
    stated_size_px,
)


def read_content(source: File, layout: Layout, rows: Rows, details: dict[str, str]) -> Content:
    arrays = rows.arrays
    is_event = arrays["event"] != "" if "event" in arrays else np.zeros(len(arrays["time"]), bool)
    samples = where(arrays, those_with(arrays["sensor"], is_eye_tracker) if "sensor" in arrays else ~is_event)
    if not len(samples["time"]):
        raise BadInput(f"In {source.shown}, this recording has no rows of the eye tracker.")
    if RECORDING not in details and np.mean(np.diff(samples["row"], prepend=0) < 0) > 0.01:
        raise BadInput(f"Time starts again in {source.shown}. Export it with the column {RECORDING}.")
    unit = layout.unit or _unit(source, usual_step(samples["time"]))
    content = Content(VendorClock(unit=unit), warnings=[*rows.warnings, zero_is_assumed(source, f"{TIME} 0")])
    content.events = _events(where(arrays, is_event), unit) if is_event.any() else []
    content.facts = {"sample_row_count": len(samples["time"]), "time_unit": unit}
    content.facts |= {"fixation_filter": details[FILTER]} if FILTER in details else {}
    width, height = stated_size_px(details) or (1, 1)
    if "gaze x" in samples:
        content.gaze = Gaze(in_ms(samples["time"], unit), samples["gaze x"] / width, samples["gaze y"] / height)
    # The filter "Raw" calls each sample a fixation.
    is_raw = details.get(FILTER, "").casefold() == "raw"
    if found := None if is_raw else _fixations(source, samples, unit, layout.duration_unit, content.warnings):
        content.fixations = replace(found, x=found.x / width, y=found.y / height)
    elif "gaze x" in samples:
        content.warnings.append(
            f"{source.shown} has no fixations of this recording, so they were detected in its gaze."
        )
    else:
        raise BadInput(f"{source.shown} has no fixations of this recording, and no column Gaze point X.")
    return content


def _unit(source: File, step: float) -> Unit:
    """Tobii's glasses take a sample every 10 or 20 ms."""
    if 4 <= step <= 50:
        return "ms"
    if 4000 <= step <= 50_000:
        return "µs"
    raise BadInput(
        f"{source.shown} does not state the unit of {TIME}, and its step of {step:g} between samples does not tell it. "
        f"Rename the column to “{TIME} [ms]” or “{TIME} [µs]”."
    )


def _events(rows: Arrays, unit: Unit) -> list[Event]:
    names = rows["event"] + " " + rows["value"] if "value" in rows else rows["event"]
    return list(map(Event, names, in_ms(rows["time"], unit).tolist(), as_texts(rows["time"])))


def _fixations(source: File, samples: Arrays, unit: Unit, duration_unit: Unit, warnings: list[str]) -> Fixations | None:
    has_points = "fixation x" in samples
    x, y = (samples[f"{'fixation' if has_points else 'gaze'} {axis}"] for axis in "xy")
    if "type" in samples:
        is_fixation = those_with(samples["type"], lambda kind: kind.casefold() == "fixation")
    else:
        is_fixation = ~np.isnan(x) & has_points
    changes = np.append(True, (np.diff(x) != 0) | (np.diff(y) != 0)) if has_points else None
    runs = Runs.find(source, is_fixation, samples.get("index"), warnings, changes)
    if not runs.ids:
        return None
    time_ms = in_ms(samples["time"], unit)
    margin_ms = half_step_ms(time_ms)
    start_ms, end_ms = time_ms[runs.first_rows] - margin_ms, time_ms[runs.last_rows] + margin_ms
    if "duration" in samples:
        # An export of a time of interest can start within a fixation, and still states its whole duration.
        latest_ms = np.append(time_ms, np.inf)[runs.last_rows + 1]
        stated_ms = np.minimum(start_ms + in_ms(runs.means(samples["duration"]), duration_unit), latest_ms)
        end_ms = np.where(np.isnan(stated_ms), end_ms, stated_ms)
    starts, ends = (as_texts(samples["time"][rows]) for rows in (runs.first_rows, runs.last_rows))
    return Fixations(source, runs.ids, starts, ends, start_ms.round(6), end_ms.round(6), runs.means(x), runs.means(y))
