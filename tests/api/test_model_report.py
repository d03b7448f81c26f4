"""What the model says of itself: its report, what is green, suspected slips and similar examples."""

import csv
import io
import json
from statistics import mean
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazenote.client import ApiError
from gazenote.model import GREEN_FROM
from gazenote.model.v1 import model_pb2 as pb
from gazenote_api.scores import Scores
from tests.api.helpers import import_demo, labels_of
from tests.stack import exported


@pytest.fixture(scope="module")
def labels_and_project(stack, demo):
    """All but the last 30 fixations are labelled. A test leaves the labels as it found them."""
    project = import_demo(stack.client.project(uuid4().hex, create=True), demo)
    labels = dict([*labels_of(project, demo).items(), *labels_of(project, demo, "P02").items()][:-30])
    project.label(dict(list(labels.items())[:40]))
    project.wait()
    project.label(dict(list(labels.items())[40:]))
    return labels, project


@pytest.fixture
def taught(labels_and_project):
    labels_and_project[1].wait()
    return labels_and_project[1]


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_report_agrees_with_the_labels_and_the_export(stack, taught):
    report, rows = taught.report(), exported(taught)
    unlabelled = [row for row in rows if not row["aoi"]]

    assert (report.example_count, report.suggestion_count) == (110, 30)
    assert 55 < report.held_out_count == sum(aoi.held_out_count for aoi in report.aois) <= 110
    assert report.accuracy > 0.7
    assert report.expected_accuracy == pytest.approx(mean(float(row["confidence"]) for row in unlabelled))
    assert report.green_count == sum(row["green"] == "1" for row in unlabelled) > 0
    for aoi in report.aois:
        assert aoi.example_count == sum(row["aoi"] == aoi.name for row in rows)
        assert aoi.suggestion_count == sum(row["suggested_aoi"] == aoi.name for row in unlabelled)
        assert aoi.needs_examples == (aoi.standing != "good")
    assert "good" in {aoi.standing for aoi in report.aois}
    assert sum(evidence.share for evidence in report.evidence) == pytest.approx(1, abs=0.01)
    assert [point.example_count for point in report.history] == [40, 110]
    assert report.history[-1].accuracy == report.accuracy

    assert json.loads(stack.cli("model", taught.name, "--json").stdout) == report.model_dump(mode="json")
    text = stack.cli("model", taught.name).stdout
    assert f"{report.accuracy:.0%} of {report.held_out_count} labels" in text
    assert "measured on the labelled fixations" in text
    assert f"{report.evidence[0].text}: {report.evidence[0].share:.0%}" in text
    assert all(evidence.text != evidence.kind for evidence in report.evidence), "each kind has its words"


def test_a_project_without_a_model_has_an_empty_report(stack, study):
    report = study.project.report()
    assert (report.fitted_at, report.accuracy, report.expected_accuracy, report.history) == (None, None, None, [])
    assert [(aoi.name, aoi.standing) for aoi in report.aois] == [
        (n, "no_examples") for n in ("cup", "book", "background")
    ]
    assert study.project.slips() == study.project.similar("r1", 0) == []
    assert "Label a few fixations" in stack.cli("model", study.project.name).stdout
    with pytest.raises(ApiError, match="no such fixation"):
        study.project.similar("r1", 8)


def test_green_takes_a_reliable_aoi_and_its_threshold(stack, taught):
    def confidences(green):
        rows = [row for row in exported(taught) if row["suggested_aoi"] == aoi.name]
        return [float(row["confidence"]) for row in rows if row["green"] == str(int(green))]

    aoi = taught.aoi(next(row["suggested_aoi"] for row in exported(taught) if row["green"] == "1"))
    assert min(confidences(green=True)) >= GREEN_FROM > max(confidences(green=False), default=0)

    assert stack.cli("aois", "threshold", taught.name, aoi.name, 1).stdout == f"{aoi.name}: never green\n"
    assert taught.rename_aoi(aoi.name, aoi.name).green_from == 1, "another change leaves it"
    assert confidences(green=True) == []
    assert stack.http.patch(f"{taught.path}/aois/{aoi.id}", json={"green_from": 0.4}).status_code == 422
    taught.set_threshold(aoi.name, 0.5)
    assert min(confidences(green=True)) >= 0.5 > max(confidences(green=False), default=0)

    stack.sql("UPDATE full_fits SET reliable_aoi_ids = array_remove(reliable_aoi_ids, $1)", aoi.id)
    assert confidences(green=True) == []
    stack.sql("UPDATE full_fits SET reliable_aoi_ids = reliable_aoi_ids || $1::bigint WHERE $1 = ANY(aoi_ids)", aoi.id)
    assert taught.set_threshold(aoi.name, None).green_from is None


