"""A real model server, and a project of generated pictures to call it with."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from uuid import UUID, uuid4

import grpc
import numpy as np
from grpc_health.v1 import health_pb2, health_pb2_grpc
from PIL import Image, ImageDraw

from gazenote import chunks, project_tokens
from gazenote.keys import ExampleKeys, RecordingKeys
from gazenote.local.servers import HOST, free_port
from gazenote.model.v1 import model_pb2 as pb
from gazenote.model.v1.model_pb2_grpc import ModelServiceStub

SIGNING_KEY = "a key for the tests, and only for the tests"
AOIS = ["background", "ball", "box", "fence"]
QUICK, FULL = pb.TRAINING_KIND_QUICK_UPDATE, pb.TRAINING_KIND_FULL_FIT
SERVING, NOT_SERVING = health_pb2.HealthCheckResponse.SERVING, health_pb2.HealthCheckResponse.NOT_SERVING


def picture(aoi, seed):
    random = np.random.default_rng(seed)
    wall = Image.fromarray(random.integers(90, 170, (6, 6, 3), dtype=np.uint8))
    image = wall.resize((chunks.CROP_PX,) * 2, Image.Resampling.BICUBIC)
    (x, y), radius = chunks.CROP_PX // 2 + random.integers(-20, 20, 2), int(random.integers(60, 100))
    box, draw = (x - radius, y - radius, x + radius, y + radius), ImageDraw.Draw(image)
    if aoi == "ball":
        draw.ellipse(box, "red", "black", 5)
    elif aoi == "box":
        draw.rectangle(box, "blue", "white", 12)
    elif aoi == "fence":
        for left in range(box[0], box[2], 24):
            draw.rectangle((left, box[1], left + 10, box[3]), "yellow")
    image.save(jpeg := BytesIO(), "JPEG")
    return jpeg.getvalue()


def free_address():
    return f"{HOST}:{free_port()}"


def connect(address):
    return grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0), ("grpc.max_reconnect_backoff_ms", 200)])


def health(channel, service=""):
    request = health_pb2.HealthCheckRequest(service=service)
    return health_pb2_grpc.HealthStub(channel).Check(request, wait_for_ready=True, timeout=120).status


def wait_until_serving(channel):
    while health(channel) != SERVING:
        time.sleep(0.1)


@contextmanager
def server_process(blobs, stderr=None, **variables):
    """Yields the process and a channel to it, without waiting for either."""
    environment = {
        **os.environ,
        "GAZENOTE_BLOB_URL": str(blobs),
        "GAZENOTE_SIGNING_KEY": SIGNING_KEY,
        "GAZENOTE_MODEL_LISTEN": free_address(),
        **variables,
    }
    command = [sys.executable, "-m", "gazenote_model"]
    with (
        subprocess.Popen(command, env=environment, stderr=stderr, text=True) as process,
        connect(environment["GAZENOTE_MODEL_LISTEN"]) as channel,
    ):
        try:
            yield process, channel
        finally:
            process.kill()


@dataclass
class Recording:
    truth: list  # each fixation's AOI; None where it has no frame
    message: pb.Recording

    def labels(self, positions, aois=AOIS, **fields):
        positions = [position for position in positions if (self.truth[position] or aois[0]) in aois]
        indices = [aois.index(self.truth[position] or aois[0]) for position in positions]
        return pb.RecordingLabels(recording=self.message, positions=positions, aoi_indices=indices, **fields)


@dataclass
class Project:
    store: object
    channel: grpc.Channel
    id: UUID

    def start(self, method, request):
        metadata = [("authorization", f"Bearer {project_tokens.sign(self.id, SIGNING_KEY)}")]
        return getattr(ModelServiceStub(self.channel), method).future(request, metadata=metadata, timeout=200)

    def call(self, method, request):
        return self.start(method, request).result()

    def keys(self, recording):
        return RecordingKeys(self.id, UUID(recording.message.id))

    def add_recording(self, truth):
        recording = Recording(truth, pb.Recording(id=str(uuid4()), revision=1))
        images = [picture(aoi, seed) if aoi else b"" for seed, aoi in enumerate(truth)]
        for index, start in enumerate(range(0, len(images), chunks.CHUNK_SIZE)):
            chunk = chunks.pack(images[start : start + chunks.CHUNK_SIZE])
            self.store.put(self.keys(recording).crops(index), chunk)
            self.store.put(self.keys(recording).stills(index), chunk)
        return recording

    def add_example(self, jpeg):
        example_id = uuid4()
        self.store.put(ExampleKeys(self.id, example_id).image, jpeg)
        return str(example_id)

    def embed(self, recording, index=0):
        return self.call("Embed", embed_request(recording, index)).embedded_count

    def train(self, *recordings, **fields):
        return self.call("Train", train_request(*recordings, **fields))

    def predict(self, recording, version, **fields):
        return self.call("Predict", predict_request(recording, version, **fields))

    def similar(self, recording, version, position):
        fixation = pb.Fixation(recording=recording.message, position=position)
        return self.call(
            "FindSimilar", pb.FindSimilarRequest(model="main", version=version, fixation=fixation)
        ).examples


def embed_request(recording, index=0):
    gaze = [0.5] * min(chunks.CHUNK_SIZE, len(recording.truth) - index * chunks.CHUNK_SIZE)
    chunk = pb.Chunk(recording=recording.message, index=index)
    return pb.EmbedRequest(fixations=pb.ChunkToEmbed(chunk=chunk, gaze_x=gaze, gaze_y=gaze))


def train_request(*recordings, **fields):
    defaults = {"model": "main", "kind": FULL, "aois": AOIS, "background_aoi": "background"}
    return pb.TrainRequest(recordings=recordings, **defaults | fields)


def predict_request(recording, version, **fields):
    times = range(len(recording.truth))
    defaults = {"model": "main", "recording": recording.message, "start_ms": times, "end_ms": times}
    return pb.PredictRequest(version=version, **defaults | fields)


def suggestions(response):
    indices = np.frombuffer(response.aoi_indices, "<i2")[:: response.rank_count]
    return [response.aois[index] if index >= 0 else None for index in indices]


def probabilities(response):
    return np.frombuffer(response.probabilities, "<f4").reshape(-1, response.rank_count)
