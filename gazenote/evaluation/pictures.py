"""A study's stills and crops in a blob store, laid out as the services lay them out."""

from collections.abc import Iterator
from itertools import compress
from uuid import UUID

from obstore.store import ObjectStore

from gazenote import chunks
from gazenote.blobs import read_blob_now
from gazenote.evaluation.study import Mask, Progress, Recording, Study
from gazenote.keys import RecordingKeys
from gazenote_extractor.stills import extract_chunks

PROJECT_ID = UUID(int=0)


def keys_of(recording: Recording) -> RecordingKeys:
    """By content, so that a cache serves a renamed recording and never a changed one."""
    return RecordingKeys(PROJECT_ID, UUID(recording.fingerprint[:32]))


def extract_pictures(store: ObjectStore, study: Study, progress: Progress) -> None:
    for recording in study.recordings:
        keys, count = keys_of(recording), chunks.chunk_count(recording.fixation_count)
        stored = {blob["path"] for batch in store.list(keys.prefix) for blob in batch}
        if all({keys.stills(chunk), keys.crops(chunk)} <= stored for chunk in range(count)):
            continue
        for chunk, images in enumerate(extract_chunks(recording.footage, recording.fixations)):
            progress(f"Cutting the crops of {recording.name}: {chunk / count:.0%}")
            store.put(keys.stills(chunk), chunks.pack([still for still, _ in images]))
            store.put(keys.crops(chunk), chunks.pack([crop for _, crop in images]))


def read_crops(store: ObjectStore, study: Study, wanted: Mask) -> Iterator[list[bytes]]:
    """The JPEGs in the study's order, a chunk's at a time."""
    for recording, span in study.spans:
        for chunk in range(chunks.chunk_count(recording.fixation_count)):
            slots = wanted[span][chunk * chunks.CHUNK_SIZE :][: chunks.CHUNK_SIZE]
            if slots.any():
                blob = read_blob_now(store, keys_of(recording).crops(chunk))
                yield list(compress(chunks.unpack(blob), slots))
