"""Making, changing and removing intervals, on the running product."""

import json
from itertools import islice
from uuid import uuid4

import pytest

from gazenote.errors import GazenoteError
from gazenote.schemas import MAX_RECORDING_INTERVALS, FixationSettings, VelocityDetection
from tests.api.helpers import notices, write_recording
from tests.stack import exported
from tests.videos import write_plain_recording

EVENTS = "name,time_ms\ntrial_a_start,150\ntrial_a_end,400\ntrial_=b_start,550\ntrial_=b_end,650\ntrial_c_start,750\n"


@pytest.fixture(scope="module")
def imported(stack, tmp_path_factory):
    """Fixation n, from 1, has its midpoint at 100 n ms. `r1` has eight and events, and `r2` has two."""
    folder, project = tmp_path_factory.mktemp("intervals"), stack.client.project(uuid4().hex, create=True)
    (write_recording(folder / "r1") / "events.csv").write_text(EVENTS)
    write_recording(folder / "r2", count=2)
    project.import_recordings(folder)
    stack.shelve(project)
    return project


@pytest.fixture
def study(imported):
    imported.intervals.remove(interval.id for interval in imported.intervals.all())
    return imported


def column(project, name):
    return [row[name] for row in exported(project)]


def excluded_ids(project, recording="r1"):
    return [row["fixation_id"] for row in exported(project) if (row["recording"], row["excluded"]) == (recording, "1")]


def test_a_mark_is_stored_once_and_can_be_changed_and_removed(stack, study, project):
    recording_id = study.recording("r1").id
    path = f"{study.path}/recordings/{recording_id}/intervals"
    with notices(stack, study) as stream:
        mark = study.intervals.add("r1", "exclusion", "calibration", 100, 300)
        topics = {"intervals", "suggestions", "recordings", "project", "aois", "model", "checks"}
        assert any(topics.discard(notice["topic"]) or not topics for notice in islice(stream, 100))
    assert study.intervals.add("r1", "exclusion", "Calibration", 100, 300) == mark
    assert (mark.fixation_count, stack.http.get(path).json()["excluded_positions"]) == (2, [0, 1])
    assert stack.http.get(path, params={"revision": 2}).status_code == 404

    other = study.intervals.add("r1", "exclusion", "pause", 150, 450, reason="=phone rang")
    assert column(study, "exclusion_reason")[:5] == [
        "calibration",
        "calibration; =phone rang",
        *["'=phone rang"] * 2,
        "",
    ]
    assert (study.recording("r1").excluded_count, study.configure().excluded_count) == (4, 4)
    with pytest.raises(GazenoteError, match="with these times already"):
        study.intervals.change(other, name="calibration", start_ms=100, end_ms=300)
    with pytest.raises(GazenoteError, match="must be after"):
        study.intervals.change(other, start_ms=450)
    assert study.intervals.change(other, kind="trial", end_ms=350).fixation_count == 2
    assert (excluded_ids(study), column(study, "trial")[:4]) == (["1", "2"], ["", "pause", "pause", ""])

    project.intervals.remove([mark.id])
    elsewhere = f"{project.path}/recordings/{recording_id}/intervals/{mark.id}"
    assert [stack.http.request(method, elsewhere, json={}).status_code for method in ("PATCH", "DELETE")] == [404] * 2
    assert excluded_ids(study) == ["1", "2"]
    assert [stack.http.delete(f"{path}/{mark.id}").status_code for _ in range(2)] == [204, 204]
    assert (excluded_ids(study), study.recording("r1").excluded_count) == ([], 0)


def test_trials_come_from_events_and_the_rest_can_be_excluded(stack, study):
    assert "trial_a_start,1,1" in stack.cli("events", study.name).stdout
    preview = study.intervals.from_events("trial_*_start", "trial_*_end", preview=True)
    assert [(i.name, i.fixation_count) for i in preview.intervals] == [("a", 2), ("=b", 1)]
    assert (preview.added_count, preview.passed_over, preview.unpaired_start_count) == (2, ["r2"], 1)
    assert study.intervals.all() == []

    made = stack.cli("intervals", "from-events", study.name, "--start", "trial_*_start", "--end", "trial_*_end")
    assert (made.stdout, "No end was found for 1 start event." in made.stderr) == (
        "Trials added: 2. Already there: 0.\n",
        True,
    )
    again = study.intervals.from_events("trial_*_start", "trial_*_end", recording="r1")
    assert (again.added_count, again.unchanged_count, again.passed_over) == (0, 2, [])
    assert column(study, "trial") == ["", "a", "a", "", "", "'=b", "", "", "", ""]
    assert column(study, "participant") == [
        recording.participant for recording in study.recordings() for _ in range(recording.fixation_count)
    ]

    assert "no trial in “r2”" in stack.cli("intervals", "exclude-outside", study.name).stderr
    assert (excluded_ids(study), excluded_ids(study, "r2")) == (["1", "4", "5", "7", "8"], [])
    last = study.intervals.from_events("trial_c_start", None, name="c")
    assert "Exclude outside the trials again." in last.warnings[-1]
    outside = study.intervals.exclude_outside()
    assert (outside.added_count, outside.unchanged_count, outside.removed_count) == (1, 2, 1)
    assert excluded_ids(study) == ["1", "4", "5", "7"]

    stack.cli("intervals", "remove", study.name, "--kind", "exclusion")
    study.intervals.remove(last.added_ids)
    listed = json.loads(stack.cli("intervals", "list", study.name, "--json").stdout)
    assert ([interval["name"] for interval in listed], excluded_ids(study)) == (["a", "=b"], [])


