import shutil
import signal
import subprocess
import sys
import zipfile
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazenote_extractor import archives, zips
from gazenote_extractor.archives import recordings_under
from tests.api.helpers import write_recording
from tests.bad_zips import write_bad_zips
from tests.sending import files_of, write_zip


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return write_recording(tmp_path_factory.mktemp("plain") / "r", count=2)


@pytest.fixture(scope="module", autouse=True)
def scratch(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAZENOTE_UNPACK_DIR", str(folder := tmp_path_factory.mktemp("scratch")))
        yield folder


def outcome_of(*paths):
    with recordings_under(paths) as search:
        return [found.name for found in search.found], dict(search.failures)


def test_only_wanted_files_are_unpacked_and_none_stays(recording, scratch, tmp_path):
    extras = {"eye0.mp4": b"eyes", "consent.pdf": b"name", "__MACOSX/._video.mp4": b"", "android.log.zip": b"log"}
    with recordings_under([write_zip(tmp_path / "P01.zip", files_of(recording) | extras)]) as search:
        (found,) = search.found
        assert (found.name, search.path_of(found), search.failures) == ("P01", tmp_path / "P01.zip", [])
        assert files_of(found.root) == files_of(recording)
        assert {file.shown for file in found.reader.files} == {"P01/video.mp4", "P01/fixations.csv"}
    assert not any(scratch.iterdir())


def test_a_folder_gives_its_own_recordings_and_those_in_its_zips(recording, tmp_path):
    study, loose = tmp_path / "study", write_zip(tmp_path / "loose.zip", files_of(recording)).read_bytes()
    shutil.copytree(recording, study / "open")
    write_zip(study / "a.zip", files_of(recording, "walk/"))
    write_zip(study / "day 2" / "b.ZIP", files_of(recording, "walk\\"))
    deep = write_zip(tmp_path / "deep.zip", {"deeper.zip": loose}).read_bytes()
    write_zip(study / "all.zip", {"P7.zip": loose, "broken.zip": b"text", "deep.zip": deep})

    names, failures = outcome_of(study, study / "a.zip")

    assert names == ["P7", "a/walk", "b/walk", "open"]
    assert list(failures) == ["study/all.zip/broken.zip", "study/all.zip/deep.zip/deeper.zip"]


def test_a_zip_beside_its_unpacked_folder_is_kept_apart_from_it(recording, tmp_path):
    shutil.copytree(recording, tmp_path / "P1")
    write_zip(tmp_path / "P1.zip", files_of(recording))
    assert outcome_of(tmp_path) == (["P1", "P1.zip"], {})


def test_a_name_in_utf8_is_read_where_the_zip_does_not_say_so(recording, tmp_path):
    archive = write_zip(tmp_path / "mac.zip", files_of(recording, "K??che/"))
    archive.write_bytes(archive.read_bytes().replace(b"K??che", "Küche".encode()))
    assert outcome_of(archive) == (["Küche"], {})


def test_each_bad_zip_is_named_with_its_cause_and_stops_no_other(recording, scratch, tmp_path):
    causes = write_bad_zips(tmp_path / "in")
    causes[write_zip(tmp_path / "in" / "clash.zip", {"a.csv": b"", "a.csv/b.csv": b""})] = "the same name"
    write_zip(tmp_path / "in" / "good.zip", files_of(recording))

    with recordings_under([tmp_path / "in"]) as search:
        assert [found.name for found in search.found] == ["good"]
        assert sorted(path.name for path in scratch.rglob("*.csv")) == ["fixations.csv"]
    failures = dict(search.failures)
    for path, cause in causes.items():
        assert failures[f"in/{path.name}"].startswith(f"in/{path.name} ")
        assert cause in failures[f"in/{path.name}"]


def test_a_zip_without_a_recording_is_named_and_not_where_it_was_unpacked(scratch, tmp_path):
    archive = write_zip(tmp_path / "holiday.zip", {"photo.png": b""})
    (error,) = outcome_of(archive)[1].values()
    assert f"No recording was found in {archive}." in error
    assert str(scratch) not in error


def test_limits_on_entries_and_disk_refuse_before_unpacking(recording, tmp_path, monkeypatch):
    inner = write_zip(tmp_path / "inner.zip", files_of(recording))
    outer = write_zip(tmp_path / "outer.zip", {"1.zip": inner.read_bytes(), "2.zip": inner.read_bytes()})
    monkeypatch.setattr(archives, "Allowance", partial(zips.Allowance, entries=5))
    names, failures = outcome_of(outer)
    assert names == ["1"]
    assert "more than the limit" in failures["outer.zip/2.zip"]

    monkeypatch.setattr(zips, "_SPARE_DISK_BYTES", 2**60)
    assert "GAZENOTE_UNPACK_DIR" in outcome_of(inner)[1]["inner.zip"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_stays_of_a_process_that_was_ended(scratch, tmp_path, ending):
    script = f"""
import os
from gazenote_extractor.scratch import scratch_folder
with scratch_folder():
    os.kill(os.getpid(), {ending:d})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode
    assert any(scratch.iterdir()) == (ending == signal.SIGKILL)
    outcome_of(write_zip(tmp_path / "next.zip", {}))
    assert not any(scratch.iterdir())


@settings(max_examples=150)
@given(changes=st.dictionaries(st.integers(0, 10**4), st.integers(0, 255), max_size=4), is_stored=st.booleans())
def test_a_damaged_zip_gives_its_true_content_or_a_message(tmp_path_factory, changes, is_stored):
    table = b"fixation_id,start_ms,end_ms,x_px,y_px\n1,0,90,5,5\n"
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    content = bytearray(
        write_zip(path, {"r/fixations.csv": table}, 0 if is_stored else zipfile.ZIP_DEFLATED).read_bytes()
    )
    for place, value in changes.items():
        content[place % len(content)] = value
    path.write_bytes(content)

    with recordings_under([path]) as search:
        assert [file.read_bytes() for found in search.found for file in found.files] == (
            [] if search.failures else [table]
        )
    assert all("damaged.zip" in failure.error for failure in search.failures)
