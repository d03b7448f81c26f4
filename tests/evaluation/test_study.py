import shutil

import numpy as np
import pytest

from gazenote.errors import BadInput
from gazenote.evaluation.split import draw_examples, split_study
from gazenote.evaluation.study import read_study
from tests.videos import write_plain_recording

TWO_RECORDINGS = "b,1,cup b,2,pen b,3,background b,7,cup c,1,cup c,2,book c,7,pen"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Recordings a, b and c, with the fixations 1 to 7. The last lies after the video's end."""
    folder = tmp_path_factory.mktemp("study")
    for x_px, name in enumerate("abc", 100):
        fixations = [(n + 1, 100 * n, 100 * n + 80, x_px, 150) for n in range(6)] + [(7, 9000, 9100, x_px, 150)]
        write_plain_recording(folder / name, range(0, 700, 100), fixations)
    return folder


@pytest.fixture
def read(folder, tmp_path):
    def read(rows, *merges, header="recording,fixation_id,aoi", folder=folder):
        table = tmp_path / "labels.csv"
        table.write_text("\n".join([header, *(rows.split() if isinstance(rows, str) else rows)]))
        return read_study(folder, table, merges, progress=lambda _: None)

    return read


def labels_of(study, mask):
    return [study.aois[label] for label in study.labels[mask]]


def test_a_table_is_read_as_leniently_as_by_an_import(read):
    rows = ["B;01;Cup;pen", "b;2;cup;", "b;3;;cup", "b;4;Cannot tell;", "b;5;NA;", "c;1;'=sum;", "c;2;Background;"]
    study = read(rows, header="Recording;Fixation ID;AOI;suggested_aoi")
    assert study.aois == ["background", "=sum", "Cup"]
    assert np.flatnonzero(study.is_labelled).tolist() == [7, 8, 14, 15]
    assert labels_of(study, study.is_labelled) == ["Cup", "Cup", "=sum", "background"]
    assert study.uncodable_count == 1


def test_the_first_recording_with_labels_trains_and_frameless_fixations_are_not_tested(read):
    study = read(TWO_RECORDINGS)
    split = split_study(study, [])
    assert labels_of(study, split.training) == ["cup", "pen", "background", "cup"]
    assert labels_of(study, split.tested) == ["cup", "book"]
    assert labels_of(study, split_study(study, ["C"]).tested) == ["cup", "pen", "background"]


def test_a_single_labelled_recording_is_split_by_time(read):
    study = read("b,1,cup b,2,pen b,5,book b,6,cup")
    split = split_study(study, [])
    assert split.is_by_time
    assert (labels_of(study, split.training), labels_of(study, split.tested)) == (["cup", "pen"], ["book", "cup"])


def test_a_draw_takes_examples_with_a_frame_from_the_training_labels(read):
    study = read(TWO_RECORDINGS + " b,4,pen b,5,pen")
    training = split_study(study, []).training
    draws = [draw_examples(study, training, 2, np.random.default_rng(seed)) for seed in range(8)]
    for drawn in draws:
        assert sorted(labels_of(study, drawn)) == ["background", "cup", "pen", "pen"]
        assert not (drawn & ~training).any()
    assert len({drawn.tobytes() for drawn in draws}) > 1


def test_aois_are_merged(read):
    study = read([*TWO_RECORDINGS.split(), 'c,3,"ink, red"'], 'desk things=PEN, "ink, red"', "Background=book")
    assert study.aois == ["background", "cup", "desk things"]
    assert labels_of(study, split_study(study, []).tested) == ["cup", "background", "desk things"]


@pytest.mark.parametrize(
    ("rows", "merges", "train", "message"),
    [
        ("b,1,cup d,1,cup", [], [], "row 3: no ready recording is called “d”"),
        ("b,1,cup b,1,pen", [], [], "row 3: this fixation is “pen” here but “cup” in row 2"),
        ("b,1,uncodable b,7,cup", [], [], "nothing to evaluate"),
        ("b,1,cup", [], [], "The earlier half of b has labels for fewer than two AOIs"),
        ("b,1,cup b,7,pen c,1,pen", [], [], "fewer than two AOIs"),
        (TWO_RECORDINGS, [], ["a"], "no recording of that name has labels. These do: b, c"),
        (TWO_RECORDINGS, [], ["b", "c"], "Leave one out"),
        (TWO_RECORDINGS, ["cup,pen"], [], "write it as NEW=A,B"),
        (TWO_RECORDINGS, ["x=cup,mug"], [], "no label has the AOI “mug”"),
        (TWO_RECORDINGS, ["x=cup,background"], [], "the background keeps its name"),
        (TWO_RECORDINGS, ["uncodable=cup"], [], "not an AOI that a model can learn"),
        (TWO_RECORDINGS, ["x=cup", "y=cup"], [], "merged into “x” already"),
        (TWO_RECORDINGS, ["pen=cup", "book=pen"], [], "“pen” is itself merged into “book”"),
    ],
)
def test_what_cannot_be_evaluated_is_refused_with_its_cause(read, rows, merges, train, message):
    with pytest.raises(BadInput, match=message):
        split_study(read(rows, *merges), train)


def test_a_copy_of_a_recording_is_refused_as_it_would_be_tested_on_what_it_taught(read, folder, tmp_path):
    for name in "bc":
        shutil.copytree(folder / "b", tmp_path / "copies" / name)
    with pytest.raises(BadInput, match="“b” and “c” are the same recording"):
        read(TWO_RECORDINGS, folder=tmp_path / "copies")
