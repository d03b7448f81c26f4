"""Times the labelling loop through HTTP and the command line, on a small generated recording and a large one.

python benchmarks/loop.py [LARGE_FIXATION_COUNT]
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from gazenote.demo import write_demo
from tests.api.helpers import labels_of, notices
from tests.stack import Stack, eventually, exported

SMALL_COUNT = 500


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median(action: Callable[[], object], repeats: int = 9) -> float:
    return statistics.median(seconds(action) for _ in range(repeats))


def measure(stack: Stack, folder: Path, count: int) -> dict[str, float]:
    """With a fifth of the fixations labelled."""
    demo = write_demo(folder, seed=count, recording_count=1, fixations_per_recording=count)
    project = stack.client.project(f"{count} fixations", create=True)
    aoi_ids = {aoi.name: project.add_aoi(aoi.name).id for aoi in demo.aois} | {a.name: a.id for a in project.aois()}
    times = {"import, until all stills are cut": seconds(lambda: project.import_recordings(*demo.recordings))}
    times["then until all is embedded"] = seconds(
        lambda: eventually(lambda: project.recording("P01").embedded_count == count, timeout_s=3600)
    )
    labels = list(labels_of(project, demo).items())
    project.label(dict(labels.pop() for _ in range(count // 5)))
    times["full fit and suggestions (--wait)"] = seconds(project.wait)
    time.sleep(6)  # --wait asks for full fits for a little longer

    recording_id = project.recording("P01").id
    recording = f"{project.path}/recordings/{recording_id}"

    def label_one() -> None:
        fixation_id, aoi = labels.pop()
        write = {
            "kind": "label",
            "key": str(uuid4()),
            "changes": [{"fixation_id": fixation_id, "aoi_id": aoi_ids[aoi]}],
        }
        stack.http.post(f"{project.path}/writes", json={"writes": [write]}).raise_for_status()

    def read(*parts: str) -> None:
        for part in parts:
            stack.http.get(f"{recording}/{part}").raise_for_status()

    stores, updates = [], []
    with notices(stack, project, recording_id=str(recording_id)) as stream:

        def label_and_read_suggestions() -> None:
            label_one()
            next(notice for notice in stream if notice["topic"] == "suggestions")
            read("suggestions")

        for _ in range(9):
            stores += [seconds(label_one) for _ in range(9)]
            updates.append(seconds(label_and_read_suggestions))
    times["store a label"] = statistics.median(stores)
    times["tenth label to fresh suggestions"] = statistics.median(updates)
    times["open the recording"] = median(lambda: read("fixations", "labels", "suggestions", "flags"))
    times["read a still"] = median(lambda: read("stills/100"))
    times["next, from Python"] = median(project.next)
    times["export, from Python"] = median(lambda: exported(project))
    times["gazenote next"] = median(lambda: stack.cli("next", project.name))
    times["python -c 'import httpx'"] = median(lambda: subprocess.run([sys.executable, "-c", "import httpx"]))
    return times


def main(large_count: int) -> None:
    with TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        small, large = (measure(stack, Path(scratch, str(count)), count) for count in (SMALL_COUNT, large_count))
    print(f"{'fixations':36}{SMALL_COUNT:>12,}{large_count:>12,}{'ratio':>8}")
    for name in small:
        print(f"{name:36}{1000 * small[name]:9,.1f} ms{1000 * large[name]:9,.1f} ms{large[name] / small[name]:8.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
