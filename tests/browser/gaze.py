"""Gaze samples and events for a recording in the plain format."""

import csv

import numpy as np


def add_gaze(folder, events=()):
    """Gaze at 100 Hz that rests on each fixation and moves evenly to the next. `events` are (name, time_ms)."""
    fixations = np.loadtxt(folder / "fixations.csv", delimiter=",", skiprows=1)
    edges_ms = fixations[:, 1:3].ravel()
    time_ms = np.arange(edges_ms[0], edges_ms[-1] + 1, 10)
    x_px, y_px = (np.interp(time_ms, edges_ms, fixations[:, column].repeat(2)) for column in (3, 4))
    tables = {
        "gaze.csv": [("time_ms", "x_px", "y_px"), *zip(time_ms, x_px, y_px, strict=True)],
        "events.csv": [("name", "time_ms"), *events],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return folder
