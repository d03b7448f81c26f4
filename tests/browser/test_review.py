import re
from collections import Counter

from playwright.sync_api import expect

from tests.browser.driver import REACTION_MS, Workspace
from tests.browser.review_driver import GLANCE_MS, Review, true_aois
from tests.stack import eventually, exported

SAMPLE_SIZE = 20


def stored(review):
    """The AOI and source of each label, by fixation id, once all is saved."""
    review.expect_saved()
    rows = zip(review.truth, exported(review.project), strict=True)
    return {fixation_id: (row["aoi"], row["source"]) for fixation_id, row in rows if row["aoi"]}


def added(before, review):
    return dict(stored(review).items() - before.items())


def suggestions(review):
    """For the unlabelled fixations, from a full fit."""
    rows = zip(review.truth, exported(review.project, wait=True), strict=True)
    return {fixation_id: row["suggested_aoi"] for fixation_id, row in rows if not row["aoi"]}


def held_count(stack, project):
    return len(stack.sql("SELECT FROM claims WHERE project_id = $1", project.id))


def test_the_whole_path_from_no_labels_to_automatic_ones_and_back(page, project, demo, stack):
    project.import_recordings(*demo.recordings)
    project.review.groups(wait=True)
    review = Review(page, project, true_aois(project, demo))
    page.goto(project.path)
    page.get_by_role("link", name="Start the review").click()
    expect(page).to_have_url(re.compile("/review/groups$"))
    page.get_by_role("button", name="Target").click()
    page.get_by_label("in percent").fill("80")
    review.press("Enter")
    expect(page.get_by_role("button", name="Target")).to_contain_text("80%")
    expect(page.get_by_label("in percent")).to_have_count(0)  # or it takes the next keys

    name_groups(review)
    teach_in_two_tabs(review, stack)
    sweep(review)
    protect(review)
    check(review)
    take_over_an_automatic_label(review)
    account(review)


def name_groups(review):
    refuse_late_crops(review)
    first, *kept = review.look_at_grid()
    review.press("Backspace")
    review.give("a slip")
    assert stored(review) == dict.fromkeys(kept, ("a slip", "bulk"))
    review.press("Control+z")
    expect(review.tiles.first).to_have_accessible_name(re.compile("left out"))
    assert (review.tile_ids(), stored(review)) == ([first, *kept], {})
    review.project.remove_aoi("a slip")
    review.press("Backspace")
    for _ in range(5):
        review.give(review.sort_out_group())
    labels = stored(review)
    assert labels == {fixation_id: (review.truth[fixation_id], "bulk") for fixation_id in labels}
    expect(review.page.locator("[data-kind=bulk] dd")).to_have_text(str(len(labels)))


def refuse_late_crops(review):
    page = review.page
    review.look_at_grid()
    crops = []
    page.route("**/crops/*", lambda route: crops.append(route))
    review.press(".", ".")
    expect(page.get_by_role("region", name="This group")).to_contain_text("Group 3 of")
    page.wait_for_timeout(REACTION_MS)
    with review.in_no_time():
        for route in crops:
            route.continue_()
        page.unroute_all()
        review.look_at_grid()
        review.press("0")
        expect(review.hint).to_contain_text("only just come")
    review.press(",", ",")


