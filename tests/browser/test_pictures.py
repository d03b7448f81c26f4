import pytest
from playwright.sync_api import expect

from tests.browser.driver import Workspace, signed_in, stored_labels
from tests.stack import eventually
from tests.videos import read_frame_number, write_plain_recording

# Counts the times that the selected fixation had no still.
COUNT_WAITS = """() => {
    window.waits = 0;
    const frame = document.querySelector('.frame');
    new MutationObserver(() => { if (frame.dataset.state !== 'ready') window.waits++; })
        .observe(frame, { attributeFilter: ['data-state'] });
}"""

PAUSE_AT_FRAME = """(video, timeS) => new Promise(paused => {
    const check = (_, frame) =>
        frame.mediaTime >= timeS ? paused(video.pause()) : video.requestVideoFrameCallback(check);
    video.requestVideoFrameCallback(check);
})"""


def gaze_px(page, width_px, height_px, selector=".frame > .gaze"):
    frame, circle = (page.locator(part).bounding_box() for part in (".frame", selector))
    return (
        (circle["x"] + circle["width"] / 2 - frame["x"]) / frame["width"] * width_px,
        (circle["y"] + circle["height"] / 2 - frame["y"]) / frame["height"] * height_px,
    )


def wait_for_video(project, name):
    eventually(lambda: project.recording(name).playback == "ready")


def test_two_browsers_show_the_frame_that_the_model_was_given(browser, page, project, stack, tmp_path):
    times_ms = [*range(0, 2000, 33), *range(2000, 4000, 100)]
    project.import_recordings(write_plain_recording(tmp_path / "uneven", times_ms, [(1, 2900, 3100, 150, 40)]))
    frame = times_ms.index(3000)
    recording_path = f"{project.path}/recordings/{project.recording('uneven').id}"
    assert project.fixations("uneven").frames == [frame]
    assert read_frame_number(stack.http.get(f"{recording_path}/stills/0").content) == frame

    other = signed_in(browser, stack.sign_in_link, device_scale_factor=2)
    other.set_viewport_size({"width": 1500, "height": 700})
    for viewer in (page, other):
        workspace = Workspace(viewer, project, "uneven")
        assert read_frame_number(workspace.still_png()) == frame
        assert gaze_px(viewer, 320, 240) == pytest.approx((150, 40), abs=1)
    other.context.close()


