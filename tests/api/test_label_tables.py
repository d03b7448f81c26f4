import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazenote.spreadsheets import escape, unescape
from tests.stack import exported
from tests.videos import write_plain_recording

HEADER = "recording,fixation_id,aoi\n"


@pytest.mark.parametrize(
    "table",
    [
        HEADER + "r1,1,cup\nr1,2,background\nr1,4,plate\n",
        "\ufeffMy labels\r\n\r\nAOI;Recording;Fixation ID\r\nCUP;R1;1\r\nBackground;r1;2\r\n;;\r\nplate;r1;4\r\n",
        HEADER + "r1,1.0,cup\nr1,1,cup\nr1,2.0,background\nr1,3.0,\nr1,004, plate \n",
        '"","recording","fixation_id","aoi"\n"1","r1",1,"cup"\n"2","r1",2,"background"\n"3","r1",3,NA\n"4","r1",4,"plate"\n',
    ],
)
def test_a_table_as_people_save_it_gives_the_same_labels(study, table):
    assert study.import_table(table).json() == {"stored_count": 3, "unchanged_count": 0, "created_aois": ["plate"]}
    assert study.column()[:5] == ["cup", "background", "", "plate", ""]
    assert study.column("source")[0] == "imported"


def test_a_bad_row_is_named_and_nothing_is_stored(study):
    for row, cause in [
        ("r2,1,cup", "no ready recording is called “r2”. The project has: r1."),
        ("r1,99,cup", "the recording “r1” has no fixation with the id “99”."),
        ("r1,2.000,cup", "the recording “r1” has no fixation with the id “2.000”."),
        ('r1,"2,000",cup', "the recording “r1” has no fixation with the id “2,000”."),
        ("r1,1,book", "this fixation is “book” here but “plate” in row 2."),
        ("r1,2," + "x" * 300, "an AOI's name is at most 200 characters"),
    ]:
        answer = study.import_table(f"{HEADER}r1,1,plate\n\n{row}\n")
        assert answer.status_code == 422
        assert answer.json()["message"].startswith(f"labels.csv, row 4: {cause}")
    assert "no column aoi" in study.import_table("recording,fixation_id\nr1,1\n").json()["message"]
    assert study.get("labels")["last_event"] == 0
    assert "plate" not in [aoi.name for aoi in study.project.aois()]


def test_names_that_look_the_same_are_one_aoi(study):
    study.project.add_aoi("07")
    spellings = ["Café\tbar", "CAFE\u0301  bar", "café\u00a0bar", "İş", "iş", "7"]
    answer = study.import_table(HEADER + "".join(f"r1,{n},{name}\n" for n, name in enumerate(spellings, 1)))

    assert answer.json()["created_aois"] == ["Café bar", "İş"]
    assert study.column()[:6] == ["Café bar"] * 3 + ["İş"] * 2 + ["07"]


def test_as_many_aois_as_a_project_takes_can_be_trained(study):
    for number in range(253):
        study.project.add_aoi(f"product {number}")
    assert "row 2: A project can have at most 256 AOIs" in study.import_table(HEADER + "r1,1,one more\n").text

    study.import_table(HEADER + "r1,1,cup\nr1,2,product 252\n")
    assert study.project.wait().example_count == 2


def test_typed_names_stay_text_in_an_export_and_import_again_unchanged(study, tmp_path):
    names = ['=HYPERLINK("x")', "+1, or; more", "'=quoted", "Tür 门"]
    for position, name in enumerate(names):
        study.send(study.label_write(study.project.add_aoi(name).id, position))
    study.project.export_fixations(tmp_path / "export.csv")

    assert study.column()[:4] == ['\'=HYPERLINK("x")', "'+1, or; more", "''=quoted", "Tür 门"]
    again = study.project.import_labels(tmp_path / "export.csv")
    assert (again.stored_count, again.unchanged_count, again.created_aois) == (0, 4, [])


@given(st.text("'=+-@\t1.a "))
def test_escaping_can_always_be_undone(text):
    assert unescape(escape(text)) == text
    assert not escape(text).startswith(("=", "+", "@", "\t"))


def test_an_export_joins_to_the_original_file_with_equal_times(project, tmp_path):
    """Scenario: times that will not join."""
    fixations = [
        ("f-10", 512.125, 700.0000001, 10.5, 20.25),
        ("007", -40, 33.333333333333336, -5, 250),
        ("7", 100, 380, 160, 120),
        ("late", 60_000, 60_200, 1, 1),
    ]
    project.import_recordings(write_plain_recording(tmp_path / "walk", range(40, 1040, 100), fixations))
    project.label({project.fixations("walk").ids[0]: "background"})

    rows = {(row["recording"], row["fixation_id"]): row for row in exported(project)}
    with (tmp_path / "walk/fixations.csv").open() as file:
        for original in csv.DictReader(file):
            row = rows.pop(("walk", original.pop("fixation_id")))
            assert {column: row[column] for column in original} == original
    assert not rows
    assert [(row["frame"], row["aoi"]) for row in exported(project)] == [
        ("0", "background"),
        ("2", ""),
        ("6", ""),
        ("", ""),
    ]
