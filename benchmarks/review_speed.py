"""Times the review's calls from Python, on a small and a large study.

    python benchmarks/review_speed.py [RECORDING_COUNT...]

Each recording has 4,800 fixations. They and their random suggestions are filled in by SQL, with the worker stopped.
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gazenote.client import Project
from tests.review.colours import import_colours
from tests.stack import Stack, exported

FIXATION_COUNT = 4800

ADD_RECORDING = """
    WITH recording AS (
        INSERT INTO recordings (project_id, name, state, fixation_count, extracted_count, embedded_count)
        VALUES ($1, $2, 'ready', $3, $3, $3) RETURNING id
    ), fixations AS (
        INSERT INTO fixations (recording_id, revision, position, vendor_id, vendor_start, vendor_end, start_ms, end_ms,
            x_px, y_px, frame)
        SELECT id, 1, n, n, '', '', 300 * n, 300 * n + 250, 0, 0, n FROM recording, generate_series(0, $3 - 1) n
    )
    INSERT INTO suggestions (recording_id, revision, model_id, model_version, embedded_count, aoi_ids, rank_count,
        aoi_indices, probabilities, likeness)
    SELECT recording.id, 1, m.id, current_version, $3, $4, 2, $5, $6, $7
    FROM recording, annotation_models m WHERE project_id = $1
"""


def add_recordings(stack: Stack, project: Project, count: int) -> None:
    """Everything is suggested as red or blue, in runs of four."""
    random, aoi_ids = np.random.default_rng(0), [project.aoi(name).id for name in ("red", "blue")]
    for number in range(count):
        first = random.integers(0, 2, FIXATION_COUNT // 4).repeat(4)
        confidences = 1 - random.beta(0.2, 4, FIXATION_COUNT) / 2
        indices, probabilities = (
            np.c_[first, 1 - first].astype("<i2"),
            np.c_[confidences, 1 - confidences].astype("<f4"),
        )
        packed = indices.tobytes(), probabilities.tobytes(), random.bytes(FIXATION_COUNT)
        stack.sql(ADD_RECORDING, project.id, f"filled {number}", FIXATION_COUNT, aoi_ids, *packed)
    stack.sql("ANALYZE")


def seconds(call: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        started = time.perf_counter()
        call()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(repeats))


def measure(project: Project) -> dict[str, float]:
    review, checks = project.review, project.checks
    times = {
        "the path's state": seconds(review.status, 5),
        "the queue": seconds(lambda: project.next(step="teach"), 5),
        "protecting": seconds(lambda: project.next(step="protect"), 5),
        "a page": seconds(review.page, 5),
        "a check's plan": seconds(checks.preview, 5),
        "starting it": seconds(checks.start),
    }
    check = checks.get()
    suggested = {(row["recording"], row["fixation_id"]): row["suggested_aoi"] for row in exported(project)}
    checks.answer(check, {item.fixation_id: suggested[item.recording, item.vendor_id] for item in checks.items(check)})
    return times | {
        "accepting the set": seconds(lambda: checks.finish_look(check)),
        "the path's state after that": seconds(review.status, 5),
        "the queue after that": seconds(lambda: project.next(step="teach"), 5),
        "export": seconds(lambda: exported(project)),
        "withdrawing": seconds(review.withdraw),
    }


if __name__ == "__main__":
    counts, columns = list(map(int, sys.argv[1:])) or [1, 48], []
    with TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        for count in counts:
            study = import_colours(stack, Path(scratch, str(count)))
            study.teach()
            with stack.without("worker"):
                add_recordings(stack, study.project, count)
                columns.append(measure(study.project))
                stack.sql("UPDATE recordings SET state = 'failed' WHERE name ~ '^filled'")  # they have no pictures
    print(f"{'fixations':30}", *(f"{count * FIXATION_COUNT:10,}" for count in counts))
    for name in columns[0]:
        print(f"{name:30}", *(f"{1000 * column[name]:7.0f} ms" for column in columns))
