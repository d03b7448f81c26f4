"""The service as a process on a real NATS, with the test in the worker's place."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import pytest

from gazenote.bus import RESULTS, Bus, job_subject, lease_subject, ping_subject
from gazenote.extraction import ExtractTask, JobResult, Lease, LeaseRequest, PlaybackTask
from gazenote.local.programs import nats_server
from tests.extractor.uploads import Upload, files_under, played_frames
from tests.videos import read_frame_number, write_plain_recording

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Its NATS URL and its blob folder."""
    folder = tmp_path_factory.mktemp("service")
    options = ["-js", "-a", "127.0.0.1", "-p", "-1", "-sd", folder, "--ports_file_dir", folder]
    with subprocess.Popen([nats_server(), *options]) as nats:
        try:
            while not (ports := [file for file in folder.glob("*.ports") if file.stat().st_size]):
                assert nats.poll() is None
                time.sleep(0.05)
            [url] = json.loads(ports[0].read_text())["nats"]
            settings = {"GAZENOTE_NATS_URL": url, "GAZENOTE_BLOB_URL": str(folder / "blobs")}
            with subprocess.Popen([sys.executable, "-m", "gazenote_extractor"], env=os.environ | settings) as extractor:
                try:
                    yield url, folder / "blobs"
                    extractor.terminate()
                    assert extractor.wait(60) == 0
                finally:
                    extractor.kill()
        finally:
            nats.terminate()


@pytest.fixture
def uploaded(service, tmp_path):
    write_plain_recording(tmp_path / "walk", range(0, 400, 40), [(1, 70, 90, 5, 5), (2, 270, 290, 5, 5)])
    return Upload(service[1], files_under(tmp_path / "walk"))


@asynccontextmanager
async def connected(service, grant=None):
    """`grant` answers a lease request with an attempt or None."""

    async def answer(data):
        return Lease(attempt=grant(LeaseRequest.model_validate_json(data))).model_dump_json().encode()

    bus = Bus(service[0])
    if grant:
        bus.answer(lease_subject("*"), answer)
    running = asyncio.create_task(bus.run())
    try:
        while not bus.connected:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        yield bus
    finally:
        running.cancel()
        await asyncio.wait([running])


async def queue(bus, job):
    await bus.enqueue(job_subject(job.project_id, job.task.kind, job.id), job.model_dump_json().encode())


async def next_result(bus):
    results = bus.consume(RESULTS)
    message = await asyncio.wait_for(anext(results), 120)
    await message.ack_sync()
    await results.aclose()
    return JobResult.model_validate_json(message.data)


async def run(bus, job):
    await queue(bus, job)
    return await next_result(bus)


async def test_a_recording_is_scanned_extracted_and_made_playable(service, uploaded):
    async with connected(service, lambda request: 3) as bus:
        job = uploaded.scan_job()
        assert await run(bus, job) == JobResult(job_id=job.id, attempt=3)
        [task] = uploaded.stored_scan().tasks
        assert (await run(bus, uploaded.job(task))).error is None
        [recording] = uploaded.stored_reading(task).recordings
        for job in (
            uploaded.video_job(ExtractTask, recording, revision=1),
            uploaded.video_job(PlaybackTask, recording),
        ):
            assert await run(bus, job) == JobResult(job_id=job.id, attempt=3)
        assert await bus.request(ping_subject("extractor"), b"there?") == b"there?"

    assert list(map(read_frame_number, uploaded.images(recording, "stills"))) == [2, 7]
    assert len(played_frames(uploaded.read(uploaded.keys_of(recording).playback))) == 10


async def test_only_a_failure_that_is_not_the_inputs_may_be_retried(service, uploaded):
    uploaded.store.delete(uploaded.keys.listing)
    async with connected(service, lambda request: 1) as bus:
        empty, lost = await run(bus, Upload(service[1], {}).scan_job()), await run(bus, uploaded.scan_job())

    assert (empty.may_retry, lost.may_retry) == (False, True)
    assert empty.error.startswith("No recording was found")
    assert str(service[1]) not in lost.error


async def test_a_job_waits_for_the_worker_and_one_without_a_lease_is_dropped(service, uploaded):
    finished, due = uploaded.scan_job(), uploaded.scan_job()
    async with connected(service) as bus:
        await bus.enqueue(job_subject(due.project_id, "scan", "junk"), b"no job")
        await queue(bus, finished)
        await queue(bus, due)
        await asyncio.sleep(1.5)

    async with connected(service, lambda request: 1 if request.job_id == due.id else None) as bus:
        assert await next_result(bus) == JobResult(job_id=due.id, attempt=1)


async def test_a_withdrawn_job_is_stopped_and_makes_way_for_the_next(service, uploaded):
    recording = uploaded.only_recording()
    stuck, following = (uploaded.video_job(PlaybackTask, recording) for _ in range(2))
    stuck.task.videos[0].key = "a video that never arrives"
    os.mkfifo(service[1] / stuck.task.videos[0].key)
    renewals = []

    def grant(request):
        if request.job_id == stuck.id and request.attempt:
            renewals.append(request.attempt)
            return 5 if len(renewals) < 2 else None
        return 5

    async with connected(service, grant) as bus:
        await queue(bus, stuck)
        assert await run(bus, following) == JobResult(job_id=following.id, attempt=5)
    assert renewals == [5, 5]
