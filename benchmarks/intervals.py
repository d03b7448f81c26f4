"""Times the review's reads on a large study without intervals, and again with trials and all else excluded.

    python benchmarks/intervals.py [RECORDING_COUNT]

The study is that of `review_speed.py`. Each recording gets 100 trials, which hold two thirds of its fixations.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.review_speed import FIXATION_COUNT, add_recordings, seconds
from gazenote.client import Project
from tests.review.colours import import_colours
from tests.stack import Stack, exported

TRIAL_COUNT = 100

ADD_EVENTS = """
    INSERT INTO recording_events
    SELECT id, n, format('trial_%s_%s', n / 2, (ARRAY['start', 'end'])[n % 2 + 1]), $2 * (n / 2 + n % 2 * 2 / 3.0), ''
    FROM recordings, generate_series(0, 2 * $1 - 1) n WHERE name ~ '^filled'
"""


def reads(project: Project) -> dict[str, float]:
    return {
        "the path's state": seconds(project.review.status, 9),
        "the queue": seconds(lambda: project.next(step="teach"), 9),
        "protecting": seconds(lambda: project.next(step="protect"), 9),
        "a page": seconds(project.review.page, 9),
        "the recordings": seconds(project.recordings, 9),
        "export": seconds(lambda: exported(project)),
    }


def changes(project: Project) -> dict[str, float]:
    intervals, pair = project.intervals, ("trial_*_start", "trial_*_end")
    return {
        "a preview of the trials": seconds(lambda: intervals.from_events(*pair, preview=True)),
        "making them": seconds(lambda: intervals.from_events(*pair)),
        "excluding the rest": seconds(intervals.exclude_outside),
        "one mark": seconds(lambda: intervals.add("filled 0", "exclusion", "calibration", 0, 60_000)),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        study = import_colours(stack, Path(scratch, "colours"))
        study.teach()
        with stack.without("worker"):
            add_recordings(stack, study.project, int(sys.argv[1]) if sys.argv[1:] else 48)
            stack.sql(ADD_EVENTS, TRIAL_COUNT, 300 * FIXATION_COUNT // TRIAL_COUNT)
            before, changed, after = reads(study.project), changes(study.project), reads(study.project)
    print(f"{'':26}   without       with  ratio")
    for name, time_s in before.items():
        print(f"{name:26}{1000 * time_s:7.0f} ms {1000 * after[name]:7.0f} ms {after[name] / time_s:6.2f}")
    for name, time_s in changed.items():
        print(f"{name:37}{1000 * time_s:7.0f} ms")