def teach_in_two_tabs(review, stack):
    page, project = review.page, review.project
    project.add_missing_aois(set(review.truth.values()))
    review.open("Teach")
    shown = review.look_at_item()
    other = Review(page.context.new_page(), project, review.truth)
    other.page.goto(page.url)
    theirs = [other.answer() for _ in range(6)] + [other.look_at_item()]
    other.expect_saved()
    project.wait()
    assert review.look_at_item() == shown
    mine = [review.answer() for _ in range(8)]
    assert not set(mine) & set(theirs)
    other.page.get_by_role("link", name=project.name).click()

    before = stored(review)
    review.press("Control+z")
    assert (review.look_at_item(), before.keys() - stored(review).keys()) == (mine[-1], {mine[-1]})
    review.press("ArrowLeft", "ArrowRight", "ArrowRight", "Enter")
    expect(review.item.get_by_role("img", name="Still of")).to_be_visible()
    review.press("0")
    expect(review.hint).to_contain_text("That was a neighbour")
    review.press(".")
    assert review.answer() != mine[-1]
    assert mine[-1] not in stored(review)
    refuse_a_double_press(review)
    expect(page.get_by_role("region", name="Likeliest").get_by_role("button")).to_have_count(2)
    project.wait()
    figure = re.search(r"[\d.]+(?= %)", project.review.status().steps[1].message)[0]
    expect(page.get_by_role("region", name="Estimated accuracy").locator("b")).to_have_text(f"{figure}%")
    assert held_count(stack, project) > 0
    review.open("Groups")
    eventually(lambda: held_count(stack, project) == 0, timeout_s=20)
    other.page.close()


def refuse_a_double_press(review):
    before, first = stored(review), review.look_at_item()
    review.page.wait_for_timeout(GLANCE_MS)
    with review.in_no_time():
        review.give(review.truth[first])
        assert review.look_at_item() != first
        review.give(review.truth[first])
        expect(review.hint).to_contain_text("only just come")
    assert list(added(before, review)) == [first]


def sweep(review):
    page, project = review.page, review.project
    before = stored(review)
    crops = []
    page.route("**/crops/*", lambda route: crops.append(route))
    with page.expect_response("**/review/pages") as laying:
        review.open("Sweep")
    runs = [[member["fixation_id"] for member in tile["members"]] for tile in laying.value.json()["tiles"]]
    expect(review.tiles).to_have_count(len(runs))
    review.press("Space")
    expect(review.hint).to_contain_text("Not accepted: waiting for")
    for route in crops:
        route.continue_()
    page.unroute_all()
    shown, swept = review.look_at_grid(), review.swept_aoi()

    # Taught that the AOI is something else, the model changes its mind about the page.
    other = min(set(review.truth.values()) - {swept})
    wrong = project.label({fixation_id: other for fixation_id, (aoi, _) in before.items() if aoi == swept})
    assert other in map(suggestions(review).get, shown[2:])
    before = stored(review)
    review.press("-", "ArrowRight", "Backspace")
    assert review.look_at_grid() == shown
    review.press("Space", "Space")
    fixed, _, *others = runs
    as_shown = dict.fromkeys(fixed, ("uncodable", "bulk")) | {n: (swept, "bulk") for run in others for n in run}
    assert added(before, review) == as_shown
    assert not set(review.look_at_grid()) & set(shown)

    review.press("Control+z")
    assert (review.look_at_grid(), stored(review)) == (shown, before)
    expect(review.tiles.first).to_have_accessible_name(re.compile("changed to Cannot tell"))
    project.undo(wrong)
    longest = max(runs, key=len)
    review.tiles.nth(runs.index(longest)).click()
    review.press("*", "Enter")
    assert set(review.tile_ids()) == {*shown, *longest}
    expect(page.get_by_role("region", name="Enlarged").locator("[data-state=ready]")).to_have_count(2)


def protect(review):
    review.project.wait()
    before = stored(review)
    review.open("Protect")
    answered = review.answer_all()
    assert added(before, review).items() <= {n: (review.truth[n], "typed") for n in answered}.items()
    assert answered


