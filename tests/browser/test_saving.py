from playwright.sync_api import expect

from tests.browser.driver import Workspace, stored_labels
from tests.stack import eventually


def cut_off_writes(page):
    """Unlike a route, this holds while the page is closing."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.setBlockedURLs", {"urls": ["*/writes"]})
    return page


def close_despite_the_warning(page):
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    with page.expect_event("close"):
        warning.value.accept()


def test_labels_save_themselves_and_outlast_a_stopped_server(workspace, page, project, stack):
    workspace.press(*"12" * 10)
    workspace.expect_saved()
    context = page.context
    page.close()
    assert stored_labels(project, 21) == [*["cup", "book"] * 10, None]

    page = context.new_page()
    workspace = Workspace(page, project, "walk")
    workspace.expect_focus(20)
    workspace.press(*["ArrowDown"] * 5, *["ArrowUp"] * 5)
    with stack.without("api"):
        workspace.press(*"33333")
        workspace.expect_labels(["pen"] * 5, start=20)
        expect(workspace.save_state).to_have_text("5 unsaved")
        expect(page.get_by_role("img", name="Unsaved")).to_have_count(5)
        expect(page.locator(".banner")).to_contain_text("The server cannot be reached")
        with page.expect_event("dialog") as warning:
            page.close(run_before_unload=True)
        assert warning.value.type == "beforeunload"
        warning.value.dismiss()

    workspace.expect_saved()
    expect(page.get_by_role("img", name="Unsaved")).to_have_count(0)
    expect(page.locator(".banner")).to_have_count(0)
    assert stored_labels(project, 26)[20:] == [*["pen"] * 5, None]
    project.label({project.fixations("walk").ids[26]: "cup"})
    workspace.expect_labels(["cup"], start=26)


def test_unsaved_work_of_two_closed_tabs_is_sent_from_any_page(workspace, page, project):
    context = page.context
    cut_off_writes(page)
    workspace.press("1", "1", "2", "Control+z")
    expect(workspace.save_state).to_have_text("4 unsaved")

    other = Workspace(cut_off_writes(context.new_page()), project, "walk")
    other.expect_labels(["cup", "cup", None])
    other.press("Home", "ArrowDown", "3", "ArrowDown", "2")
    expect(other.save_state).to_have_text("6 unsaved")
    close_despite_the_warning(other.page)
    close_despite_the_warning(page)
    assert stored_labels(project, 4) == [None] * 4

    context.new_page().goto("/")
    eventually(lambda: stored_labels(project, 4) == ["cup", "pen", None, "book"])


def test_a_removed_aoi_costs_only_its_own_label(workspace, page, project):
    page.route("**/projects/*/events?*", lambda route: route.abort())
    workspace.reload()
    project.remove_aoi("book")
    workspace.press("1", "2", "3", "1")

    expect(page.get_by_role("alert")).to_contain_text("“book” was removed")
    workspace.expect_labels(["cup", None, "pen", "cup"])
    expect(page.get_by_role("button", name="book")).to_have_count(0)
    workspace.expect_saved()
    assert stored_labels(project, 4) == ["cup", None, "pen", "cup"]


def test_a_proxys_error_page_costs_no_label(workspace, page, project):
    page.route("**/writes", lambda route: route.fulfill(status=404, body="404 page not found"))
    workspace.press("1", "2")
    expect(workspace.save_state).to_have_text("2 unsaved")
    page.unroute_all()
    workspace.expect_saved()
    assert stored_labels(project, 2) == ["cup", "book"]


def test_a_lost_sign_in_loses_no_label(workspace, page, project, stack):
    page.route("**/writes", lambda route: route.abort())
    workspace.press("1")
    page.context.clear_cookies()
    page.unroute_all()
    page.get_by_label("Sign-in link or token").fill(stack.sign_in_link)
    page.keyboard.press("Enter")
    workspace.expect_labels(["cup"])
    workspace.expect_saved()
    assert stored_labels(project, 1) == ["cup"]


def test_the_screen_names_a_missing_service_and_labelling_goes_on(workspace, page, project, stack):
    with stack.without("nats"):
        expect(page.locator(".banner")).to_contain_text("NATS is down")
        workspace.press("1", "2")
        workspace.expect_saved()
        assert stored_labels(project, 2) == ["cup", "book"]
    expect(page.locator(".banner")).to_have_count(0)


def test_labels_wait_for_the_database(workspace, page, project, stack):
    workspace.press("ArrowDown", "ArrowDown", "Home")
    workspace.wait_until_seen()
    with stack.without("postgres"):
        expect(page.locator(".banner")).to_contain_text("The database is not answering")
        workspace.press("1", "2")
        expect(workspace.save_state).to_have_text("2 unsaved")
    workspace.expect_saved()
    assert stored_labels(project, 2) == ["cup", "book"]
