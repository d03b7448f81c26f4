"""Labels as they are in the middle of the work."""

from tests.api.helpers import accuracy, labels_of, read_labels, write_recording
from tests.stack import exported


def standings(project):
    return {aoi.name: aoi.standing for aoi in project.report().aois}


def test_aois_come_change_and_go_while_the_background_has_no_examples(project, demo):
    def rows_of(*aois):
        return [row for row in exported(project, wait=True)[70:] if truth["P02", row["fixation_id"]] in aois]

    def label_all(*aois):
        for aoi in aois:
            project.add_aoi(aoi)
        project.label({fixation_id: aoi for fixation_id, aoi in labels.items() if aoi in aois})

    project.import_recordings(*demo.recordings)
    labels, truth = labels_of(project, demo), read_labels(demo.truth)
    label_all("laptop", "mug")
    assert accuracy(rows_of("laptop", "mug"), truth) > 0.7
    assert standings(project)["background"] == "no_examples"

    label_all("plant")
    assert accuracy(rows_of("plant"), truth) > 0.7

    before = exported(project)
    project.rename_aoi("plant", "fern")
    renamed = [row["suggested_aoi"].replace("plant", "fern") for row in before]
    assert [row["suggested_aoi"] for row in exported(project)] == renamed
    held_out = {aoi.name: aoi.held_out_count for aoi in project.report().aois}
    assert held_out["fern"] > 0

    fern = project.aoi("fern").id
    project.remove_aoi("fern")
    report = project.report()
    assert [aoi.name for aoi in report.aois] == ["laptop", "mug", "background"]
    assert report.held_out_count <= held_out["laptop"] + held_out["mug"]
    assert fern not in {example.aoi_id for example in project.similar("P02", 0)}
    assert {row["suggested_aoi"] for row in exported(project, wait=True)} <= {"laptop", "mug", "background"}


def test_a_single_example_of_a_single_aoi_gives_suggestions_that_are_not_green(study):
    study.project.set_threshold("cup", 0.5)
    study.send(study.label_write(study.cup, 0))

    assert study.project.wait().example_count == 1
    assert set(study.column("suggested_aoi")) <= {"cup", "background"}
    assert set(study.column("green")) == {"0"}
    assert standings(study.project) == {"cup": "untested", "book": "no_examples", "background": "no_examples"}


def test_forty_aois_with_one_example_each(project, tmp_path):
    project.import_recordings(write_recording(tmp_path / "r1", count=44))
    names = [project.add_aoi(f"shelf {number}").name for number in range(40)]
    project.label(dict(zip(project.fixations("r1").ids, names, strict=False)))

    suggested = {row["suggested_aoi"] for row in exported(project, wait=True)}
    assert suggested <= {*names, "background"}
    assert standings(project) == dict.fromkeys(names, "untested") | {"background": "no_examples"}
    report = project.report()
    assert (report.example_count, report.suggestion_count, report.green_count) == (40, 4, 0)
