"""Runs the extractor's jobs in this process, on a blob store in a folder."""

import io
import tempfile
from pathlib import Path
from uuid import uuid4

import av
import numpy as np

from gazenote import chunks
from gazenote.blobs import open_store
from gazenote.extraction import (
    ExtractTask,
    FixationTable,
    Job,
    PlaybackTask,
    Reading,
    Scan,
    ScanTask,
    StoredVideo,
    UploadedFile,
    UploadListing,
)
from gazenote.keys import RecordingKeys, UploadKeys
from gazenote_extractor.jobs import run_job
from tests.videos import read_frame_number


def files_under(folder, base=None):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(base or folder.parent).as_posix(): path for path in paths}


class Upload:
    def __init__(self, blob_folder, files):
        """`files` maps uploaded paths to files on disk."""
        self.blob_url = str(blob_folder)
        self.store = open_store(self.blob_url)
        self.keys = UploadKeys(uuid4(), uuid4())
        listing = UploadListing(files=[UploadedFile(index=index, path=path) for index, path in enumerate(files)])
        for file in listing.files:
            self.store.put(self.keys.file(file.index), files[file.path].read_bytes())
        self.store.put(self.keys.listing, listing.model_dump_json().encode())

    def job(self, task):
        return Job(id=uuid4(), project_id=self.keys.project_id, task=task)

    def scan_job(self):
        return self.job(ScanTask(upload_id=self.keys.upload_id))

    def video_job(self, task_type, recording, **more):
        videos = [StoredVideo(key=self.keys.file(video.index), path=video.path) for video in recording.videos]
        return self.job(task_type(recording_id=recording.id, videos=videos, **more))

    def run(self, job):
        with tempfile.TemporaryDirectory() as scratch:
            run_job(job, self.blob_url, Path(scratch))

    def read(self, key):
        return bytes(self.store.get(key).bytes())

    def stored_scan(self):
        return Scan.model_validate_json(self.read(self.keys.scan))

    def stored_reading(self, task):
        return Reading.model_validate_json(self.read(self.keys.reading(task.id)))

    def scan(self):
        """Finds the recordings and reads them all."""
        self.run(self.scan_job())
        whole = Reading()
        for task in self.stored_scan().tasks:
            self.run(self.job(task))
            whole.recordings += self.stored_reading(task).recordings
            whole.unreadable += self.stored_reading(task).unreadable
        return whole

    def only_recording(self):
        scan = self.scan()
        assert scan.unreadable == []
        [recording] = scan.recordings
        return recording

    def only_error(self):
        scan = self.scan()
        assert scan.recordings == []
        [unreadable] = scan.unreadable
        return unreadable.error

    def keys_of(self, recording):
        return RecordingKeys(self.keys.project_id, recording.id)

    def fixations(self, recording):
        return FixationTable.model_validate_json(self.read(self.keys_of(recording).fixations))

    def gaze(self, recording):
        return dict(np.load(io.BytesIO(self.read(self.keys_of(recording).gaze))))

    def images(self, recording, kind):
        count = len(self.fixations(recording).frames)
        keys = map(getattr(self.keys_of(recording), kind), range(chunks.chunk_count(count)))
        return [image for key in keys for image in chunks.unpack(self.read(key))][:count]

    def extract(self, recording):
        self.run(self.video_job(ExtractTask, recording, revision=1))
        return self.images(recording, "stills")

    def numbers_on_stills(self, recording):
        return [read_frame_number(still) if still else None for still in self.extract(recording)]

    def playback(self, recording):
        self.run(self.video_job(PlaybackTask, recording))
        return self.read(self.keys_of(recording).playback)


def played_frames(mp4):
    """(number, time in ms) of each frame, from a file that has all that a browser needs."""
    assert mp4.index(b"moov") < mp4.index(b"mdat")
    with av.open(io.BytesIO(mp4)) as container:
        [stream] = container.streams
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        frames = container.decode(stream)
        return [(read_frame_number(frame.to_ndarray(format="bgr24")), frame.time * 1000) for frame in frames]
