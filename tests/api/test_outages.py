import shutil
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.api.helpers import notices, write_recording
from tests.stack import eventually, exported


def missing(stack):
    return stack.http.get("/services").json()["missing"]


@pytest.mark.parametrize("service", ["nats", "extractor", "worker", "model_server"])
def test_labelling_goes_on_without_a_service_and_the_rest_catches_up(stack, study, service):
    with stack.without(service), notices(stack, study.project) as stream:
        eventually(lambda: missing(stack) == [service])
        assert httpx.get(f"{stack.url}/readyz").status_code == 503
        assert study.send(study.label_write(study.cup, 0), study.label_write(study.book, 1)) == [None, None]
        assert study.column()[:2] == ["cup", "book"]
        assert study.http.get(f"{study.recording_path}/stills/2").status_code == 200
        next(notice for notice in stream if notice["topic"] in ("labels", "everything"))

    eventually(lambda: all(study.column("suggested_aoi")))


def test_a_job_is_done_although_nats_has_lost_it(stack, project, tmp_path):
    with ThreadPoolExecutor() as background:
        with stack.without("extractor"):
            importing = background.submit(project.import_recordings, write_recording(tmp_path / "r1"))
            eventually(lambda: stack.sql("SELECT FROM jobs WHERE project_id = $1", project.id))
            eventually(lambda: not stack.sql("SELECT FROM outbox"))
            stack.kill("nats")
            shutil.rmtree(stack.data / "nats/jetstream")
        (result,) = importing.result()

    assert (result.recording.state, result.recording.fixation_count) == ("ready", 8)


def test_a_job_is_done_once_although_the_extractor_dies_with_it(stack, project, tmp_path):
    def is_running():
        return stack.sql("SELECT FROM jobs WHERE project_id = $1 AND state = 'running'", project.id)

    folder = write_recording(tmp_path / "r1", count=400)
    with ThreadPoolExecutor() as background:
        importing = background.submit(project.import_recordings, folder)
        eventually(is_running, pause_s=0)
        stack.kill("extractor")
        (result,) = importing.result()

    assert result.error is None
    assert [row["frame"] for row in exported(project)] == [str(n) for n in range(1, 401)]
    stack.http.delete(f"{project.path}/recordings/{result.recording.id}").raise_for_status()  # spares the encoder
    stack.wait_until_ready()


def test_a_job_whose_extractor_always_dies_ends_as_failed(stack, project, small_recording):
    with ThreadPoolExecutor() as background, stack.without("extractor"):
        background.submit(project.import_recordings, small_recording)
        last_attempt = (
            "UPDATE jobs SET state = 'running', attempt = 5, due_at = now() WHERE project_id = $1 RETURNING id"
        )
        eventually(lambda: stack.sql(last_attempt, project.id))
        (failed,) = eventually(project.recordings)

    assert (failed.state, failed.error) == (
        "failed",
        "Gave up after 5 tries. The frame extractor stopped while working on it.",
    )


def test_an_import_outlasts_a_crash_of_the_api_during_its_upload(stack, project, small_recording):
    api = stack.process("api")

    def kill_once(_):
        if api.is_running():
            stack.kill("api")

    (result,) = project.import_recordings(small_recording, report=kill_once)

    assert not api.is_running()
    assert (result.error, result.recording.fixation_count) == (None, 8)


def test_acknowledged_labels_outlive_a_crash_of_postgresql(stack, study):
    study.send(study.label_write(study.cup, 0))
    retried = study.label_write(study.book, 1)

    with stack.without("postgres"):
        eventually(lambda: stack.http.get("/me").status_code == 503)
        assert stack.http.post(f"{study.project.path}/writes", json={"writes": [retried]}).status_code == 503

    study.send(retried)
    assert study.column()[:2] == ["cup", "book"]
    assert study.project.wait().example_count == 2
