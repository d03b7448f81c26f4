from functools import reduce
from uuid import uuid4

import cv2
from playwright.sync_api import Locator, expect

from tests.browser.driver import Workspace, stored_labels
from tests.stack import eventually
from tests.videos import draw_numbered_frame

LABELLED_COUNT = 60


def card(page, title):
    return page.get_by_role("region", name=title)


def plant_slips(labels):
    """Gives three fixations, each in the middle of a different AOI's run, the label of the next of them."""
    within_runs = {
        name: position
        for position, name in enumerate(labels[1:-1], 1)
        if {*labels[position - 1 : position + 2]} == {name}
    }
    names = sorted(set(within_runs) - {"background"}, key=lambda name: (-labels.count(name), name))[:3]
    return {within_runs[name]: wrong for name, wrong in zip(names, names[1:] + names[:1], strict=True)}


def test_the_panel_follows_the_model_and_its_slips_are_put_right(page, project, truth):
    page.goto(project.path)
    page.get_by_role("link", name="See how good the model is").click()
    expect(page.get_by_role("heading", name="Nothing to report yet")).to_be_visible()

    ids = project.fixations("P01").ids
    project.label(dict(zip(ids, truth[:40], strict=False)))
    project.wait()
    expect(card(page, "How it improved")).to_contain_text("with 40 examples")
    slips = plant_slips(truth[:LABELLED_COUNT])
    given = [slips.get(position, name) for position, name in enumerate(truth[:LABELLED_COUNT])]
    project.label({ids[position]: name for position, name in enumerate(given) if position >= 40 or position in slips})
    project.add_aoi("lamp")
    project.wait()
    expect(card(page, "How it improved")).to_contain_text(f"with {LABELLED_COUNT} examples")
    expect(card(page, "How it improved").get_by_role("img")).to_be_visible()
    expect(card(page, "How good it is")).to_contain_text(f"of its {len(truth) - LABELLED_COUNT} suggestions")
    expect(card(page, "Each AOI").get_by_role("row", name="lamp").first).to_contain_text("No examples")
    expect(card(page, "What it leans on").get_by_role("progressbar").first).to_be_visible()
    page.get_by_label("Threshold for lamp").select_option("From 95%")
    eventually(lambda: project.aoi("lamp").green_from == 0.95)

    def slip(position):
        return page.get_by_role("listitem", name=f"P01, fixation {position + 1}", exact=True)

    expect(reduce(Locator.or_, map(slip, slips)).nth(1)).to_be_visible()
    changed, kept, *_ = (position for position in slips if slip(position).count())
    expect(card(page, "What it confuses")).to_contain_text(slips[changed])
    page.get_by_role("button", name="suspected slips").click()
    expect(slip(changed).locator("img")).not_to_have_js_property("naturalWidth", 0)
    change = slip(changed).get_by_role("button", name=f"Change to {truth[changed]}")
    change.press("Enter")
    eventually(lambda: stored_labels(project, LABELLED_COUNT)[changed] == truth[changed])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    eventually(lambda: stored_labels(project, LABELLED_COUNT) == given)
    change.dblclick()
    slip(kept).get_by_role("button", name="Keep").click()
    expect(page.locator(".outcome")).to_have_count(2)
    expect(page.locator(".save-state")).to_have_count(0)
    given[changed] = truth[changed]
    assert stored_labels(project, LABELLED_COUNT) == given

    slip(kept).get_by_role("link", name="Open").click()
    workspace = Workspace(page)
    workspace.expect_focus(kept)
    workspace.press(".", ":")
    expect(card(page, "Suspected slips")).to_be_visible()
    expect(slip(changed).or_(slip(kept))).to_have_count(0)
    page.keyboard.press("Escape")
    workspace.expect_focus(LABELLED_COUNT)

    similar = workspace.reasons.get_by_role("link").first
    name, _, vendor_id = similar.get_attribute("title").partition(": P01, fixation ")
    similar.click()
    workspace.expect_focus(int(vendor_id) - 1)
    workspace.expect_labels([name], start=int(vendor_id) - 1)
    page.go_back()
    workspace.expect_focus(LABELLED_COUNT)


def test_a_project_starts_from_anothers_many_examples(page, project, stack, tmp_path):
    count = 16
    project.add_aoi("cup")
    for number in range(count):
        cv2.imwrite(str(tmp_path / "cup.png"), draw_numbered_frame(number))
        project.add_example("cup", tmp_path / "cup.png")
    page.reload()
    page.get_by_role("button", name="New project").click()
    name = f"Second wave {uuid4().hex[:8]}"
    page.keyboard.type(name)
    page.get_by_label("Start from the examples of").select_option(project.name)
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text(f"Added {count} examples and 1 AOI.")).to_be_visible()
    copy = stack.client.project(name)

    project.add_aoi("book")
    project.add_example("book", tmp_path / "cup.png")
    page.get_by_role("button", name="Copy another project").click()
    page.get_by_label("Start from the examples of").select_option(project.name)
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_text("Added 1 example and 1 AOI.")).to_be_visible()

    page.locator(".aoi-list").get_by_role("button", name="cup").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name=f"Show all {count}").click()
    expect(dialog.get_by_role("img", name="Example")).to_have_count(count)
    expect(dialog.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
    dialog.get_by_role("button", name="Remove this example").last.click()
    expect(dialog.get_by_role("img", name="Example")).to_have_count(count - 1)
    assert [len(owner.aoi("cup").example_ids) for owner in (project, copy)] == [count, count - 1]

    # Whether a model doubts a drawn number is chance, so the test decides which image is a slip.
    cup, book = copy.aoi("cup"), copy.aoi("book")
    doubt = {"fixation": None, "aoi_id": cup.id, "suggested_aoi_id": book.id, "confidence": 0.9}
    doubted = [doubt | {"example_id": str(example_id)} for example_id in cup.example_ids[:2]]
    page.route("**/model/slips", lambda route: route.fulfill(json=doubted))
    copy.wait()
    page.goto(f"{copy.path}/model")
    page.locator(".slip").first.get_by_role("button", name="Remove").click()
    with page.expect_response("**/keep") as keeping:
        page.locator(".slip").last.get_by_role("button", name="Keep").click()
    assert keeping.value.ok
    expect(page.locator(".outcome")).to_have_text(["Removed", "Kept"])
    eventually(lambda: copy.aoi("cup").example_ids == cup.example_ids[1:])
