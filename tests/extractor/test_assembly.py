import numpy as np
import pytest

from gazenote.errors import BadInput
from gazenote_extractor.assembly import assemble
from gazenote_extractor.files import File
from gazenote_extractor.readers.base import FrameTimes, VideoPart
from tests.videos import write_numbered_video


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    write_numbered_video(folder / "whole.mp4", range(0, 400, 40))
    write_numbered_video(folder / "small.mp4", range(0, 400, 40), size=(160, 120))
    (folder / "broken.mp4").write_text("no video")
    return {path.stem: File(path, path.name) for path in folder.iterdir()}


def part(video, first_ms):
    return VideoPart(video, FrameTimes(video, first_ms + 100.0 * np.arange(10)), fault="It is missing.")


@pytest.mark.parametrize(
    ("name", "cause"), [("none", "It is missing."), ("broken", "cannot be opened"), ("small", "160×120 px")]
)
def test_a_part_that_cannot_be_used_keeps_its_frames_numbers(videos, name, cause):
    assembly = assemble([part(videos["whole"], -500), part(videos.get(name), 3000), part(videos["whole"], 9000)])
    middles_ms = np.array([200.0, 3700, 9700])

    assert assembly.footage.frames_of(middles_ms - 50, middles_ms + 50).tolist() == [2, -1, 22]
    assert assembly.warnings[0].startswith("Left out 1 of the video's 3 parts.")
    assert cause in assembly.warnings[0]


def test_time_counts_from_the_first_part_even_if_that_is_missing(videos):
    assembly = assemble([part(None, 1000), part(videos["whole"], 5000)])

    assert (assembly.origin_ms, assembly.footage.time_ms[0], assembly.plays_as_is) == (1000, 4000, False)


def test_parts_that_overlap_in_time_are_refused(videos):
    with pytest.raises(BadInput, match="starts before the part before it ends"):
        assemble([part(videos["whole"], 0), part(videos["whole"], 500)])
