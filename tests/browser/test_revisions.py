import pytest
from playwright.sync_api import expect

from gazenote.schemas import DETECTION_PRESETS, GazeOffset
from tests.browser.driver import Workspace, stored_labels
from tests.browser.gaze import add_gaze
from tests.browser.review_driver import Review
from tests.browser.test_pictures import gaze_px
from tests.stack import eventually
from tests.videos import read_frame_number, write_plain_recording

# The first two are so close that a detector makes one of them.
X_PX = [60, 60, 260, 60, 260, 60]


@pytest.fixture
def workspace(page, project, tmp_path):
    """Six fixations of 200 ms, one every 300 ms, with gaze. The AOIs cup and book are on the keys 1 and 2."""
    project.configure(assisted=False)
    project.add_missing_aois(["cup", "book"])
    fixations = [(n + 1, 300 * n, 300 * n + 200, x_px, 150) for n, x_px in enumerate(X_PX)]
    project.import_recordings(add_gaze(write_plain_recording(tmp_path / "walk", range(0, 1900, 100), fixations)))
    return Workspace(page, project, "walk")


def expect_gaze(page, x_px, y_px, selector=".frame > .gaze"):
    circle = page.locator(selector)
    eventually(lambda: circle.is_visible() and gaze_px(page, 320, 240, selector) == pytest.approx((x_px, y_px), abs=1))


def test_a_dragged_offset_is_tried_out_then_applied_and_removed(workspace, page, project):
    panel = page.get_by_role("complementary", name="Gaze offset")
    workspace.press("1", "2")
    workspace.drag_gaze(0.002, 0)
    expect(panel).to_have_count(0)
    workspace.drag_gaze(-20 / 320, 10 / 320)
    workspace.press("1", "Space", "ArrowDown")
    expect_gaze(page, 40, 160)
    workspace.press("Shift+Enter")
    expect_gaze(page, 40, 160, ".player .gaze")
    workspace.press("Escape")
    expect_gaze(page, 60, 150)
    assert project.revisions.source("walk").pending is None
    assert stored_labels(project, 3) == ["cup", "book", None]

    workspace.drag_gaze(20 / 320, 0)
    workspace.press("Control+ArrowUp", "Control+ArrowUp")
    with page.expect_response("**/crops/3?revision=2"):
        workspace.press("Control+Enter")
    assert project.fixations("walk").x_px == [x_px + 20 for x_px in X_PX]
    expect_gaze(page, 80, 148)
    workspace.expect_focus(3)
    workspace.press("Control+z")
    workspace.expect_labels(["cup", None])
    workspace.expect_saved()
    assert stored_labels(project, 2) == ["cup", None]

    project.intervals.add("walk", "trial", "search", 550, 1150)
    workspace.press("ArrowDown", "Control+g")
    panel.get_by_role("button", name="search").click()
    expect(panel).to_contain_text("Moves 2 fixations")
    panel.get_by_label("Down").fill("-30")
    with page.expect_response("**/crops/2?revision=3"):
        page.keyboard.press("Enter")
    assert project.fixations("walk").y_px == [148, 148, 118, 118, 148, 148]

    workspace.press("Control+g")
    with page.expect_response("**/crops/2?revision=4"):
        panel.get_by_role("button", name="Remove 20 px right, 2 px up").click()
    expect(panel.get_by_role("listitem")).to_have_text(["30 px upsearch, 0:00.6 to 0:01.1"])
    expect_gaze(page, 260, 120)


def test_detecting_again_shows_the_lost_labels_first_and_every_tab_follows(workspace, page, project):
    workspace.press("1", "2", "1", "2")
    workspace.expect_saved()
    other = Workspace(page.context.new_page(), project, "walk")
    other.expect_focus(4)
    dialog = page.get_by_role("dialog")

    def preview():
        dialog.get_by_role("button", name="Preview").click()
        expect(dialog).to_contain_text("5 fixations in place of 6")

    workspace.press("Control+d")
    expect(dialog).to_contain_text("171 samples, 100% valid")
    dialog.get_by_label("Fixations").select_option("tobii-attention")
    dialog.get_by_label("Fastest gaze").fill("9000")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("Fastest gaze: ")
    dialog.get_by_label("Fastest gaze").fill("90")
    preview()
    expect(dialog).to_contain_text("2 of 4 labels would move")
    lost = dialog.locator("tbody tr")
    expect(lost).to_contain_text(["0:00.01cupJoins one with another label", "0:00.32bookJoins one"])
    expect(other.page.locator(".revision-line")).to_have_text("New fixations await your decision")
    dialog.get_by_role("button", name="Discard").click()
    expect(dialog.get_by_label("Fastest gaze")).to_have_value("90")
    assert stored_labels(project, 4) == ["cup", "book", "cup", "book"]

    preview()
    dialog.get_by_role("button", name="Apply").click()
    for tab in (workspace, other):
        expect(tab.page.locator(".progress")).to_contain_text("2 of 5 labelled")
        tab.expect_labels([None, "cup", "book", None, None])
        tab.expect_focus(3)
        tab.wait_until_seen()
        assert read_frame_number(tab.still_png()) == 13
    assert project.revisions.source("walk").settings.detection.max_deg_per_s == 90
    workspace.press("Control+z")
    expect(workspace.hint).to_have_text("Nothing to undo.")
    other.press("1")
    workspace.expect_labels([None, "cup", "book", "cup", None])

    workspace.press("Control+d")
    dialog.get_by_label("Fixations").select_option(label="The vendor’s own")
    dialog.get_by_role("button", name="Preview").click()
    expect(dialog).to_contain_text("6 fixations in place of 5")


def test_a_shift_needs_no_preview_and_the_review_follows_each_revision(workspace, page, project):
    def shift(ms):
        workspace.press("Control+d")
        page.get_by_label("Shift gaze in time").fill(str(ms))
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)

    shift(60_000)
    expect(page.locator(".revision-line")).to_contain_text("No fixation falls within the video")
    shift(100)
    expect(page.locator(".readout")).to_contain_text("Frame 2")
    expect(page.locator(".revision-line")).to_be_empty()

    project.label(dict(zip(project.fixations("walk").ids[2:4], ["cup", "book"], strict=True)))
    project.wait()
    page.goto(f"{project.path}/review/teach")
    review = Review(page, project, {})
    review.look_at_item()
    with page.expect_response("**/crops/*?revision=4"):
        project.revisions.add_offset("walk", GazeOffset(x_px=5, y_px=0))

    project.revisions.apply("walk", project.revisions.detect("walk", DETECTION_PRESETS["tobii-attention"]))
    new_ids = project.fixations("walk").ids
    eventually(lambda: review.look_at_item() in new_ids)
