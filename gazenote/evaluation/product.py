"""gazenote's own model, driven through the model server's calls with the messages that the worker sends."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from obstore.store import ObjectStore

from gazenote.chunks import CHUNK_SIZE
from gazenote.errors import GazenoteError
from gazenote.evaluation.answers import Answers
from gazenote.evaluation.pictures import PROJECT_ID, keys_of
from gazenote.evaluation.study import BACKGROUND_INDEX, Indices, Mask, Progress, Recording, Study
from gazenote.keys import model_version
from gazenote.model.green import is_green
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model.calls import Calls
from gazenote_model.settings import EngineSettings

_MODEL = "evaluation"


@dataclass(frozen=True)
class Fit:
    """A full fit's suggestions for every fixation of the study."""

    aois: Indices  # [fixation, rank]; -1 without a frame
    probabilities: NDArray[np.float32]  # [fixation, rank]
    likeness: NDArray[np.uint8]
    reliable_aois: list[int]
    training_s: float


class Product:
    """An AOI's id in the messages is its index in the study."""

    def __init__(self, store: ObjectStore, study: Study, runner: asyncio.Runner, progress: Progress) -> None:
        self._store = store
        self._study = study
        self._run = runner.run
        progress("Loading the encoder")
        self._calls = self._run(Calls.load(store, EngineSettings()))
        for recording in study.recordings:
            self._embed(recording, progress)

    def answer(self, given: Mask, tested: Mask) -> Answers:
        fit = self.fit(given, rank_count=len(self._study.aois))
        aois, ranked = fit.aois[tested], fit.probabilities[tested]
        probabilities = np.zeros((len(aois), len(self._study.aois)), np.float32)
        np.put_along_axis(probabilities, aois, ranked, axis=1)
        green = is_green(ranked[:, 0], np.isin(aois[:, 0], fit.reliable_aois))
        return Answers(aois[:, 0], probabilities, fit.training_s, green)

    def fit(self, given: Mask, rank_count: int = 0) -> Fit:
        """A `rank_count` of 0 ranks as many AOIs as the product stores."""
        started = time.perf_counter()
        trained = self._run(self._calls.trainer.train(PROJECT_ID, self._lesson(given)))
        training_s = time.perf_counter() - started
        try:
            _require_features(trained.missing_chunks)
            rankings = [
                self._predict(trained.version, recording, span, given, rank_count)
                for recording, span in self._study.spans
            ]
        finally:
            if trained.version:
                self._store.delete(model_version(PROJECT_ID, _MODEL, trained.version))
        aois, probabilities, likeness = map(np.concatenate, zip(*rankings, strict=True))
        return Fit(aois, probabilities, likeness, [int(aoi) for aoi in trained.validation.reliable_aois], training_s)

    def _embed(self, recording: Recording, progress: Progress) -> None:
        for first in range(0, recording.fixation_count, CHUNK_SIZE):
            progress(f"Encoding {recording.name}: {first:,} of {recording.fixation_count:,} fixations")
            chunk = pb.ChunkToEmbed(
                chunk=pb.Chunk(recording=_message(recording), index=first // CHUNK_SIZE),
                gaze_x=[x / recording.footage.size_px[0] for x in recording.fixations.x_px[first : first + CHUNK_SIZE]],
                gaze_y=[y / recording.footage.size_px[1] for y in recording.fixations.y_px[first : first + CHUNK_SIZE]],
            )
            self._run(self._calls.embedder.embed(PROJECT_ID, pb.EmbedRequest(fixations=chunk)))

    def _lesson(self, given: Mask) -> pb.TrainRequest:
        return pb.TrainRequest(
            model=_MODEL,
            kind=pb.TRAINING_KIND_FULL_FIT,
            aois=map(str, range(len(self._study.aois))),
            background_aoi=str(BACKGROUND_INDEX),
            recordings=[
                pb.RecordingLabels(
                    recording=_message(recording),
                    positions=np.flatnonzero(given[span]).tolist(),
                    aoi_indices=self._study.labels[span][given[span]].tolist(),
                    embedded_count=recording.fixation_count,
                )
                for recording, span in self._study.spans
            ],
        )

    def _predict(
        self, version: str, recording: Recording, span: slice, given: Mask, rank_count: int
    ) -> tuple[Indices, NDArray[np.float32], NDArray[np.uint8]]:
        request = pb.PredictRequest(
            model=_MODEL,
            version=version,
            recording=_message(recording),
            start_ms=recording.fixations.start_ms,
            end_ms=recording.fixations.end_ms,
            labelled_positions=np.flatnonzero(given[span]).tolist(),
            labelled_aois=map(str, self._study.labels[span][given[span]]),
            rank_count=rank_count,
        )
        reply = self._run(self._calls.predictor.predict(PROJECT_ID, request))
        _require_features(reply.missing_chunks)
        lookup = np.array([*map(int, reply.aois), -1])  # index -1 reaches the last entry
        aois = lookup[np.frombuffer(reply.aoi_indices, "<i2")].reshape(-1, reply.rank_count)
        return (
            aois,
            np.frombuffer(reply.probabilities, "<f4").reshape(aois.shape),
            np.frombuffer(reply.likeness, np.uint8),
        )


def _message(recording: Recording) -> pb.Recording:
    keys = keys_of(recording)
    return pb.Recording(id=str(keys.recording_id), revision=keys.revision)


def _require_features(missing: Sequence[pb.Chunk]) -> None:
    if missing:
        raise GazenoteError("Some cached features were damaged and have been removed. Run the command again.")
