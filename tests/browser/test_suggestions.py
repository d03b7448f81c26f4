import json
import re

import pytest
from playwright.sync_api import expect

from gazenote.model import GREEN_FROM
from tests.browser.driver import Workspace, stored_labels, suggestion_columns
from tests.stack import eventually, exported

STOP_THE_CLOCK_A_SECOND_LATER = "() => { const now = performance.now() + 1000; performance.now = () => now; }"


def suggested_rows(page, name=""):
    return page.locator(".fixation[data-level]:not([data-level=label])", has_text=name)


def test_label_by_keyboard_confirm_suggestions_and_find_it_all_after_a_restart(page, project, truth, stack):
    keys = {aoi.name: aoi.key for aoi in project.aois()}
    workspace = Workspace(page, project, "P01")
    expect(page.locator(".model-line")).not_to_be_empty()
    expect(suggested_rows(page)).to_have_count(0)
    workspace.press(*(keys[name] for name in truth[:40]))
    expect(page.locator(".model-line")).to_contain_text("Up to date. Learned from 40 examples")
    expect(workspace.verdict).to_contain_text("confidence")
    workspace.expect_focus(40)

    workspace.press("ArrowDown", "ArrowUp", *["Shift+ArrowDown"] * 9)
    page.wait_for_timeout(1000)
    shown = [workspace.row(position).locator(".fixation-aoi").inner_text().lower() for position in range(40, 50)]
    workspace.confirm()
    workspace.expect_focus(50)
    workspace.expect_saved()
    assert sum(a == b for a, b in zip(shown, truth[40:50], strict=True)) >= 6

    stack.restart()
    workspace.reload()
    expect(page.locator(".progress")).to_contain_text("50 of 70 labelled")
    workspace.expect_labels([re.compile(name, re.IGNORECASE) for name in shown[5:]], start=45)
    expect(workspace.verdict).to_contain_text("confidence")
    rows = exported(project)[:50]
    assert [row["aoi"] for row in rows] == truth[:40] + shown
    assert [row["source"] for row in rows] == ["typed"] * 40 + ["bulk"] * 10
    timing = "SELECT assisted, decision_ms FROM actions WHERE project_id = $1 ORDER BY at DESC"
    (assisted, decision_ms), *_, (first_assisted, _) = stack.sql(timing, project.id)
    assert (assisted, first_assisted) == (True, False)
    assert decision_ms >= 1000


def test_suggestions_come_to_include_a_new_aoi_though_the_model_server_dies(page, project, truth, stack):
    ids = project.fixations("P01").ids
    first, second, third = sorted(set(truth[50:]) - {"background"}, key=lambda name: (-truth[:50].count(name), name))[
        :3
    ]

    def teach(*names):
        project.label({ids[position]: name for position, name in enumerate(truth[:50]) if name in names})

    workspace = Workspace(page, project, "P01")
    page.set_viewport_size({"width": 1280, "height": 2400})
    teach(first, second)
    expect(suggested_rows(page, first).first).to_be_visible()
    expect(suggested_rows(page, third)).to_have_count(0)
    focus = workspace.focused.get_attribute("data-position")

    teach(third)
    with stack.without("model_server"):
        expect(page.locator(".banner")).to_contain_text("The model server is down")
        expect(page.locator(".model-line")).to_contain_text("No new suggestions")
        teach("background")
    expect(suggested_rows(page, third).first).to_be_visible()
    expect(suggested_rows(page, "Background").first).to_be_visible()
    expect(page.locator(".banner")).to_have_count(0)
    workspace.expect_focus(focus)


@pytest.fixture
def suggest(workspace, page, project):
    """Switches to assisted mode, and lets the test decide what the suggestions are and when they change."""
    columns = suggestion_columns([], [])
    page.route("**/suggestions?*", lambda route: route.fulfill(json=columns))
    page.get_by_role("switch", name="Assisted mode").click()
    expect(page.get_by_role("slider")).to_be_visible()

    ids = {aoi.name: aoi.id for aoi in project.aois()}

    def arrive(names, confidences=None, *, torn=None, unreliable=()):
        columns.update(
            suggestion_columns(
                [name and ids[name] for name in names],
                confidences or [0.95] * len(names),
                alternatives={position: (ids[name], chance) for position, (name, chance) in (torn or {}).items()},
                unreliable_ids=[ids[name] for name in unreliable],
            )
        )
        # The page reads everything again when its tab comes back into view.
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    return arrive


