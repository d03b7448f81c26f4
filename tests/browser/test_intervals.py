import csv

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Workspace, stored_labels
from tests.browser.gaze import add_gaze
from tests.videos import write_plain_recording

EVENTS = [
    ("task A start", 280),
    ("task A end", 850),
    ("task B start", 1450),
    ("task B end", 2050),
    ("task C end", 2200),
]


@pytest.fixture
def workspace(page, project, tmp_path):
    """Eight fixations of 200 ms, one every 300 ms, with events. The AOI cup is on the key 1."""
    project.configure(assisted=False)
    project.add_aoi("cup")
    fixations = [(n + 1, 300 * n, 300 * n + 200, 160, 150) for n in range(8)]
    folder = write_plain_recording(tmp_path / "walk", range(0, 2400, 100), fixations)
    project.import_recordings(add_gaze(folder, EVENTS))
    return Workspace(page, project, "walk")


def stored(project):
    return [(found.kind, found.name, found.start_ms, found.end_ms) for found in project.intervals.all()]


def test_a_marked_exclusion_is_passed_over_until_it_is_changed_or_deleted(workspace, page, project):
    dialog, progress = page.get_by_role("dialog"), page.locator(".progress")
    workspace.press("ArrowDown", "[", "ArrowDown", "1", "]")
    dialog.get_by_label("Kind").select_option("exclusion")
    expect(dialog).to_contain_text("Holds 3 fixations")
    dialog.get_by_label("Name").fill("calibration")
    page.keyboard.press("Enter")
    expect(progress).to_contain_text("0 of 5 labelled0% · 3 excluded")
    assert stored(project) == [("exclusion", "calibration", 300, 1100)]
    expect(workspace.row(2)).to_contain_text("Excluded")
    expect(page.locator(".overlays.top")).to_have_text("Excluded: calibration")
    expect(dialog).to_have_count(0)
    workspace.press("1")
    expect(workspace.hint).to_contain_text("excluded")
    workspace.press("Home", ".")
    workspace.expect_focus(4)
    workspace.press("Home", "1")
    workspace.expect_focus(4)
    workspace.press(*["Shift+ArrowUp"] * 4, "1")
    workspace.expect_saved()

    page.locator(".bands li").click(force=True)
    dialog.get_by_label("End").fill("0,2")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_have_text("The end must be after the start.")
    dialog.get_by_label("End").fill("0:00.55")
    page.keyboard.press("Enter")
    expect(progress).to_contain_text("3 of 7 labelled")
    expect(dialog).to_have_count(0)
    workspace.press("Control+i")
    dialog.get_by_role("button", name="Change calibration").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(progress).to_contain_text("3 of 8 labelled")
    assert stored_labels(project, 5) == ["cup", None, "cup", None, "cup"]


def test_trials_come_from_a_drag_from_events_and_from_a_table(workspace, page, project):
    dialog = page.get_by_role("dialog")
    ticks = [page.locator(".events li", has_text=name).bounding_box() for name in ("task A start", "task A end")]
    workspace.drag(*[(tick["x"] + 3, tick["y"] + 24) for tick in ticks])
    dialog.get_by_label("Name").fill("A")
    page.keyboard.press("Enter")
    expect(page.locator(".bands li")).to_have_text(["A"])
    assert stored(project) == [("trial", "A", 280, 850)]

    def add(preview):
        expect(dialog).to_contain_text(preview)
        dialog.get_by_role("button", name="Add").click()
        expect(dialog).to_have_count(0)

    page.goto(project.path)
    page.get_by_role("button", name="From events").click()
    dialog.get_by_label("From the event").fill("task * start")
    dialog.get_by_label("To the event").fill("task * end")
    dialog.get_by_label("Name").fill("*")
    expect(dialog.locator("tbody th")).to_have_text(["A", "B"])
    expect(dialog).to_contain_text("No start was found for 1 end event")
    assert len(stored(project)) == 1
    add("1 there already")

    page.get_by_role("button", name="From a table").click()
    table = {"name": "trials.csv", "mimeType": "text/csv", "buffer": b"recording,name,start_ms,end_ms\nwalk,C,900,1100"}
    dialog.locator("input[type=file]").set_input_files(table)
    add("1 new interval")
    page.get_by_role("button", name="Exclude all outside the trials").click()
    add("4 new intervals")
    expect(page.locator(".recordings")).to_contain_text("0 of 53 excluded")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download intervals").click()
    with download.value.path().open(encoding="utf-8-sig") as rows:
        assert [row["name"] for row in csv.DictReader(rows) if row["kind"] == "trial"] == ["A", "C", "B"]

    page.get_by_role("button", name="Remove").click()
    dialog.get_by_label("Kind").select_option("exclusion")
    dialog.get_by_role("button", name="Remove 4 exclusions").click()
    expect(page.locator(".recordings")).to_contain_text("0 of 8")
