"""Measures the encoder on the model server's device, which is CUDA where there is one: `python benchmarks/encoder.py`.

It gives the speed against plain timm, the fixations a second through gRPC, and the agreement with a CPU in float32.
"""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat
from unittest.mock import patch
from uuid import uuid4

import torch
from safetensors.torch import load_file

from gazenote.blobs import open_store
from gazenote.chunks import CHUNK_SIZE
from gazenote.demo import write_demo
from gazenote.evaluation.networks import chosen_device
from gazenote.evaluation.pictures import PROJECT_ID, extract_pictures, keys_of
from gazenote.evaluation.product import Fit, Product
from gazenote.evaluation.split import split_study
from gazenote.evaluation.study import Study, read_study
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import encoder
from gazenote_model.settings import EngineSettings
from gazenote_model.weights import hub_file
from tests.model.harness import Project, Recording, server_process, wait_until_serving

DEVICE = chosen_device()
IS_CPU = DEVICE.type == "cpu"
CALLS_IN_FLIGHT = 1 if IS_CPU else 16  # as the worker sends them
CHUNK_COUNT = 6 if IS_CPU else 256


def quiet(_: str) -> None:
    pass


def best_s(work: Callable[[], object]) -> float:
    return min(repeat(work, number=1, repeat=4))


@torch.no_grad()
def compare_with_timm() -> None:
    weights, views = load_file(EngineSettings().encoder_file or hub_file()), encoder.Views.blank(CHUNK_SIZE)
    passes = [
        (encoder.network(weights, len(pictures[0])).to(DEVICE), batch.permute(0, 3, 1, 2))
        for pictures in (views.crops.random_(), views.wide.random_())
        for batch in pictures.split(16 if IS_CPU else CHUNK_SIZE)
    ]
    plain_s = best_s(lambda: [network(batch.to(DEVICE) / 255).cpu() for network, batch in passes])
    for dtype in dict.fromkeys([encoder.fastest_dtype(DEVICE), torch.float32]):
        with patch.object(encoder, "fastest_dtype", return_value=dtype):
            ours = encoder.Encoder(weights, DEVICE)
        ours_s = best_s(lambda: ours(views))  # noqa: B023
        print(f"{DEVICE}, {dtype}: {CHUNK_SIZE / ours_s:,.0f} fixations a second, {plain_s / ours_s:.1f} × plain timm")


def time_server(study: Study, blobs: Path) -> None:
    """With reading and decoding the pictures, and storing the features."""
    store, source = open_store(str(blobs)), keys_of(study.recordings[0])
    extract_pictures(store, study, quiet)
    with (
        server_process(blobs, GAZENOTE_LOG_LEVEL="WARNING") as (_, channel),
        ThreadPoolExecutor(CALLS_IN_FLIGHT) as callers,
    ):
        project = Project(store, channel, PROJECT_ID)
        copy = Recording([None] * CHUNK_SIZE * (1 + CHUNK_COUNT), pb.Recording(id=str(uuid4()), revision=1))
        for index in range(1 + CHUNK_COUNT):
            store.copy(source.crops(0), project.keys(copy).crops(index))
            store.copy(source.stills(0), project.keys(copy).stills(index))
        wait_until_serving(channel)
        project.embed(copy, CHUNK_COUNT)
        started = time.perf_counter()
        count = sum(callers.map(lambda index: project.embed(copy, index), range(CHUNK_COUNT)))
        print(f"Through gRPC: {count / (time.perf_counter() - started):,.0f} fixations a second")


def fit(study: Study, blobs: Path) -> Fit:
    blobs.mkdir()
    store = open_store(str(blobs))
    extract_pictures(store, study, quiet)
    with asyncio.Runner() as runner:
        return Product(store, study, runner, quiet).fit(split_study(study, []).training)


def compare_with_cpu(study: Study, scratch: Path) -> None:
    ours = fit(study, scratch / "device")
    with patch.dict(os.environ, GAZENOTE_DEVICE="cpu"), patch.object(encoder, "fastest_dtype", lambda _: torch.float32):
        exact = fit(study, scratch / "exact")
    same = (ours.aois[:, 0] == exact.aois[:, 0]).mean()
    gap = abs(ours.probabilities[:, 0] - exact.probabilities[:, 0]).mean()
    print(f"Against a CPU in float32: {same:.1%} of {len(ours.aois)} suggestions agree, confidences within {gap:.3f}")


if __name__ == "__main__":
    compare_with_timm()
    with TemporaryDirectory() as folder:
        demo = write_demo(Path(folder, "study"), recording_count=3, fixations_per_recording=2 * CHUNK_SIZE)
        generated = read_study(Path(folder, "study"), demo.truth, [], quiet)
        time_server(generated, Path(folder))
        compare_with_cpu(generated, Path(folder))
