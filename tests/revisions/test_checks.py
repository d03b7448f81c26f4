"""Where a revision meets a check."""

import pytest

from gazenote.schemas import VelocityDetection
from tests.browser.gaze import add_gaze
from tests.videos import write_plain_recording


@pytest.fixture
def study(project, tmp_path):
    """All cups are in `desk`, in bulk. The last fixation of `walk` is after its video."""
    for name, count, frame_count in ("desk", 6, 18), ("walk", 4, 8):
        fixations = [(n + 1, 300 * n, 300 * n + 200, 60 + 200 * (n % 2), 150) for n in range(count)]
        add_gaze(write_plain_recording(tmp_path / name, range(0, 100 * frame_count, 100), fixations))
    project.import_recordings(tmp_path)
    project.add_missing_aois(["cup", "book"])
    project.label(dict.fromkeys(project.fixations("desk").ids, "cup"), bulk=True)
    project.label(dict.fromkeys(project.fixations("walk").ids[:3], "book"))
    return project


def test_a_check_neither_shows_replaced_foils_nor_covers_a_label_that_gets_a_picture_later(stack, study):
    check = study.checks.start(aoi="cup")
    assert {item.recording for item in study.checks.items(check)} == {"desk", "walk"}

    study.revisions.apply("walk", study.revisions.detect("walk", VelocityDetection()))

    items = study.checks.items(check)
    assert [item.recording for item in items] == ["desk"] * 6
    assert study.checks.finish_look(study.checks.answer(check, {i.fixation_id: "cup" for i in items})).state == "passed"

    fixations = study.fixations("walk")
    assert fixations.frames[3] is None
    study.label({fixations.ids[3]: "cup"}, bulk=True)
    study.label({items[0].fixation_id: None})  # the first check's answers left nothing in bulk
    study.label({items[0].fixation_id: "cup"}, bulk=True)
    check = study.checks.start(aoi="cup")
    while not check.finished_at:
        answers = {i.fixation_id: "cup" if i.recording == "desk" else "book" for i in study.checks.items(check)}
        check = study.checks.finish_look(study.checks.answer(check, answers))
    assert (check.state, study.review.status().counts.unchecked) == ("passed", 1)

    told = stack.cli("fixations", "offset", study.name, "walk", "--shift-ms", "-300").stderr

    assert study.fixations("walk").frames[3] is not None
    assert study.review.status().counts.unchecked == 1
    assert "Check 2 is stale" in told
