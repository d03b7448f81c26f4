"""Scores suggestions through the running product: the first recording's labels are given, and the rest are tested.

    python benchmarks/accuracy.py STUDY...

A study is a folder of recordings with a `truth.csv` (recording, fixation_id, aoi).
"""

import csv
import statistics
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.api.helpers import accuracy, read_labels
from tests.stack import Stack, exported


def macro_f1(pairs: list[tuple[str, str]]) -> float:
    true, suggested = (Counter(side) for side in zip(*pairs, strict=True))
    right = Counter(aoi for aoi, suggestion in pairs if aoi == suggestion)
    return statistics.mean(2 * right[aoi] / (true[aoi] + suggested[aoi]) for aoi in true)


def score(stack: Stack, study: Path, given: Path) -> str:
    truth = read_labels(study / "truth.csv")
    first = min(recording for recording, _ in truth)
    with given.open("w", newline="") as file:
        rows = [(*fixation, aoi) for fixation, aoi in truth.items() if fixation[0] == first]
        csv.writer(file).writerows([("recording", "fixation_id", "aoi"), *rows])
    stack.cli("import", study.name, study)
    stack.cli("labels", "import", study.name, given)

    tested = [row for row in exported(stack.client.project(study.name), wait=True) if row["recording"] != first]
    pairs = [(truth[row["recording"], row["fixation_id"]], row["suggested_aoi"]) for row in tested]
    background = statistics.mean(aoi == "background" for aoi, _ in pairs)
    confidence = statistics.mean(float(row["confidence"]) for row in tested)
    return (
        f"{study.name}: {len(rows)} given, {len(tested)} tested, accuracy {accuracy(tested, truth):.3f}, "
        f"macro F1 {macro_f1(pairs):.3f}, mean confidence {confidence:.3f}, background {background:.3f}"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as running:
        for folder in sys.argv[1:]:
            print(score(running, Path(folder).resolve(), Path(scratch, "given.csv")), flush=True)
