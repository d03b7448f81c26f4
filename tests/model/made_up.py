"""Studies of made-up features, in which a test decides which evidence tells the AOIs apart. No encoder is needed."""

import asyncio
from uuid import UUID, uuid4

import numpy as np
import torch
from obstore.store import MemoryStore

from gazenote.chunks import CHUNK_SIZE
from gazenote.keys import RecordingKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import evidence
from gazenote_model.features import RECIPE, Block, FeatureStore
from gazenote_model.lanes import Lane
from gazenote_model.predict import Predictor
from gazenote_model.train import Trainer
from gazenote_model.versions import VersionStore
from tests.model.harness import FULL, probabilities, suggestions

PROJECT_ID = uuid4()


def recording_message(number):
    return pb.Recording(id=str(UUID(int=number)), revision=1)


def rows_for(looks, blur=0.33):
    """`looks` gives, for some kinds of evidence, what each row looks like as a number. The rest is noise."""
    count, generator = len(next(iter(looks.values()))), torch.Generator().manual_seed(100)
    rows = torch.randn(count, evidence.WIDTH, generator=generator)
    for number, (piece, span) in enumerate(zip(evidence.PIECES, evidence.SPANS, strict=True)):
        # Like real features, each piece varies along a few directions.
        directions = torch.randn(80, piece.width, generator=torch.Generator().manual_seed(number))
        rows[:, span] = torch.randn(count, 16, generator=generator) @ directions[64:] / 4
        if piece.kind == "position":
            rows[:, span] = torch.rand(count, 2, generator=generator)
        elif piece.kind in looks:
            rows[:, span] += directions[looks[piece.kind]]
            rows[:, span] += blur * torch.randn(count, 64, generator=generator) @ directions[:64]
    return rows.half()


class Study:
    """One recording. An AOI's id is its number, and 0 is the background."""

    def __init__(self, rows):
        store, lane = MemoryStore(), Lane("a test", 1)
        features, versions = FeatureStore(store, 1 << 30), VersionStore(store)
        self.count, self.store, self.features, self.lane = len(rows), store, features, lane
        self.trainer, self.predictor = (
            Trainer(features, versions, lane, lane),
            Predictor(features, versions, lane, lane),
        )
        for index, chunk in enumerate(rows.split(CHUNK_SIZE)):
            block = Block(chunk.new_zeros(CHUNK_SIZE, evidence.WIDTH), torch.arange(CHUNK_SIZE) < len(chunk))
            block.rows[: len(chunk)] = chunk
            asyncio.run(features.write(RecordingKeys(PROJECT_ID, UUID(int=0)).features(RECIPE, index), block))

    def train(self, labels, **fields):
        """`labels` maps positions to AOIs."""
        positions = sorted(labels)
        labelled = pb.RecordingLabels(
            recording=recording_message(0),
            positions=positions,
            aoi_indices=[labels[position] for position in positions],
            embedded_count=fields.pop("embedded_count", self.count),
            bulk_positions=fields.pop("bulk_positions", []),
        )
        defaults = {"model": "main", "kind": FULL, "aois": map(str, range(64)), "background_aoi": "0"}
        return asyncio.run(self.trainer.train(PROJECT_ID, pb.TrainRequest(recordings=[labelled], **defaults | fields)))

    def predict(self, trained, gap_ms=50, **fields):
        """Each fixation's suggestion and its confidence."""
        start_ms = np.arange(self.count) * (200 + gap_ms)
        request = pb.PredictRequest(
            model="main",
            version=trained.version,
            recording=recording_message(0),
            start_ms=start_ms,
            end_ms=start_ms + 200,
            **fields,
        )
        response = asyncio.run(self.predictor.predict(PROJECT_ID, request))
        return np.array(suggestions(response), int), probabilities(response)[:, 0]
