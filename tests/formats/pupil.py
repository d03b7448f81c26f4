"""What the tests of Pupil Labs' formats share."""

import csv
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest

from gazenote.vendor_files import is_wanted
from gazenote_extractor.discovery import find_recordings
from gazenote_extractor.inspection import inspect_recording
from gazenote_extractor.recording import read_recording


def copy_of(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / folder.name)


def inspect(folder):
    [found] = find_recordings(folder)
    return inspect_recording(found)


def read(folder):
    """The folder's only recording, which must be the same from only the files that a client would upload."""
    [found] = find_recordings(folder)
    whole = read_recording(found.reader)
    assert all(map(is_wanted, found.files))
    with tempfile.TemporaryDirectory() as scratch:
        for file in found.files:
            link = Path(scratch, found.root.name, file.relative_to(found.root))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)
        [chosen] = find_recordings(Path(scratch, found.root.name))
        again = read_recording(chosen.reader)
        assert (again.fingerprint(), again.source, again.events) == (whole.fingerprint(), whole.source, whole.events)
        assert (again.participant, chosen.reader.format_name) == (whole.participant, found.reader.format_name)
        np.testing.assert_equal(vars(again.gaze), vars(whole.gaze))
    return whole


def numbers_on_stills(upload, folder):
    uploaded = upload(folder)
    return uploaded.numbers_on_stills(uploaded.only_recording())


def place_of(fixation):
    return pytest.approx((fixation.frame, fixation.x_px, fixation.y_px), abs=0.051)


def drop_column(path, column):
    rows = list(csv.reader(path.read_text("utf-8").splitlines()))
    place = rows[0].index(column)
    path.write_text("".join(",".join(row[:place] + row[place + 1 :]) + "\n" for row in rows), "utf-8")
