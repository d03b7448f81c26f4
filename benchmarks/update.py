"""Times the quick update, from the tenth key press to fresh suggestions in Chromium, against the paper's retraining.

    python benchmarks/update.py [FIXATION_COUNT]

A fifth of one generated recording is labelled. Then further recordings bring the project to twenty times the labels.
"""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import torch
from playwright.sync_api import Page

from gazenote import chunks
from gazenote.blobs import open_store
from gazenote.client import Project
from gazenote.demo import write_demo
from gazenote.evaluation import paper_frnet
from gazenote.keys import RecordingKeys
from gazenote_model.features import RECIPE
from tests.api.helpers import labels_of
from tests.browser.driver import Workspace, chromium, signed_in
from tests.stack import Stack
from tests.videos import write_plain_recording

UPDATE_COUNT = 7
COPY_COUNT = 4

# Resolves once the answer to the next request for suggestions has been read and a frame has been painted.
TIME_NEXT_UPDATE = """() => {
    let pressedAt;
    addEventListener('keydown', event => pressedAt = event.timeStamp, { once: true });
    window.updateMs = new Promise(resolve => new PerformanceObserver((list, observer) => {
        if (!list.getEntries().some(it => it.name.includes('/suggestions') && it.startTime > pressedAt)) return;
        observer.disconnect();
        requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now() - pressedAt)));
    }).observe({ type: 'resource' }));
}"""


def time_updates(page: Page, project: Project, truth: list[str]) -> float:
    project.wait()
    time.sleep(6)  # --wait asks for full fits for a little longer
    key_of = {aoi.name: aoi.key for aoi in project.aois()}
    workspace = Workspace(page, project, "P01")
    times_s = []
    for _ in range(UPDATE_COUNT):
        for press in range(10):
            page.wait_for_timeout(300)
            if press == 9:
                page.evaluate(TIME_NEXT_UPDATE)
            workspace.press(key_of[truth[int(workspace.focused.get_attribute("data-position"))]])
        times_s.append(page.evaluate("updateMs") / 1000)
    return statistics.median(times_s)


def add_labelled_copies(stack: Stack, project: Project, folder: Path, truth: list[str]) -> None:
    """They take the first recording's features, which spares the encoder's time."""
    store, count = open_store(str(stack.data / "blobs")), len(truth)
    original = RecordingKeys(project.id, project.recording("P01").id)
    with stack.without("model_server"):
        for number in range(COPY_COUNT):
            fixations = [(n, 300 * n, 300 * n + 250, 20 + number, 20) for n in range(count)]
            frames_ms = range(0, 300 * count + 30_000, 30_000)
            project.import_recordings(write_plain_recording(folder / f"copy {number}", frames_ms, fixations))
            copy = RecordingKeys(project.id, project.recording(f"copy {number}").id)
            for index in range(chunks.chunk_count(count)):
                store.copy(original.features(RECIPE, index), copy.features(RECIPE, index))
            labels = list(zip(project.fixations(f"copy {number}").ids, truth, strict=True))
            project.label(dict(labels[: count * 19 // 20]))


def time_paper(stack: Stack, project: Project, truth: list[str]) -> dict[str, float]:
    store, keys = open_store(str(stack.data / "blobs")), RecordingKeys(project.id, project.recording("P01").id)
    blobs = [bytes(store.get(keys.crops(index)).bytes()) for index in range(chunks.chunk_count(len(truth)))]
    crops = [crop for blob in blobs for crop in chunks.unpack(blob)][: len(truth)]
    aois = list(dict.fromkeys(["background", *truth]))

    def retrain() -> float:
        started = time.perf_counter()
        paper_frnet.retrain(crops, list(map(aois.index, truth)), len(aois))
        return time.perf_counter() - started

    with patch.object(torch.cpu, "get_capabilities", dict):
        plain_s = retrain()
    return {"the paper's retraining, float32": plain_s, "the same in bfloat16, if the CPU has it": retrain()}


def main(count: int) -> None:
    with TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack, chromium() as browser:
        demo = write_demo(Path(scratch, "study"), recording_count=1, fixations_per_recording=count)
        project = stack.client.project("update", create=True)
        for aoi in demo.aois:
            project.add_aoi(aoi.name)
        project.import_recordings(*demo.recordings)
        labels = labels_of(project, demo)
        project.label(dict(list(labels.items())[: count // 5]))
        page, truth = signed_in(browser, stack.sign_in_link), list(labels.values())

        few_s = time_updates(page, project, truth)
        add_labelled_copies(stack, project, Path(scratch), truth)
        times_s = {f"quick update, {count // 5:,} labels": few_s}
        times_s[f"quick update, {4 * count:,} labels"] = time_updates(page, project, truth)
        page.close()
        with stack.without("worker"):
            times_s |= time_paper(stack, project, truth[: count // 5])
    for name, seconds in times_s.items():
        print(f"{name:42}{seconds:8.2f} s{seconds / few_s:8.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
