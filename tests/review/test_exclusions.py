"""Excluded fixations are out of queues, training, progress, checks and results."""

import pytest

from gazenote.errors import GazenoteError

# Fixation n of a recording has its midpoint at 300 n + 100 ms, so these are the first 20 of r1.
CALIBRATION = "r1", "exclusion", "calibration", 0, 6000


@pytest.fixture(autouse=True)
def without_intervals(imported):
    yield
    imported.project.intervals.remove(interval.id for interval in imported.project.intervals.all())


def counts(project):
    return [
        project.configure().labelled_count,
        sum(recording.labelled_count for recording in project.recordings()),
        sum(aoi.label_count for aoi in project.aois()),
        project.review.status().counts.single,
    ]


def test_an_exclusion_takes_fixations_out_of_all_work_until_it_is_removed(taught):
    project, out, rest = taught.project, set(taught.ids[:20]), set(taught.ids[20:])
    assert counts(project) == [32] * 4
    version = project.model().version
    exclusion = project.intervals.add(*CALIBRATION)

    # All of this holds before the model has learned again.
    unlabelled = rest - set(taught.ids[2::5])
    assert counts(project) == [28] * 4
    assert {item.fixation_id for item in project.next(1000)} == unlabelled
    pages = [project.review.page(aoi) for aoi in ("red", "blue", "background")]
    assert {member.fixation_id for page in pages for tile in page.tiles for member in tile.members} == unlabelled
    groups = project.review.groups()
    assert groups
    assert {member.fixation_id for group in groups for member in group.members} <= unlabelled
    assert project.report().suggestion_count == len(unlabelled)
    assert {example.fixation.fixation_id for example in project.similar("r1", 5)} <= rest
    hits = {item.position for item in project.next(100, step="protect") if item.recording == "r1"}
    assert {20, 28} <= hits
    assert min(hits) == 20
    review = project.review.status().counts
    assert (review.fixations, review.excluded, review.unlabelled, review.no_picture) == (140, 20, 112, 0)
    assert "Of 140 fixations" in project.review.methods()
    assert "a further 20 fixations" in project.review.methods()

    model = project.wait()
    assert (model.example_count, model.version > version) == (28, True)
    rest_count = (
        "SELECT sum(rest_count) FROM suggestions JOIN recordings r ON r.id = recording_id WHERE project_id = $1"
    )
    assert taught.stack.sql(rest_count, project.id)[0][0] == len(unlabelled)
    project.label({taught.ids[0]: "background"})
    rows = taught.rows()
    assert {id_ for id_, row in rows.items() if row["suggested_aoi"]} == rest
    assert {id_ for id_ in out if rows[id_]["aoi"]} == {taught.ids[0], *taught.ids[2:20:5]}
    assert counts(project) == [28] * 4

    project.intervals.remove([exclusion.id])
    assert counts(project) == [33] * 4
    assert all(row["suggested_aoi"] for row in taught.rows().values())
    assert project.wait().example_count == 33


def test_labels_in_an_exclusion_are_not_copied_as_examples(colours, project):
    colours.project.label({colours.ids[4]: "red", colours.ids[20]: "red"})
    colours.project.intervals.add(*CALIBRATION)
    colours.stack.shelve(project)
    assert project.copy_examples(colours.project).added_count == 1


def test_a_check_is_of_what_was_not_excluded_and_is_stale_while_that_differs(taught):
    project, checks = taught.project, taught.project.checks
    # None of r1 is in the set, and yet its label in bulk must never pass for checked.
    project.label({taught.ids[0]: "red", taught.ids[100]: taught.truth[taught.ids[100]]}, bulk=True)
    whole = project.intervals.add("r1", "exclusion", "slipped", 0, 30_000)
    check = checks.start(sample_size=30)
    assert (check.plan.bulk_count, check.plan.set_count <= 64) == (1, True)
    assert {item.recording for item in checks.items(check)} == {"r2"}

    project.intervals.add("r2", "trial", "no matter", 0, 6000)
    project.intervals.change(whole, end_ms=40_000, name="the same fixations")
    assert checks.get().stale is None
    late = project.intervals.add("r2", "exclusion", "late", 20_000, 30_000)
    with pytest.raises(GazenoteError, match=r"stale\. What is excluded in “r2” has changed"):
        taught.look(check)
    project.intervals.remove([late.id])
    assert checks.finish_look(check).state == "passed"
    assert set(taught.with_source("automatic")) <= set(taught.ids[80:])
    assert (project.review.status().counts.unchecked, taught.rows()[taught.ids[0]]["check"]) == (0, "")

    project.intervals.remove([whole.id])
    assert checks.get().stale == "What is excluded in “r1” has changed."
    assert "This check no longer holds" in project.review.methods()
    assert taught.rows()[taught.ids[0]]["check_stale"] == "1"


def test_first_hits_in_a_trial_go_by_the_midpoint(taught):
    # The trial begins inside fixation 20, the first of a red run, but after its midpoint.
    taught.project.intervals.add("r1", "trial", "tea", 6150, 7100)
    hits = [item for item in taught.project.next(100, step="protect") if item.reason == "first_hit"]
    assert [hit.position for hit in hits if hit.recording == "r1" and hit.position > 12] == [21]
