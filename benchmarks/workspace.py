"""Key press to paint, and frame times while scrolling: a 20,000-fixation recording against a 200-fixation one.

Run: python benchmarks/workspace.py
"""

import random
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from gazenote.client import Project
from tests.browser.driver import Workspace, chromium, signed_in, suggestion_columns
from tests.stack import Stack
from tests.videos import write_plain_recording

COUNTS = (200, 20_000)
AOI_COUNT = 9
PRESS_COUNT = 80

# A message posted from an animation frame is handled right after that frame is painted.
TIME_KEYS = """() => {
    window.keyTimes = [];
    addEventListener('keydown', ({ timeStamp }) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => keyTimes.push(performance.now() - timeStamp);
        port2.postMessage(null);
    }));
}"""

TIME_SCROLLING = """async list => {
    const times = [];
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 200; frame++) {
        list.scrollTop = (list.scrollTop + 200) % (list.scrollHeight - list.clientHeight);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
    }
    return times;
}"""


def add_recording(project: Project, folder: Path, count: int) -> None:
    """Half of it is labelled. Ten fixations share a frame, which keeps the video short."""
    fixations = [(n, 300 * n, 300 * n + 250, 320, 200) for n in range(count)]
    project.import_recordings(
        write_plain_recording(folder, range(0, 300 * count + 3000, 3000), fixations, size=(640, 360))
    )
    names = [project.add_aoi(f"AOI {number}").name for number in range(AOI_COUNT)]
    project.label(
        {fixation_id: random.choice(names) for fixation_id in project.fixations(folder.name).ids[: count // 2]}
    )


def measure(page: Page, project: Project, count: int) -> dict[str, float]:
    aoi_ids = [aoi.id for aoi in project.aois()]
    suggestions = suggestion_columns(random.choices(aoi_ids, k=count), [random.random() for _ in range(count)])
    page.route("**/suggestions?*", lambda route: route.fulfill(json=suggestions))
    workspace = Workspace(page, project, project.name)
    page.wait_for_timeout(1000)
    page.evaluate(TIME_KEYS)
    for _ in range(PRESS_COUNT):
        workspace.press(str(random.randint(1, AOI_COUNT)))
        page.wait_for_timeout(200)
    workspace.expect_focus(count // 2 + PRESS_COUNT)
    times_ms = {
        "key to paint": page.evaluate("keyTimes"),
        "scroll frame": page.locator(".fixations").evaluate(TIME_SCROLLING),
    }
    return {f"{name}, p{rank}": np.percentile(times, rank) for name, times in times_ms.items() for rank in (50, 95)}


def main() -> None:
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch) / "data") as stack, chromium() as browser:
        results = []
        # Embedding would compete with the browser for the cores, so the suggestions are random ones.
        with stack.without("model_server"):
            for count in COUNTS:
                project = stack.client.project(str(count), create=True)
                add_recording(project, Path(scratch) / project.name, count)
                page = signed_in(browser, stack.sign_in_link)
                results.append(measure(page, project, count))
                page.context.close()
    small, large = results
    print(f"{'fixations':<20}{COUNTS[0]:>10,}{COUNTS[1]:>10,}{'ratio':>8}")
    for name in small:
        print(f"{name:<20}{small[name]:>7.1f} ms{large[name]:>7.1f} ms{large[name] / small[name]:>8.2f}")


if __name__ == "__main__":
    main()
