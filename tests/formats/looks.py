"""The looks that the generated recordings hold, and the checks that all formats share."""

from fractions import Fraction

import numpy as np

from gazenote.vendor_files import is_wanted
from gazenote_extractor.discovery import find_recordings
from gazenote_extractor.inspection import inspect_recording
from gazenote_extractor.recording import read_recording
from tests.videos import draw_numbered_frame, write_numbered_video

SIZE = (160, 120)
FRAME_TIMES_MS = range(0, 1400, 40)
SAMPLE_TIMES_MS = range(0, 1400, 20)

# The first and the last sample's time, and the position. Gaze is lost between them.
LOOKS = [(100, 300, 40, 30), (500, 780, 120, 90), (1000, 1240, 80, 60)]
FRAMES = [5, 16, 28]
POSITIONS = [(x, y) for _, _, x, y in LOOKS]


def look_at(time_ms):
    """Its number from 1, and its position."""
    return next(((n, x, y) for n, (start, end, x, y) in enumerate(LOOKS, 1) if start <= time_ms <= end), None)


def write_video(path, first_ms=0, first_number=0):
    options = {"codec": "mpeg4", "time_base": Fraction(1, 25)} if path.suffix == ".avi" else {}
    options["draw"] = lambda number, *size: draw_numbered_frame(first_number + number, *size)
    return write_numbered_video(path, np.add(FRAME_TIMES_MS, first_ms), size=SIZE, **options)


def read(folder):
    [found] = find_recordings(folder)
    return read_recording(found.reader)


def inspect(folder):
    [found] = find_recordings(folder)
    return inspect_recording(found)


def inspect_all(folder):
    return {found.name: inspect_recording(found) for found in find_recordings(folder)}


def problem(folder):
    return " ".join(inspect(folder).problems)


def positions(fixations):
    return list(zip(fixations.x_px, fixations.y_px, strict=True))


def check_stills(upload, folder, frames=FRAMES):
    """Uploads only what the reader asks for, and looks at the number on each still."""
    [found] = find_recordings(folder)
    assert all(map(is_wanted, found.files))
    uploaded = upload({path.relative_to(folder.parent).as_posix(): path for path in found.files})
    recording = uploaded.only_recording()

    assert uploaded.numbers_on_stills(recording) == frames
    assert positions(uploaded.fixations(recording)) == POSITIONS * (len(frames) // len(POSITIONS))
    assert recording.fingerprint == read_recording(found.reader).fingerprint()
    return recording
