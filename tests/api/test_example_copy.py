"""Starting from another project's examples."""

import shutil
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from gazenote.client import ApiError
from gazenote_api.example_copy import spread
from tests.api.helpers import accuracy, read_labels
from tests.stack import eventually, exported


@pytest.fixture
def other(stack):
    return stack.client.project(uuid4().hex, create=True)


def example_count(project):
    return sum(len(aoi.example_ids) for aoi in project.aois())


def test_a_project_learns_from_anothers_examples_and_does_not_need_it_afterwards(stack, project, other, demo, tmp_path):
    other.import_recordings(*demo.recordings)
    other.add_aoi("mug", colour="#123456", key="m", definition="With its handle")
    other.add_aoi("laptop", key="l")
    other.import_labels(demo.starting_labels)
    other.label({other.fixations("P01").ids[50]: "uncodable"})
    Image.new("RGB", (50, 50), "red").save(tmp_path / "red.png")
    other.add_example("mug", tmp_path / "red.png")
    other.remove_aoi(other.add_aoi("gone").name)
    project.add_aoi("PLANT", key="l")

    printed = stack.cli("examples", "copy", project.name, "--from", other.name).stdout
    assert printed.startswith("Example images added: 41.\nNew AOIs: mug, laptop, ")
    assert project.copy_examples(other).model_dump() == {"created_aois": [], "added_count": 0}
    assert {aoi.name.lower() for aoi in project.aois()} == {aoi.name.lower() for aoi in other.aois()}
    mug = project.aoi("mug")
    assert (mug.colour, mug.key, mug.definition) == ("#123456", "m", "With its handle")
    assert project.aoi("laptop").key not in ("l", None)

    source = other.recording("P01")
    fixations, position = other.fixations("P01"), [row["aoi"] for row in exported(other)].index("mug")
    blobs = stack.data / "blobs"
    copy = blobs / str(project.id) / "examples" / str(mug.example_ids[1])
    for name, route in [("image.jpg", "crops"), ("still.jpg", "stills")]:
        assert (copy / name).read_bytes() == stack.http.get(
            f"{other.path}/recordings/{source.id}/{route}/{position}"
        ).content
    (gaze,) = stack.sql("SELECT gaze_x, gaze_y FROM example_images WHERE id = $1", mug.example_ids[1])
    assert tuple(gaze) == (fixations.x_px[position] / source.width_px, fixations.y_px[position] / source.height_px)

    truth = read_labels(demo.truth)
    from_the_labels = accuracy(exported(other, wait=True)[70:], truth)
    shutil.rmtree(blobs / str(other.id))
    assert not stack.sql("SELECT FROM discarded_blobs WHERE starts_with(key, $1)", f"{project.id}/examples")
    project.wait()
    project.delete_example(mug.example_ids[0])
    project.wait()
    assert project.report().example_count == 40, "there is a fit to wait for, even without recordings"
    project.rename_aoi("PLANT", "plant")
    project.import_recordings(demo.recordings[1])
    assert accuracy(exported(project, wait=True), truth) > max(0.6, from_the_labels - 0.05), "as good as the labels"
    assert project.similar("P02", 0)[0].example_id in {id_ for aoi in project.aois() for id_ in aoi.example_ids}


def test_a_copy_that_breaks_off_leaves_nothing_behind(stack, study, other, tmp_path):
    study.send(study.label_write(study.cup, 0, 1))
    Image.new("RGB", (50, 50), "red").save(tmp_path / "red.png")
    example = study.project.add_example("book", tmp_path / "red.png")
    study.project.wait()
    image = stack.data / "blobs" / str(study.project.id) / "examples" / str(example.id) / "image.jpg"
    image.rename(tmp_path / "kept.jpg")

    with pytest.raises(ApiError, match="lost a picture of “book”"):
        other.copy_examples(study.project)
    assert [aoi.kind for aoi in other.aois()] == ["background", "uncodable"]
    written = list((stack.data / "blobs" / str(other.id)).rglob("*.jpg"))
    assert len(written) == 4

    (tmp_path / "kept.jpg").rename(image)
    assert other.copy_examples(study.project).added_count == example_count(other) == 3
    stack.sql("UPDATE discarded_blobs SET due_at = now() WHERE starts_with(key, $1)", str(other.id))
    eventually(lambda: not any(file.exists() for file in written))
    assert len(list((stack.data / "blobs" / str(other.id)).rglob("*.jpg"))) == 5


def test_a_project_does_not_copy_from_itself(project):
    with pytest.raises(ApiError, match="Name another one"):
        project.copy_examples(project)


@given(st.lists(st.integers(1, 300), max_size=150), st.integers(0, 120))
def test_a_sample_is_fair_to_recordings_and_spread_over_time(sizes, count):
    chosen = spread(sizes, count)

    assert sum(map(len, chosen)) == min(count, sum(sizes))
    for size, indices in zip(sizes, chosen, strict=True):
        assert indices == sorted(set(indices) & set(range(size)))
        assert len(indices) == size or len(indices) >= max(map(len, chosen)) - 1
        gaps = [after - before for before, after in zip([0, *indices], [*indices, size], strict=True)]
        assert not indices or max(gaps) <= size / len(indices) + 1