def test_a_table_is_stored_whole_or_not_at_all_and_reads_back(stack, study, tmp_path):
    file = tmp_path / "trials.csv"
    good = "recording,kind,name,start_ms,end_ms,reason\nr1,trial,a,0.123456789,250,\nr2,exclusion,b,0,150,dark\n"
    too_many = "".join(f"r2,trial,,{n},{n + 1},\n" for n in range(MAX_RECORDING_INTERVALS))
    for rest, cause in ("r3,trial,c,1,2,\n", "trials.csv, row 4: no recording"), (too_many, "The limit is 5,000"):
        file.write_text(good + rest)
        with pytest.raises(GazenoteError, match=cause):
            study.intervals.import_table(file)
        assert study.intervals.all() == []

    file.write_text(good + "r1,trial,a,0.123456789,250,\nr1,trial,in seconds,1.5,9,\n")
    outcome = study.intervals.import_table(file)
    assert (outcome.added_count, outcome.unchanged_count) == (3, 1)
    assert "no fixation in 1 interval" in outcome.warnings[0]
    stored = study.intervals.all()

    file.write_bytes(study.intervals.table().replace(b"0.123456789", b"0.123").replace(b"dark", b"glare"))
    assert stack.cli("intervals", "import", study.name, file).stdout == "Intervals added: 0. Already there: 3.\n"
    assert study.intervals.all() == [*stored[:2], stored[2].model_copy(update={"reason": "glare"})]


def test_a_recording_that_is_still_extracting_is_exported(stack, study):
    recording_id = study.recording("r2").id
    stack.sql("UPDATE recordings SET state = 'extracting' WHERE id = $1", recording_id)
    try:
        assert column(study, "recording").count("r2") == 2
    finally:
        stack.sql("UPDATE recordings SET state = 'ready' WHERE id = $1", recording_id)


def test_exclusions_hold_through_revisions(stack, project, tmp_path):
    looks = [(n + 1, 400 * n, 400 * n + 300, 40 + 100 * n, 100) for n in range(3)]
    folder = write_plain_recording(tmp_path / "walk", range(0, 1800, 100), looks)
    gaze = [f"{time},{x},{y}\n" for _, start, end, x, y in looks for time in range(start, end + 1, 10)]
    (folder / "gaze.csv").write_text("time_ms,x_px,y_px\n" + "".join(gaze))
    (folder / "events.csv").write_text("name,time_ms\ngo,350.1\n")
    project.import_recordings(folder)
    stack.shelve(project)
    project.add_aoi("cup")
    project.label(dict.fromkeys(project.fixations("walk").ids, "cup"))
    project.intervals.from_events(None, "go", kind="exclusion")
    project.intervals.add("walk", "exclusion", "glare", 1200, 1500)
    assert column(project, "exclusion_reason") == ["before go", "", ""]

    # What was made from events moves with them and the gaze. A mark stays with the video.
    project.revisions.revise("walk", FixationSettings(shift_ms=400.7))
    assert column(project, "exclusion_reason") == ["before go", "", "glare"]
    assert (column(project, "excluded"), project.recording("walk").labelled_count) == (["1", "0", "1"], 1)

    project.revisions.apply("walk", project.revisions.detect("walk", VelocityDetection(min_ms=100)))
    assert (column(project, "excluded"), column(project, "aoi")) == (["1", "0", "1"], ["cup"] * 3)
    assert (project.recording("walk").labelled_count, project.recording("walk").excluded_count) == (1, 2)
    assert project.intervals.from_events(None, "go", kind="exclusion").added_count == 0
