"""What each kind of job reads from the blob store and writes to it. Running one twice writes the same twice."""

from pathlib import Path, PurePosixPath
from uuid import UUID, uuid5

import cv2
from obstore.store import ObjectStore

from gazenote import chunks
from gazenote.blobs import make_local, open_store
from gazenote.errors import BadInput
from gazenote.extraction import (
    ExtractTask,
    FixationTable,
    FoundRecording,
    Job,
    PlaybackTask,
    Scan,
    ScanTask,
    UnreadableRecording,
    UploadedFile,
    UploadListing,
)
from gazenote.keys import RecordingKeys, UploadKeys
from gazenote_extractor.discovery import Found, find_uploaded_recordings
from gazenote_extractor.files import File
from gazenote_extractor.frame_index import FrameIndex, pack_arrays
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.playback import write_playback
from gazenote_extractor.recording import read_recording
from gazenote_extractor.stills import extract_chunks
from gazenote_extractor.timing import duration_ms


def run_job(job: Job, blob_url: str, scratch: Path) -> None:
    """`scratch` is an empty folder, which the caller removes."""
    store = open_store(blob_url)
    match job.task:
        case ScanTask():
            _scan(store, UploadKeys(job.project_id, job.task.upload_id), scratch / "upload")
        case ExtractTask():
            _extract(store, job.project_id, job.task, scratch)
        case PlaybackTask():
            _playback(store, job.project_id, job.task, scratch)


def _read(store: ObjectStore, key: str) -> bytes:
    return bytes(store.get(key).bytes())


def _scan(store: ObjectStore, upload: UploadKeys, folder: Path) -> None:
    uploaded = _lay_out(store, upload, folder)
    scan = Scan(recordings=[], unreadable=[])
    for found in find_uploaded_recordings(folder):
        try:
            scan.recordings.append(_store_recording(store, upload, found, uploaded))
        except BadInput as error:
            scan.unreadable.append(UnreadableRecording(name=found.name, error=str(error)))
    store.put(upload.scan, scan.model_dump_json().encode())


def _lay_out(store: ObjectStore, upload: UploadKeys, folder: Path) -> dict[Path, UploadedFile]:
    folder.mkdir()
    uploaded = {}
    for file in UploadListing.model_validate_json(_read(store, upload.listing)).files:
        relative = PurePosixPath(file.path)
        if relative.is_absolute() or ".." in relative.parts or not relative.parts or "\0" in file.path:
            raise BadInput(f"{file.path!r} is not a path inside the upload.")
        path = folder / relative
        try:
            if path.exists():
                raise FileExistsError
            make_local(store, upload.file(file.index), path)
        except (FileExistsError, NotADirectoryError) as error:
            raise BadInput(f"{file.path} clashes with another file of the upload. Rename one of them.") from error
        uploaded[path] = file
        beat()
    return uploaded


def _store_recording(
    store: ObjectStore, upload: UploadKeys, found: Found, uploaded: dict[Path, UploadedFile]
) -> FoundRecording:
    recording = read_recording(found.reader)
    keys = RecordingKeys(upload.project_id, uuid5(upload.upload_id, found.reader.root.relative_path))
    store.put(keys.frames, recording.index.to_bytes())
    store.put(keys.gaze, pack_arrays(recording.gaze))
    store.put(keys.fixations, recording.fixations.model_dump_json().encode())
    return FoundRecording(
        id=keys.recording_id,
        name=found.name,
        format=found.reader.format,
        fingerprint=recording.fingerprint(),
        files=[uploaded[path] for path in found.files],
        video=uploaded[recording.video.path],
        plays_as_is=recording.plays_as_is,
        width_px=recording.index.width_px,
        height_px=recording.index.height_px,
        frame_count=recording.index.frame_count,
        duration_ms=duration_ms(recording.index.time_ms),
        warnings=recording.warnings,
    )


def _fetch_video(store: ObjectStore, task: ExtractTask | PlaybackTask, scratch: Path) -> File:
    path = scratch / f"video{PurePosixPath(task.video_path).suffix}"  # FFmpeg weighs the suffix in choosing a demuxer
    make_local(store, task.video_key, path)
    return File(path, task.video_path)


def _extract(store: ObjectStore, project_id: UUID, task: ExtractTask, scratch: Path) -> None:
    cv2.setNumThreads(1)  # images are already rendered side by side
    keys = RecordingKeys(project_id, task.recording_id, task.revision)
    index = FrameIndex.from_bytes(_read(store, keys.frames))
    fixations = FixationTable.model_validate_json(_read(store, keys.fixations))
    for chunk, images in enumerate(extract_chunks(_fetch_video(store, task, scratch), index, fixations)):
        store.put(keys.stills(chunk), chunks.pack([still for still, _ in images]))
        store.put(keys.crops(chunk), chunks.pack([crop for _, crop in images]))
        beat(extracted_count=chunk * chunks.CHUNK_SIZE + len(images))


def _playback(store: ObjectStore, project_id: UUID, task: PlaybackTask, scratch: Path) -> None:
    keys = RecordingKeys(project_id, task.recording_id)
    target = scratch / "playback.mp4"
    write_playback(_fetch_video(store, task, scratch), FrameIndex.from_bytes(_read(store, keys.frames)), target)
    store.put(keys.playback, target)
