import os
import signal
import subprocess
import sys
import zlib
from contextlib import contextmanager
from functools import partial
from uuid import UUID

import pytest

from gazenote.client import Client
from gazenote.extraction import ReadTask
from gazenote.keys import UploadKeys
from tests.api.test_recordings import upload
from tests.formats.looks import write_video
from tests.formats.tobii import pro_lab_rows, write_table
from tests.sending import MB, Relay, files_of, kept_blobs_of, stored_video, write_large_recording, write_zip
from tests.stack import eventually


@pytest.fixture
def relay(stack):
    with Relay(stack) as running:
        yield running


@pytest.fixture
def large(tmp_path):
    return write_large_recording(tmp_path / "large")


@pytest.fixture
def import_through(stack, relay, project):
    def run(*paths, **options):
        with Client(relay.url, stack.token) as client:
            return client.project(project.name).import_recordings(*paths, **options)

    return run


@contextmanager
def stuck_import(stack, relay, project, path):
    """A `gazenote import` of which 3 MB have arrived."""
    relay.break_after(4 * MB, lasting=True)
    environment = os.environ | {"GAZENOTE_URL": relay.url, "GAZENOTE_TOKEN": stack.token}
    command = [sys.executable, "-m", "gazenote", "import", project.name, path]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # tests that run in the background ignore it
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as process:
        try:
            assert relay.has_broken.wait(60)
            yield process
        finally:
            process.kill()
    relay.mend()


def create(stack, project, files, **options):
    listed = [{"path": path, "size": len(content)} for path, content in files.items()]
    return stack.http.post(f"{project.path}/uploads", json={"files": listed, **options})


def send_piece(stack, path, content, start, end, index=0):
    query = {"offset": start, "crc32": zlib.crc32(content[:end])}
    return stack.http.patch(f"{path}/files/{index}", params=query, content=content[start:end])


def test_pieces_may_come_twice_or_overlap_but_leave_no_gap(stack, project):
    content = b"0123456789"
    path = f"{project.path}/uploads/{create(stack, project, {'a.csv': content}).json()['id']}"

    answers = [send_piece(stack, path, content, *span).status_code for span in [(0, 4), (0, 2), (5, 6), (2, 7)]]
    assert answers == [204, 204, 409, 204]
    assert send_piece(stack, path, content + b"!", 7, 11).status_code == 422
    assert stack.http.get(path).json()["received"] == {"0": 7}
    assert stack.http.post(f"{path}/finish").status_code == 409
    send_piece(stack, path, content, 7, 10).raise_for_status()
    (key,) = kept_blobs_of(stack, project)
    assert (stack.data / "blobs" / key).read_bytes() == content


def test_a_dropped_connection_costs_one_piece(stack, relay, project, large, import_through):
    lines = []
    relay.break_after(4 * MB)
    (result,) = import_through(large, report=lines.append)

    assert relay.has_broken.is_set()
    assert relay.sent_bytes < 8 * MB
    assert stored_video(stack, project, result.name) == (large / "video.mp4").read_bytes()
    assert any(line.startswith("Uploading large (1 of 1): 3.1 MB of 6.3 MB, ") for line in lines)


def test_a_new_run_goes_on_in_the_middle_of_a_zipped_video(stack, relay, project, large, tmp_path, monkeypatch):
    monkeypatch.setenv("GAZENOTE_UNPACK_DIR", str(tmp_path / "scratch"))
    archive = write_zip(tmp_path / "P01.zip", files_of(large) | {"eye0.mp4": os.urandom(MB)})
    with stuck_import(stack, relay, project, archive), stack.without("api"):
        pass

    run = stack.cli("import", project.name, archive, environment={"GAZENOTE_URL": relay.url})

    assert run.stdout == "P01: ready, 2 fixations\n"
    assert relay.sent_bytes < 3.5 * MB
    assert stored_video(stack, project, "P01") == (large / "video.mp4").read_bytes()
    assert not any((tmp_path / "scratch").iterdir())


