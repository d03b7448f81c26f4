"""A simulated annotator goes from no labels to a finished study, beside one who labels every fixation in order.

    python benchmarks/review.py [--data DIR] [--seed N] STUDY...

A study is a folder of recordings with a `truth.csv` (recording, fixation_id, aoi), or a count of fixations to make.
With `--data`, a study that is in that data folder already, without labels, is not imported again.
"""

import argparse
import csv
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gazenote.client import Project
from gazenote.demo import write_demo
from tests.review.annotator import SLIP_RATE, Annotator
from tests.stack import Stack, exported

FIXATIONS_PER_RECORDING = 1500

Row = dict[str, str]
Cell = tuple[str, str]  # a recording and an AOI


def metrics(rows: list[Row], labels: list[str]) -> tuple[dict[Cell, float], dict[Cell, float], dict[Cell, float]]:
    """Summed fixation time, visits, and the time of the first fixation."""
    times_ms, visits, first_ms = defaultdict(float), defaultdict(float), {}
    for cell, run in groupby(zip(rows, labels, strict=True), lambda pair: (pair[0]["recording"], pair[1])):
        if cell[1] != "background":
            visits[cell] += 1
            for row, _ in run:
                times_ms[cell] += float(row["end_ms"]) - float(row["start_ms"])
                first_ms.setdefault(cell, float(row["start_ms"]))
    return times_ms, visits, first_ms


def describe_errors(rows: list[Row], labels: list[str], truth: list[str], aoi: str | None = None) -> str:
    """Over the recordings: absolute errors as a share of the true sum, and how many first hits are exact."""
    (times, visits, firsts), (true_times, true_visits, true_firsts) = metrics(rows, labels), metrics(rows, truth)
    cells = [cell for cell in {*times, *true_times} if aoi in (None, cell[1])]

    def error(found: dict[Cell, float], true: dict[Cell, float]) -> float:
        return sum(abs(found[cell] - true[cell]) for cell in cells) / sum(true[cell] for cell in cells)

    exact = sum(firsts.get(cell) == true_firsts.get(cell) for cell in cells)
    errors = f"time {error(times, true_times):5.1%}, visits {error(visits, true_visits):5.1%}"
    return f"{errors}, first hit exact in {exact} of {len(cells)}"


def label_in_order(truth: list[str], random: np.random.Generator) -> list[str]:
    names = sorted(set(truth))
    shifts = random.integers(1, len(names), len(truth)) * (random.random(len(truth)) < SLIP_RATE)
    return [names[(names.index(name) + shift) % len(names)] for name, shift in zip(truth, shifts, strict=True)]


def simulate(stack: Stack, project: Project, truth_file: Path, seed: int) -> None:
    with truth_file.open() as file:
        named = {(row["recording"], row["fixation_id"]): row["aoi"] for row in csv.DictReader(file)}
    truth_by_id = {}
    for recording in project.recordings():
        fixations = project.fixations(recording.name)
        truth_by_id |= zip(fixations.ids, (named[recording.name, id_] for id_ in fixations.vendor_ids), strict=True)
    project.wait()
    annotator = Annotator(stack.http, project, truth_by_id, seed)
    review = annotator.finish_study()

    rows = exported(project)
    truth, labels = [named[row["recording"], row["fixation_id"]] for row in rows], [row["aoi"] for row in rows]
    in_order = label_in_order(truth, np.random.default_rng(seed))
    is_right, sources = np.equal(labels, truth), np.array([row["source"] for row in rows])
    keys = annotator.keys.total()
    print(f"{project.name}: {len(rows):,} fixations, {'unfinished' if review['next_step'] else 'finished'}")
    print(f"  decisions {annotator.decisions.total():,}: {dict(annotator.decisions)}")
    print(f"  keys {keys:,}, one per {len(rows) / keys:.1f} fixations: {dict(annotator.keys)}")
    print(f"  clicks {annotator.clicks:,}")
    for check in annotator.checks:
        result = {name: value for name, value in (check["result"] or {}).items() if name != "aois"}
        print(f"  check {check['state']}: {check['plan']['sample_size']} of {check['plan']['set_count']:,}, {result}")
    for source in np.unique(sources):
        print(
            f"  {source or 'unlabelled'}: {np.sum(sources == source):,}, {is_right[sources == source].mean():.1%} right"
        )
    print(f"  review:   {is_right.mean():.1%} right, {describe_errors(rows, labels, truth)}")
    print(f"  in order: {np.equal(in_order, truth).mean():.1%} right, {describe_errors(rows, in_order, truth)}")
    for aoi in sorted(set(truth) - {"background"}):
        print(f"    {aoi:18}", *(describe_errors(rows, each, truth, aoi) for each in (labels, in_order)), sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("studies", nargs="+")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, Stack(options.data or Path(scratch, "data")) as stack:
        for study in options.studies:
            folder = Path(scratch, study) if study.isdigit() else Path(study).resolve()
            if study.isdigit():
                count = int(study) // FIXATIONS_PER_RECORDING
                write_demo(folder, seed=7, recording_count=count, fixations_per_recording=FIXATIONS_PER_RECORDING)
            project = stack.client.project(folder.name, create=True)
            if not project.recordings():
                project.import_recordings(folder)
            simulate(stack, project, folder / "truth.csv", options.seed)


if __name__ == "__main__":
    main()