def check(review):
    page = review.page
    # Whether a set with errors passes is chance, so none is left in it.
    while errors := {n: review.truth[n] for n, aoi in suggestions(review).items() if aoi != review.truth[n]}:
        review.project.label(errors)
    review.open("Check")
    page.get_by_label("Sample size").fill(str(SAMPLE_SIZE))
    expect(page.locator(".figures")).to_contain_text(f"{SAMPLE_SIZE}to label blind")
    page.get_by_role("button", name="Start the check").click()
    slipped = review.answer("uncodable")
    changed = review.answer("uncodable")
    review.press("Backspace")
    expect(page.get_by_role("region", name="Answers")).to_contain_text("Cannot tell")
    assert review.answer() == changed
    review.look_at_item()
    review.press("[")
    expect(page.get_by_role("heading", name="Check 1 is open")).to_be_visible()
    page.get_by_role("link", name="Back to the check").click()
    review.expect_saved()
    page.route("**/writes", lambda route: route.abort())
    review.answer()
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_role("region", name="Answers")).to_contain_text(f"3 of {SAMPLE_SIZE} answered")
    expect(page.locator(".choices, [data-level], .palette [aria-current=true]")).to_have_count(0)

    assert len(review.answer_all()) == SAMPLE_SIZE - 3
    review.press("Space")
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    page.unroute_all()
    review.finish_look()
    expect(page.locator(".choices button")).to_have_count(2)
    assert slipped in review.answer_all()
    review.finish_look()

    result = review.project.checks.get().result
    expect(page.get_by_role("region", name="Check 1")).to_contain_text("Passed")
    expect(page.get_by_text(review.project.checks.get().message)).to_have_count(1)
    expect(page.locator(".figures")).to_contain_text(f"{result.raw_right_count} of {SAMPLE_SIZE} at the first look")
    assert result.right_count == result.raw_right_count + 1
    sources = Counter(source for _, source in stored(review).values())
    assert sources["automatic"] == result.accepted_count > 0
    expect(page.locator("[data-kind=automatic] dd")).to_have_text(str(result.accepted_count))


def take_over_an_automatic_label(review):
    page = review.page
    row = next(row for row in exported(review.project) if row["source"] == "automatic")
    before = stored(review)
    recording = review.project.recording(row["recording"])
    page.goto(f"{review.project.path}/recordings/{recording.id}?fixation={row['fixation_id']}")
    workspace = Workspace(page)
    expect(workspace.verdict).to_contain_text("Automatic label")
    expect(workspace.focused.get_by_role("img", name="Labelled automatically")).to_be_visible()
    expect(page.locator(".progress")).to_contain_text(f"({recording.automatic_count} automatic)")
    for key, label in [("-", ("uncodable", "typed")), ("Space", (row["aoi"], "confirmed"))]:
        workspace.press(key)
        assert list(added(before, review).values()) == [label]
        workspace.press("Control+z")
        expect(workspace.verdict).to_contain_text("Automatic label")
        assert stored(review) == before
    workspace.press("@")
    expect(page.get_by_role("dialog")).to_contain_text("accepted by check 1")
    workspace.press("Escape", "$")


def account(review):
    page, project = review.page, review.project
    review.open("Check")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied the methods paragraph")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == project.review.methods()

    by_people = {fixation_id: label for fixation_id, label in stored(review).items() if label[1] != "automatic"}
    page.get_by_role("button", name="Withdraw all automatic labels").click()
    page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    expect(page.get_by_role("region", name="Check 1")).to_contain_text("Withdrawn")
    assert stored(review) == by_people

    rows = [row for row in project.checks.get().result.aois if row.name != "background"]
    alone = max(rows, key=lambda row: row.set_count - row.checked_count).name
    page.get_by_role("row", name=alone).get_by_role("link", name="Check it alone").click()
    page.get_by_role("button", name="Start the check").click()
    review.look_at_item()
    assert project.checks.get().plan.aoi_id == project.aoi(alone).id
    project.remove_aoi(alone)
    expect(page.get_by_role("heading", name="This check is stale")).to_be_visible()
    page.get_by_role("button", name="Cancel the check").click()
    page.get_by_role("button", name="End the check").click()
    expect(page.get_by_role("region", name="Checks")).to_contain_text("Cancelled")