def test_a_changed_file_is_sent_anew_though_its_size_and_date_are_the_same(stack, project, large):
    files = dict(sorted(files_of(large, "large/").items()))
    path = f"{project.path}/uploads/{create(stack, project, files).json()['id']}"
    send_piece(stack, path, files["large/video.mp4"], 0, MB, index=1).raise_for_status()
    before = (large / "video.mp4").stat()
    changed = files["large/video.mp4"][: MB // 2] + bytes(100) + files["large/video.mp4"][MB // 2 + 100 :]
    (large / "video.mp4").write_bytes(changed)
    os.utime(large / "video.mp4", ns=(before.st_atime_ns, before.st_mtime_ns))

    project.import_recordings(large)

    assert stored_video(stack, project, "large") == changed
    assert stack.http.get(path).status_code == 404


def test_importing_again_sends_files_only_if_they_changed_or_their_recording_is_gone(
    stack, relay, project, large, import_through
):
    def import_again():
        relay.mend()
        (result,) = import_through(large)
        return result.recording.state, result.duplicate, relay.sent_bytes > MB

    assert import_again() == ("ready", False, True)
    assert import_again() == ("ready", True, False)
    stack.http.delete(f"{project.path}/recordings/{project.recording('large').id}").raise_for_status()
    assert import_again() == ("ready", False, True)
    (large / "fixations.csv").write_text((large / "fixations.csv").read_text().replace("180", "181"))
    assert import_again() == ("ready", False, True)


def test_ctrl_c_cancels_and_leaves_nothing(stack, relay, project, large):
    with stuck_import(stack, relay, project, large) as process:
        assert kept_blobs_of(stack, project)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert process.stderr.read().splitlines()[-1].startswith("Cancelled.")
    assert stack.http.get(f"{project.path}/uploads").json() == []
    assert kept_blobs_of(stack, project) == []


def test_cancelling_while_it_is_read_keeps_only_the_recordings_that_were_read(stack, project, small_recording):
    """The read job of a second recording is played here, so that it is certain to be under way."""
    files = files_of(small_recording, "first/")
    upload_id = create(stack, project, files | {"second/video.mp4": b""}).json()["id"]
    path, keys = f"{project.path}/uploads/{upload_id}", UploadKeys(project.id, UUID(upload_id))
    task = ReadTask(id=keys.upload_id, upload_id=keys.upload_id, files=[], names={"slow": "slow"})
    stack.sql(
        "INSERT INTO jobs (project_id, kind, subject_id, task, state, due_at)"
        " VALUES ($1, 'read', $2, $3, 'running', 'infinity')",
        *(project.id, task.id, task.model_dump_json()),
    )
    half_written = stack.data / "blobs" / keys.recording("slow").gaze
    half_written.parent.mkdir(parents=True)
    half_written.touch()
    for index, content in enumerate([*files.values(), b""]):
        stack.http.put(f"{path}/files/{index}", content=content).raise_for_status()
    stack.http.post(f"{path}/finish").raise_for_status()
    eventually(lambda: len(stack.http.get(path).json()["outcomes"]) == 2)

    stack.http.delete(path).raise_for_status()

    assert stored_video(stack, project, "first") == files["first/video.mp4"]
    others = [key for key in kept_blobs_of(stack, project) if str(project.recording("first").id) not in key]
    assert others == [keys.file(list(files).index("first/video.mp4"))]
    assert not stack.sql("SELECT FROM jobs WHERE subject_id = $1", task.id)


def test_recordings_of_one_table_go_in_one_upload_under_a_browsers_names(stack, project, tmp_path):
    study = tmp_path / "study"
    for shift, (day, names) in enumerate({"mon": ["Rec1", "Rec2", "Lost"], "tue": ["Rec1", "Rec3"]}.items()):
        rows = [row for n, name in enumerate(names) for row in pro_lab_rows(name, x_shift=10 * shift + n)]
        write_table(study / day / "data.tsv", rows)
        for name in names[:2]:
            write_video(study / day / f"{name}.mp4")

    results = project.import_recordings(study)

    assert sorted(r.name for r in results if not r.error) == ["Rec2", "Rec3", "mon/Rec1", "tue/Rec1"]
    assert [r.name for r in results if r.error] == ["Lost"]
    assert len(stack.sql("SELECT FROM uploads WHERE project_id = $1", project.id)) == 2
    other = stack.client.project(f"{project.name} by browser", create=True)
    upload(stack, other, {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in study.glob("*/*")})
    assert [(r.name, r.error) for r in other.recordings()] == [(r.name, r.error) for r in project.recordings()]


def test_a_zip_sent_to_the_api_is_told_what_to_do(stack, project):
    refused = create(stack, project, {"study.zip": b"PK"})
    assert refused.status_code == 422
    assert "study.zip is not taken" in refused.text
    assert "gazenote import" in create(stack, project, {"a/video.mp4": b"", "b.zip": b"PK"}).json()["warning"]


def test_only_wanted_files_count_against_the_limits(stack, project):
    def listing(name):
        files = [{"path": "a/video.mp4", "size": 1}, {"path": name, "size": 2**40}]
        return stack.http.post(f"{project.path}/uploads", json={"files": files}).json()

    assert listing("a/eye0.mp4")["wanted"] == [0]
    assert listing("a/world.mp4")["message"] == "a/world.mp4 is larger than the limit of 200 GB for one file."
