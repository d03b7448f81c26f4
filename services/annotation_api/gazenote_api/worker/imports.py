"""Turns what the frame extractor found in an upload into recordings."""

from uuid import UUID, uuid4

from obstore.store import ObjectStore

from gazenote.blobs import read_blob
from gazenote.extraction import ExtractTask, FixationTable, FoundRecording, PlaybackTask, Scan
from gazenote.keys import RecordingKeys, UploadKeys
from gazenote.names import name_after
from gazenote.schemas import UploadOutcome
from gazenote_api.store import discards, fixations, jobs, recordings, uploads
from gazenote_api.store.database import Db


async def store_scan(db: Db, blobs: ObjectStore, upload: UploadKeys) -> None:
    scan = Scan.model_validate_json(await read_blob(blobs, upload.scan))
    chosen_name, _ = await uploads.names(db, upload.upload_id)
    if len(scan.recordings) + len(scan.unreadable) > 1:
        chosen_name = None
    outcomes = []
    kept: set[int] = set()
    for found in scan.recordings:
        known_id = await recordings.with_fingerprint(db, upload.project_id, found.fingerprint)
        if known_id:
            await discards.add(db, prefixes=[RecordingKeys(upload.project_id, found.id).prefix])
            await queue_playback(db, upload.project_id, known_id)
        else:
            await _add(db, blobs, upload, found.model_copy(update={"name": chosen_name or name_after(found.name)}))
            kept |= {file.index for file in found.files}
        outcomes.append(UploadOutcome(recording_id=known_id or found.id, duplicate=known_id is not None))
    for unreadable in scan.unreadable:
        outcomes.append(await _add_failed(db, upload, chosen_name or name_after(unreadable.name), unreadable.error))
    await uploads.mark_done(db, upload, outcomes, kept)


async def fail_upload(db: Db, upload: UploadKeys, error: str) -> None:
    chosen_name, folder = await uploads.names(db, upload.upload_id)
    await uploads.mark_done(db, upload, [await _add_failed(db, upload, chosen_name or folder, error)], kept=())


async def queue_playback(db: Db, project_id: UUID, recording_id: UUID) -> None:
    if await recordings.expect_playback(db, recording_id):
        key, path = await recordings.source_video(db, recording_id)
        task = PlaybackTask(recording_id=recording_id, video_key=key, video_path=path)
        await jobs.queue(db, project_id, recording_id, task)


async def _add(db: Db, blobs: ObjectStore, upload: UploadKeys, found: FoundRecording) -> None:
    keys = RecordingKeys(upload.project_id, found.id)
    table = FixationTable.model_validate_json(await read_blob(blobs, keys.fixations))
    await recordings.add(db, upload, found, len(table.vendor_ids))
    await fixations.add(db, keys, table)
    video_key = upload.file(found.video.index)
    task = ExtractTask(recording_id=found.id, revision=keys.revision, video_key=video_key, video_path=found.video.path)
    await jobs.queue(db, upload.project_id, found.id, task)


async def _add_failed(db: Db, upload: UploadKeys, name: str, error: str) -> UploadOutcome:
    outcome = UploadOutcome(recording_id=uuid4(), duplicate=False)
    await recordings.add_failed(db, upload.project_id, name, error, outcome.recording_id)
    return outcome