def test_stills_are_loaded_ahead_over_a_slow_network(page, project, add_recording):
    add_recording(201)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    conditions = {"offline": False, "latency": 200, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", conditions)
    workspace = Workspace(page, project, "walk")
    page.wait_for_timeout(2000)
    page.evaluate(COUNT_WAITS)
    for _ in range(200):
        page.keyboard.press("ArrowDown")
        page.wait_for_timeout(250)
    workspace.expect_focus(200)
    assert page.evaluate("window.waits") == 0
    assert read_frame_number(workspace.still_png()) == 601


def test_a_key_never_labels_a_fixation_that_is_not_on_screen(workspace, page, project):
    held = []
    page.route("**/stills/29?*", lambda route: held.append(route))
    workspace.press("End")
    page.keyboard.press("1")
    expect(workspace.hint).to_contain_text("not on screen")
    expect(page.locator(".frame > .gaze")).to_have_count(0)
    eventually(lambda: page.evaluate("true") and held)[0].continue_()
    workspace.press("2")
    workspace.expect_saved()
    assert read_frame_number(workspace.still_png()) == 88
    assert stored_labels(project, 30) == [*[None] * 29, "book"]


def test_a_fixation_without_a_frame_says_so_and_can_be_labelled(page, project, tmp_path):
    fixations = [(1, 0, 200, 160, 120), (2, 300, 500, 160, 120), (3, 3000, 3200, 160, 120)]
    project.import_recordings(write_plain_recording(tmp_path / "short", range(0, 1000, 50), fixations))
    workspace = Workspace(page, project, "short")
    workspace.press("End")
    expect(page.get_by_text("no picture for this fixation")).to_be_visible()
    workspace.press("-")
    workspace.expect_labels([None, None, "Cannot tell"])


def test_a_loop_stays_on_the_selection_and_ends_on_its_still(workspace, page, project):
    wait_for_video(project, "walk")
    workspace.reload()
    workspace.press("PageDown", "Shift+Enter")
    expect(page.locator("video")).to_be_visible()
    lap_starts_s = page.locator("video").evaluate(
        """video => new Promise(resolve => {
            const starts = [];
            video.onseeking = () => starts.push(video.currentTime) === 2 && resolve(starts);
        })"""
    )
    assert lap_starts_s == pytest.approx([2.8, 2.8], abs=0.01)
    workspace.expect_focus(10)
    assert read_frame_number(workspace.still_png()) == 31
    workspace.press("1")
    expect(page.locator("video")).to_have_count(0)
    workspace.expect_labels(["cup"], start=10)


def test_a_stopped_video_is_let_go_of(workspace, page, project):
    wait_for_video(project, "walk")
    workspace.reload()
    workspace.press("Shift+Enter")
    expect(page.locator("video")).to_be_visible()
    video = page.locator("video").element_handle()
    workspace.press("Escape")
    page.wait_for_function("video => video.readyState === video.HAVE_NOTHING", arg=video, timeout=5000)


@pytest.mark.parametrize("keys", [("End", "Enter"), ("End", "Shift+Enter"), ("Home", "Shift+Enter")])
def test_no_other_part_of_the_video_is_played_for_a_fixation_outside_it(page, project, tmp_path, keys):
    fixations = [(1, -900, -700, 160, 120), (2, 300, 500, 160, 120), (3, 600, 800, 160, 120), (4, 5000, 5200, 160, 120)]
    project.import_recordings(write_plain_recording(tmp_path / "short", range(0, 3000, 50), fixations))
    wait_for_video(project, "short")
    workspace = Workspace(page, project, "short")
    workspace.press(*keys)
    expect(workspace.hint).to_have_text("The video does not cover this fixation.", timeout=5000)
    expect(page.locator("video")).to_have_count(0)


def test_the_circle_follows_the_frame_that_is_played(page, project, tmp_path):
    times_ms = [*range(0, 2000, 33), *range(2000, 4000, 100)]
    fixations = [(1, 100, 400, 60, 200), (2, 2900, 3900, 250, 90)]
    project.import_recordings(write_plain_recording(tmp_path / "uneven", times_ms, fixations))
    wait_for_video(project, "uneven")
    workspace = Workspace(page, project, "uneven")
    page.get_by_title("Playback speed").click(click_count=2)
    workspace.press("End", "Enter")
    video = page.locator("video")
    video.evaluate(PAUSE_AT_FRAME, 3.2)
    workspace.expect_focus(1)
    assert gaze_px(page, 320, 240, ".player > .gaze") == pytest.approx((250, 90), abs=1)
    frame_ms = times_ms[read_frame_number(video.screenshot())]
    assert video.evaluate("video => video.currentTime * 1000") == pytest.approx(frame_ms, abs=100)


def test_a_real_pupil_recording_is_labelled_and_played(page, project, shared):
    name = "pupil-player-gazeclassify"
    project.import_recordings(shared / "recordings" / name)
    project.add_aoi("ball")
    wait_for_video(project, name)
    workspace = Workspace(page, project, name)
    expect(page.locator(".readout")).to_contain_text("Fixation 308")
    assert gaze_px(page, 1088, 1080) == pytest.approx((557.5, 454.0), abs=2)
    workspace.press(*"1111100000")
    expect(page.get_by_text("Every fixation is labelled")).to_be_visible()
    workspace.expect_saved()
    assert stored_labels(project, 10) == [*["ball"] * 5, *["background"] * 5]

    page.get_by_title("Playback speed").click(click_count=2)
    workspace.press("Home", "Enter")
    expect(page.locator(".player .gaze")).to_be_visible()
    workspace.expect_focus(9)
    expect(page.locator("video")).to_have_count(0)
    workspace.wait_until_seen()
    assert gaze_px(page, 1088, 1080) == pytest.approx((374.4, 465.9), abs=2)
