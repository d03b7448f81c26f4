"""The jobs that turn uploaded files into recordings."""

import hashlib
from pathlib import Path, PurePosixPath
from uuid import uuid5

from obstore.store import ObjectStore

from gazenote.blobs import make_local, read_blob_now
from gazenote.errors import BadInput
from gazenote.extraction import (
    FoundRecording,
    Reading,
    ReadTask,
    Scan,
    UnreadableRecording,
    UploadedFile,
    UploadListing,
)
from gazenote.keys import UploadKeys
from gazenote.names import name_key
from gazenote.pieces import join_pieces
from gazenote_extractor.discovery import Found, find_uploaded_recordings, sharing_files
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.recording import read_recording


def scan(store: ObjectStore, upload: UploadKeys, folder: Path) -> None:
    join_pieces(store, upload, beat)
    listing = UploadListing.model_validate_json(read_blob_now(store, upload.listing))
    uploaded = _lay_out(store, upload, listing.files, folder)
    tasks = [
        ReadTask(
            id=uuid5(upload.upload_id, f"read {group[0].place}"),
            upload_id=upload.upload_id,
            files=[uploaded[path] for path in sorted({path for found in group for path in found.files})],
            names={found.place: found.name for found in group},
        )
        for group in sharing_files(find_uploaded_recordings(folder))
    ]
    store.put(upload.scan, Scan(tasks=tasks).model_dump_json().encode())


def read(store: ObjectStore, upload: UploadKeys, task: ReadTask, folder: Path) -> None:
    uploaded = _lay_out(store, upload, task.files, folder)
    by_place = {found.place: found for found in find_uploaded_recordings(folder, task.names)}
    reading = Reading()
    for place, name in task.names.items():
        try:
            reading.recordings.append(_store_recording(store, upload, by_place[place], name, uploaded))
        except BadInput as error:
            reading.unreadable.append(UnreadableRecording(name=name, error=str(error)))
    store.put(upload.reading(task.id), reading.model_dump_json().encode())


def _lay_out(
    store: ObjectStore, upload: UploadKeys, files: list[UploadedFile], folder: Path
) -> dict[Path, UploadedFile]:
    folder.mkdir()
    uploaded = {}
    for file in files:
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
    store: ObjectStore, upload: UploadKeys, found: Found, name: str, uploaded: dict[Path, UploadedFile]
) -> FoundRecording:
    recording = read_recording(found.reader)
    keys, footage = upload.recording(found.place), recording.footage
    for number, part in enumerate(footage.parts):
        store.put(keys.frames(number), part.index.to_bytes())
    if recording.motion:
        store.put(keys.motion, recording.motion.to_bytes())
    store.put(keys.gaze, recording.gaze.to_bytes())
    store.put(keys.fixations, recording.fixations.model_dump_json().encode())
    participant = name_key(recording.participant or "").encode(errors="replace")
    return FoundRecording(
        id=keys.recording_id,
        name=name,
        format=found.reader.format_name,
        fingerprint=recording.fingerprint(),
        video_fingerprint=recording.video_fingerprint(),
        participant_digest=hashlib.blake2s(participant, key=upload.project_id.bytes).hexdigest()
        if participant
        else None,
        videos=[uploaded[part.video.path] for part in footage.parts],
        plays_as_is=recording.plays_as_is,
        width_px=footage.size_px[0],
        height_px=footage.size_px[1],
        frame_count=len(footage.time_ms),
        duration_ms=footage.duration_ms,
        source=recording.source,
        events=recording.events,
        warnings=recording.warnings,
    )
