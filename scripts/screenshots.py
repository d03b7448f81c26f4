"""Writes a picture of every screen, light and dark: .venv/bin/python scripts/screenshots.py SIGN_IN_LINK FOLDER

It needs a running `gazenote up` with the demo study, which it leaves as it is, and adds a project of its own.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

import typer
from playwright.sync_api import Page, expect

from gazenote.client import Client, Project
from gazenote.demo import write_demo
from tests.browser.driver import Workspace, chromium, signed_in

Shoot = Callable[[str], None]


def main(sign_in_link: str, folder: Path) -> None:
    url, _, token = sign_in_link.partition("/sign-in#token=")
    with Client(url, token) as client, chromium() as browser:
        page = signed_in(browser, sign_in_link, device_scale_factor=1.5)

        def shoot(name: str) -> None:
            for scheme in ("light", "dark"):
                page.emulate_media(color_scheme=scheme)
                page.screenshot(path=folder / f"{name}-{scheme}.png", animations="disabled")

        demo = client.project(min(client.projects(), key=lambda project: project.created_at).name)
        shoot_demo(page, demo, shoot)
        name = f"Wayfinding in the central station, second wave with older adults ({uuid4().hex[:4]})"
        shoot_crowded(page, client.project(name, create=True), shoot)
        page.goto("/")
        expect(page.get_by_role("link", name=name)).to_be_visible()
        shoot("projects")
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        shoot("sign-in")


def show_project(page: Page, project: Project) -> None:
    page.goto(project.path)
    expect(page.locator(".model-line span")).to_be_visible()


def shoot_dialog(page: Page, name: str, shoot: Shoot) -> None:
    page.get_by_role("dialog").wait_for()
    shoot(name)
    page.keyboard.press("Escape")


def shoot_demo(page: Page, demo: Project, shoot: Shoot) -> None:
    demo.wait()
    show_project(page, demo)
    shoot("project")
    page.locator(".aoi-list button").first.click()
    shoot_dialog(page, "aoi", shoot)
    page.get_by_role("button", name="Import labels").click()
    shoot_dialog(page, "import-labels", shoot)

    workspace = Workspace(page, demo, demo.recordings()[0].name)
    expect(workspace.verdict).to_contain_text("confidence")
    workspace.press(*["ArrowUp"] * 4, *["ArrowDown"] * 6)
    workspace.wait_until_seen()
    shoot("workspace")
    workspace.press("Home")
    for name, key in {
        "keys": "?",
        "find-aoi": "/",
        "recordings": "#",
        "add-aoi": "+",
        "flag": "!",
        "history": "@",
    }.items():
        workspace.press(key)
        shoot_dialog(page, name, shoot)


def shoot_crowded(page: Page, project: Project, shoot: Shoot) -> None:
    """Empty at first, then with 40 AOIs, long names, a failed upload and a lost connection."""
    show_project(page, project)
    shoot("project-empty")
    things = ["Departure board", "Ticket machine", "Platform sign", "Escalator", "Timetable poster by the north exit"]
    for number in range(40):
        project.add_aoi(f"{things[number % 5]} {number // 5 + 1}", definition="Includes its frame and stand. " * 5)
    with tempfile.TemporaryDirectory() as scratch:
        (written,) = write_demo(Path(scratch), recording_count=1, fixations_per_recording=40).recordings
        recording = written.rename(written.with_name("2026-03-14 participant 017, morning rush hour, second attempt"))
        project.import_recordings(recording)
        page.locator("input[type=file][multiple]").set_input_files(recording / "video.mp4")
        expect(page.locator("tbody[data-state=failed]")).to_be_visible()
    shoot("project-crowded")

    page.get_by_role("switch", name="Assisted mode").click()
    workspace = Workspace(page, project, recording.name)
    workspace.press("1", "1", "5", "a", "Shift+A", "0", "-", "k", "!")
    page.keyboard.type("Between two signs; check in the video\n")
    workspace.expect_saved()
    page.route("**/api/v1/**", lambda route: route.abort())
    workspace.press("5", "Shift+ArrowUp")
    expect(workspace.save_state).to_contain_text("unsaved")
    shoot("workspace-crowded-manual-offline")
    page.unroute_all()
    workspace.expect_saved()


if __name__ == "__main__":
    typer.run(main)