def test_space_confirms_what_was_shown_though_the_model_has_changed_its_mind(workspace, page, project, suggest):
    suggest(["cup", None, "cup", "cup"])
    expect(workspace.row(3)).to_contain_text("cup")
    workspace.press("Shift+ArrowDown", "Shift+ArrowDown")
    suggest(["book"] * 4)
    expect(workspace.row(3)).to_contain_text("book")
    expect(page.get_by_role("button", name="Newer suggestion")).to_be_visible()
    expect(suggested_rows(page, "cup")).to_have_count(2)

    workspace.confirm()
    workspace.expect_labels(["cup", None, "cup", None])
    expect(workspace.row(1)).to_contain_text("book")
    workspace.expect_saved()
    assert stored_labels(project, 4) == ["cup", None, "cup", None]


def test_space_does_not_confirm_a_suggestion_that_changed_as_the_user_stepped_on_it(workspace, page, suggest):
    suggest(["cup", "cup"])
    expect(workspace.row(1)).to_contain_text("cup")
    page.evaluate(STOP_THE_CLOCK_A_SECOND_LATER)
    suggest(["cup", "book"])
    expect(workspace.row(1)).to_contain_text("book")
    workspace.press("Space", "Space")
    expect(workspace.hint).to_contain_text("has just changed")
    workspace.expect_labels(["cup", None])

    page.evaluate(STOP_THE_CLOCK_A_SECOND_LATER)
    workspace.press("Space")
    workspace.expect_labels(["cup", "book"])


def test_a_run_is_confirmed_with_shift_still_down(workspace, page, suggest):
    suggest(["cup", "book", "pen"])
    expect(workspace.row(1)).to_contain_text("book")
    page.keyboard.down("Shift")
    workspace.press("ArrowDown")
    workspace.confirm()
    workspace.expect_labels(["cup", "book", None])


def test_trust_sorts_suggestions_and_hidden_ones_are_not_confirmed(workspace, page, project, suggest):
    counts = page.locator(".trust b")
    slider = page.get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuetext", f"Green if at least {GREEN_FROM:.0%} likely")
    stored_before = {"state": {"theme": "dark", "trust": 45, "hideUncertain": False, "autoAdvance": True}, "version": 0}
    page.evaluate("text => localStorage.setItem('gazenote.preferences', text)", json.dumps(stored_before))
    workspace.reload()
    expect(page.locator(".trust")).to_contain_text("Green if at least 87% likely")
    expect(page.get_by_role("button", name="Theme: dark")).to_be_visible()

    suggest(["cup", "book", "pen", "cup", "book"], [1, 0.88, 0.7, 0.55, 0.3])
    expect(counts).to_have_text(["2", "1", "2"])
    expect(page.locator(".trust li small")).to_have_text([f"expect {share}% to be right" for share in (94, 70, 42)])
    expect(workspace.verdict).to_contain_text("99% confidence")
    slider.click(position={"x": slider.bounding_box()["width"] - 2, "y": 9})
    expect(counts).to_have_text(["4", "1", "0"])
    workspace.press("ArrowRight", ",")
    workspace.expect_focus(4)

    workspace.press(*"<" * 35, "*", "Home", *["Shift+ArrowDown"] * 4)
    expect(suggested_rows(page)).to_have_count(2)
    workspace.confirm()
    workspace.expect_labels(["cup", "book", None, None, None])
    expect(counts).to_have_text(["0", "1", "2"])

    workspace.press("*", "Home", ".")
    project.configure(assisted=False)
    expect(slider).to_have_count(0)
    expect(suggested_rows(page)).to_have_count(0)
    workspace.confirm()
    workspace.expect_saved()
    assert stored_labels(project, 3) == ["cup", "book", None]