def test_the_runner_up_is_offered_only_where_the_model_is_torn(stack, taught):
    recording_id = taught.recording("P02").id
    ((stored, aoi_ids, rank_count),) = stack.sql(
        "SELECT probabilities, aoi_ids, rank_count FROM suggestions WHERE recording_id = $1", recording_id
    )
    planted = np.frombuffer(stored, "<f4").reshape(-1, rank_count).copy()
    planted[:3, :3] = [(0.5, 0.45, 0.05), (0.9, 0.1, 0), (0.3, 0.25, 0.25)]
    store = "UPDATE suggestions SET probabilities = $2 WHERE recording_id = $1"
    stack.sql(store, recording_id, planted.tobytes())
    suggested = stack.http.get(f"{taught.path}/recordings/{recording_id}/suggestions").json()
    stack.sql(store, recording_id, stored)

    torn, sure, lost = suggested["alternative_aoi_ids"][:3]
    assert torn in set(aoi_ids) - {suggested["aoi_ids"][0]}
    assert (sure, lost, suggested["alternative_confidences"][:3]) == (None, None, [0.45, 0, 0])


def test_similar_examples_are_other_labelled_fixations_mostly_of_the_same_aoi(stack, taught, demo):
    labels = labels_of(taught, demo) | labels_of(taught, demo, "P02")
    ids, names = taught.fixations("P02").ids, {aoi.id: aoi.name for aoi in taught.aois()}
    right = []
    for position in range(30, 50):
        found = taught.similar("P02", position)
        assert all(names[each.aoi_id] == labels[each.fixation.fixation_id] for each in found)
        assert not {each.fixation.fixation_id for each in found} & {ids[position], *ids[40:]}
        right.append(names[found[0].aoi_id] == labels[ids[position]])
    assert mean(right) > 0.6

    printed = table(stack.cli("examples", "similar", taught.name, "P02", 50).stdout)
    assert [row["fixation_id"] for row in printed] == [each.fixation.vendor_id for each in found]


def test_a_wrong_label_is_listed_until_it_is_fixed_or_kept(stack, labels_and_project, taught):
    def listed():
        return {slip.fixation.fixation_id for slip in taught.slips()} & {fixed, kept}

    labels, _ = labels_and_project
    laptops = [fixation_id for fixation_id, aoi in labels.items() if aoi == "laptop"]
    fixed, kept = laptops[1], laptops[-2]
    taught.label(dict.fromkeys([fixed, kept], "plant"))
    rows = table(stack.cli("labels", "slips", taught.name, "--wait").stdout)
    assert listed() == {fixed, kept}
    assert [(row["aoi"], row["suggested_aoi"]) for row in rows].count(("plant", "laptop")) >= 2

    taught.label({fixed: "laptop"})
    assert listed() == {kept}
    taught.label({kept: "plant"})
    assert listed() == set()
    taught.wait()
    assert listed() == set(), "a later fit does not ask again"
    taught.label({kept: "laptop"})


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4)), min_size=1), st.sets(st.integers(1, 5)))
def test_scores_are_those_of_the_held_out_examples_among_the_aois_that_are_left(pairs, left):
    confusion = [pairs.count((label, suggestion)) for label in range(1, 5) for suggestion in range(1, 5)]
    scores = Scores(pb.Validation(aois="1234", confusion=confusion), left)

    def share(hits):
        return pytest.approx(mean(hits)) if hits else None

    pairs = [pair for pair in pairs if set(pair) <= left]
    assert scores.accuracy == share([label == suggestion for label, suggestion in pairs])
    assert sum(confusion.count for confusion in scores.confusions()) == sum(a != b for a, b in pairs)
    f1s = []
    for aoi in left:
        precision, recall = ([a == b for a, b in pairs if (a, b)[side] == aoi] for side in (1, 0))
        assert (scores.precision(aoi), scores.recall(aoi)) == (share(precision), share(recall))
        f1s += [mean(precision + recall)] if recall else []
    assert scores.macro_f1 == share(f1s)
