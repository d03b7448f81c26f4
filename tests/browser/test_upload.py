import os
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.api.helpers import write_recording
from tests.bad_zips import write_bad_zips
from tests.browser.test_project import choose
from tests.sending import MB, Relay, files_of, kept_blobs_of, stored_video, write_large_recording, write_zip


@pytest.fixture
def relay(stack, page, project):
    """The project's page is open through it."""
    with Relay(stack) as running:
        page.goto(running.url + project.path)
        yield running


def test_zips_are_opened_in_the_browser_and_bad_ones_stop_no_other(stack, page, relay, project, tmp_path, monkeypatch):
    study, recordings = tmp_path / "study", [write_recording(tmp_path / str(n), count=n) for n in range(1, 6)]
    loose = [write_zip(tmp_path / "loose.zip", files_of(folder)).read_bytes() for folder in recordings[:2]]
    write_zip(study / "deflated.zip", {"P1.zip": loose[0]})
    write_zip(study / "stored.zip", {"P2.zip": loose[1]}, zipfile.ZIP_STORED)
    write_zip(study / "a.zip", files_of(recordings[2], "walk\\") | {"walk/eye0.mp4": os.urandom(MB)})
    shutil.copytree(recordings[3], study / "b" / "walk")
    (study / "Icon\r").touch()
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 0)
        write_zip(study / "zip64.zip", files_of(recordings[4]))
    causes = write_bad_zips(study)

    choose(page, "Choose folder", study)

    expect(page.locator("tbody[data-state=ready]")).to_have_count(5)
    for path, cause in causes.items():
        expect(page.get_by_role("alert").filter(has_text=f"study/{path.name} ")).to_contain_text(cause)
    assert relay.sent_bytes < MB
    counts = {recording.name: recording.fixation_count for recording in project.recordings()}
    assert counts == {"P1": 1, "P2": 2, "a/walk": 3, "b/walk": 4, "zip64": 5}


def test_an_upload_outlasts_a_dropped_connection_and_a_reload(stack, page, relay, project, tmp_path):
    large = write_large_recording(tmp_path / "large", size=10 * MB)
    archive = write_zip(tmp_path / "P01.zip", files_of(large))
    relay.break_after(4 * MB, lasting=True)
    choose(page, "Choose files", archive)
    expect(page.locator(".transfer")).to_contain_text("The server does not answer")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator(".transfer")).to_contain_text("Unfinished at 3.1 MB of 10.5 MB")

    relay.mend()
    relay.break_after(2 * MB)
    choose(page, "Choose files", archive)

    expect(page.locator("tbody[data-state=ready]")).to_contain_text("P01")
    expect(page.locator(".transfer")).to_have_count(0)
    assert relay.has_broken.is_set()
    assert relay.sent_bytes < 9.5 * MB
    assert stored_video(stack, project, "P01") == (large / "video.mp4").read_bytes()


def test_cancelling_in_the_middle_of_a_file_leaves_nothing(stack, page, relay, project, tmp_path):
    relay.break_after(4 * MB, lasting=True)
    choose(page, "Choose folder", write_large_recording(tmp_path / "large"))
    expect(page.locator(".transfer")).to_contain_text("The server does not answer")
    assert kept_blobs_of(stack, project)

    page.get_by_role("button", name="Cancel").click()

    expect(page.locator(".transfer, .toast")).to_have_count(0)
    assert kept_blobs_of(stack, project) == []
