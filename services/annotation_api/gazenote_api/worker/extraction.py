"""The database's side of the frame extractor's jobs: leases, results and second tries."""

import logging

from gazenote import blobs, bus
from gazenote.extraction import ExtractTask, Job, JobResult, Lease, LeaseRequest, PlaybackTask, ScanTask
from gazenote.keys import RecordingKeys, UploadKeys
from gazenote.schemas import Notice
from gazenote_api.backend import Backend
from gazenote_api.store import database, features, jobs, recordings
from gazenote_api.worker import imports

log = logging.getLogger(__name__)

_CHANGED = Notice(topic="recordings")


async def grant_lease(backend: Backend, data: bytes) -> bytes:
    request = LeaseRequest.model_validate_json(data)
    if request.attempt is None:
        attempt = await jobs.start(backend.pool, request.job_id)
    elif await jobs.renew(backend.pool, jobs.Held(request.job_id, request.attempt)):
        attempt = request.attempt
        await _note_progress(backend, request)
    else:
        attempt = None
    return Lease(attempt=attempt).model_dump_json().encode()


async def _note_progress(backend: Backend, request: LeaseRequest) -> None:
    match await jobs.get(backend.pool, request.job_id):
        case Job(project_id=project_id, task=ExtractTask(recording_id=recording_id)):
            if await recordings.note_extracted(backend.pool, recording_id, request.extracted_count):
                await backend.announce(project_id, _CHANGED)


async def store_results(backend: Backend) -> None:
    async for message in backend.bus.consume(bus.RESULTS):
        await _store_result(backend, JobResult.model_validate_json(message.data))
        await backend.bus.acknowledge(message)


async def _store_result(backend: Backend, result: JobResult) -> None:
    job = await jobs.get(backend.pool, result.job_id)
    if job is None:
        return
    held = jobs.Held(job.id, result.attempt)
    if result.error and result.may_retry:
        await jobs.note_error(backend.pool, held, result.error)
        return
    try:
        await _finish(backend, job, result.error)
    except database.UNAVAILABLE:
        raise
    except Exception as error:  # counts as an attempt, so that the job ends if this never works
        log.exception("Could not store the result of job %s", job.id)
        await jobs.note_error(backend.pool, held, f"What was read could not be stored: {error}")


async def reconcile(backend: Backend) -> None:
    if not backend.bus.connected:
        return
    async with backend.transaction() as db:
        await jobs.offer_due(db)
    for job, last_error in await jobs.out_of_attempts(backend.pool):
        cause = last_error or "The frame extractor stopped while working on it."
        await _finish(backend, job, f"Gave up after {jobs.MAX_ATTEMPTS} tries. {cause}")


async def _finish(backend: Backend, job: Job, error: str | None) -> None:
    project_id = job.project_id
    if not error and not isinstance(job.task, ScanTask):
        await blobs.make_durable(backend.blobs, RecordingKeys(project_id, job.task.recording_id).prefix)
    async with backend.change(project_id, _CHANGED, Notice(topic="model")) as db:
        if not await jobs.delete(db, job.id):
            return
        match job.task:
            case ScanTask(upload_id=upload_id) if error:
                await imports.fail_upload(db, UploadKeys(project_id, upload_id), error)
            case ScanTask(upload_id=upload_id):
                await imports.store_scan(db, backend.blobs, UploadKeys(project_id, upload_id))
            case ExtractTask(recording_id=recording_id) if error:
                name = await recordings.delete(db, project_id, recording_id)
                await recordings.add_failed(db, project_id, name, error, recording_id)
            case ExtractTask(recording_id=recording_id):
                await recordings.mark_ready(db, recording_id)
                await features.note_if_complete(db, project_id, recording_id)
                await imports.queue_playback(db, project_id, recording_id)
            case PlaybackTask(recording_id=recording_id):
                await recordings.finish_playback(db, recording_id, error)