def test_an_aoi_is_green_only_if_reliable_and_from_its_own_threshold(workspace, page, project, suggest):
    def expect_levels(*levels):
        for position, level in enumerate(levels):
            expect(workspace.row(position)).to_have_attribute("data-level", level)

    suggest(["pen", "cup", "book", "book"], [0.99, 0.98, 0.98, 0.52], unreliable=["pen"])
    expect_levels("medium", "high", "high")
    expect(workspace.row(3)).not_to_have_attribute("data-level", "high")
    expect(workspace.reasons).to_contain_text("Not green: not yet reliable for this AOI")

    workspace.press("ArrowDown", "%")
    expect(page.get_by_label("Threshold for cup")).to_be_focused()
    page.keyboard.press("End")
    page.get_by_label("Threshold for book").select_option("From 50%")
    page.get_by_label("Threshold for pen").select_option("From 50%")
    eventually(lambda: [project.aoi(name).green_from for name in ("cup", "book", "pen")] == [1, 0.5, 0.5])
    expect_levels("medium", "medium", "high", "high")
    expect(workspace.reasons).to_contain_text("Never green")

    page.get_by_label("Threshold for cup").select_option("Trust slider")
    expect_levels("medium", "high", "high", "high")


def test_a_torn_suggestion_offers_both_aois_each_with_its_own_examples(workspace, page, project, suggest):
    recording, fixations = project.recording("walk"), project.fixations("walk")
    requests = []
    page.route("**/similar/*", lambda route: requests.append(route))

    def request_for(position):
        eventually(lambda: page.evaluate("true") and requests and f"/{position}?" in requests[-1].request.url)
        return requests[-1]

    def example(position, name):
        place = {"recording_id": str(recording.id), "recording": "walk", "revision": recording.revision}
        ids = {"fixation_id": fixations.ids[position], "vendor_id": str(position + 1), "position": position}
        return {"fixation": place | ids, "example_id": None, "aoi_id": project.aoi(name).id}

    palette = page.locator(".palette").bounding_box()
    suggest(["cup"] * 5, [0.5, 0.5, 0.99, 0.99, 0.99], torn={0: ("book", 0.45), 1: ("pen", 0.4)})
    offered = [workspace.reasons.get_by_role("button"), page.locator(".gaze-name .choice")]
    for place in offered:
        expect(place).to_have_text(["1cup50%", "2book45%"])
    request_for(0).fulfill(json=[example(n, name) for n, name in enumerate(["pen", "book", "cup", "cup", "cup"], 20)])
    examples = workspace.reasons.get_by_role("link")
    expect(examples).to_have_count(3)
    assert [link.get_attribute("title") for link in examples.all()] == [
        "cup: walk, fixation 23",
        "cup: walk, fixation 24",
        "book: walk, fixation 22",
    ]
    assert page.locator(".palette").bounding_box() == palette

    suggest(["cup"] * 5, [0.5, 0.5, 0.99, 0.99, 0.8], torn={0: ("pen", 0.3), 1: ("pen", 0.4)})
    expect(workspace.row(4)).to_contain_text("80%")
    expect(offered[0]).to_have_text(["1cup50%", "2book45%"])
    offered[0].last.click()
    workspace.expect_labels(["book", None])
    assert examples.count() == 0

    # An answer that is late holds up no key, and is given up with its fixation.
    request_for(1)
    with page.expect_event("requestfailed", lambda request: "/similar/1?" in request.url):
        workspace.press("3")
    assert page.locator(".banner").count() == 0
    workspace.expect_labels(["book", "pen", None])

    workspace.press("ArrowUp", "Backspace", "*")
    expect(workspace.verdict).to_contain_text("hidden")
    expect(page.locator(".choice")).to_have_count(0)
    expect(workspace.reasons).to_have_text("Select a suggestion to see similar examples")
    assert page.locator(".palette").bounding_box() == palette
