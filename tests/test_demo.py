import csv

import cv2
import numpy as np
import pytest

from gazenote.demo import write_demo
from gazenote.demo.desk import LABELS, arrange_desk
from gazenote.demo.viewer import FRAME_SIZE_PX, follow_with_head, gaze_in_picture, plan_looks
from tests.extractor.uploads import Upload, files_under


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_the_starting_labels_are_true_and_cover_every_aoi(demo):
    starting, truth = rows_of(demo.starting_labels), rows_of(demo.truth)

    assert starting == truth[:40]
    assert {row["aoi"] for row in starting} == {"background", *(aoi.name for aoi in demo.aois)}
    assert [(row["recording"], row["fixation_id"]) for row in truth] == [
        (folder.name, row["fixation_id"]) for folder in demo.recordings for row in rows_of(folder / "fixations.csv")
    ]


def test_it_imports_cleanly_and_looks_at_the_plant_land_on_green(demo, tmp_path):
    uploaded = Upload(tmp_path, files_under(demo.truth.parent))
    scan = uploaded.scan()
    assert scan.unreadable == []
    assert [(r.name, r.plays_as_is, r.warnings) for r in scan.recordings] == [("P01", True, []), ("P02", True, [])]

    uploaded.extract(scan.recordings[1])
    crops = [cv2.imdecode(np.frombuffer(jpeg, np.uint8), 1) for jpeg in uploaded.images(scan.recordings[1], "crops")]
    blue, green, red = np.array([crop[168, 168] for crop in crops], int).T
    is_green = green > np.maximum(blue, red) + 15
    is_plant = np.array([row["aoi"] == "plant" for row in rows_of(demo.truth) if row["recording"] == "P02"])
    assert is_green[is_plant].mean() > 0.6
    assert is_green[~is_plant].mean() < 0.1


def test_a_seed_gives_the_same_study_again(tmp_path):
    def fixations(name, seed):
        demo = write_demo(tmp_path / name, seed=seed, recording_count=1, fixations_per_recording=3)
        return rows_of(demo.recordings[0] / "fixations.csv")

    assert fixations("a", 1) == fixations("b", 1) != fixations("c", 2)


@pytest.mark.parametrize("seed", range(4))
def test_the_gaze_stays_in_the_picture_and_meets_everything_early(seed):
    random = np.random.default_rng(seed)
    looks = plan_looks(arrange_desk(random), 300, random)
    projections = follow_with_head(looks, random)
    gaze_px = np.array([gaze_in_picture(look, projections) for look in looks])

    assert ((gaze_px > 0) & (gaze_px < FRAME_SIZE_PX)).all()
    assert {look.label for look in looks[:37]} == set(LABELS)
