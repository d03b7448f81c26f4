"""The Embed call."""

import asyncio
import struct
from math import isfinite, nan
from uuid import UUID
from weakref import WeakValueDictionary

import torch
from obstore.store import ObjectStore

from gazenote import chunks
from gazenote.blobs import read_blob
from gazenote.errors import BadInput
from gazenote.keys import ExampleKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import evidence, validation, views
from gazenote_model.encoder import Encoder, Views
from gazenote_model.errors import NotFound
from gazenote_model.features import RECIPE, Block, FeatureStore
from gazenote_model.lanes import Lane
from gazenote_model.views import Pictures

_NO_GAZE = (nan, nan)
# A chunk is decoded in parts, side by side, because one core cannot feed a GPU.
_PICTURES_PER_THREAD = 16


class Embedder:
    def __init__(self, store: ObjectStore, features: FeatureStore, encoder: Encoder, lane: Lane) -> None:
        self._store = store
        self._features = features
        self._encoder = encoder
        self._lane = lane
        self._twins: WeakValueDictionary[bytes, asyncio.Lock] = WeakValueDictionary()

    async def embed(self, project_id: UUID, request: pb.EmbedRequest) -> pb.EmbedResponse:
        validation.require(request.WhichOneof("crops"), "Set either fixations or example_id.")
        # A call that is sent again waits for the first, and then finds the work done.
        twin = self._twins.setdefault(project_id.bytes + request.SerializeToString(), asyncio.Lock())
        async with self._lane.turn(), twin:
            if request.HasField("fixations"):
                count = await self._embed_chunk(project_id, request.fixations)
            else:
                count = await self._embed_example(project_id, request)
        return pb.EmbedResponse(embedded_count=count)

    async def _embed_chunk(self, project_id: UUID, fixations: pb.ChunkToEmbed) -> int:
        keys, index = validation.recording_keys(project_id, fixations.chunk.recording), fixations.chunk.index
        validation.require(
            len(fixations.gaze_x) == len(fixations.gaze_y) <= chunks.CHUNK_SIZE,
            f"gaze_x and gaze_y must be equally long, {chunks.CHUNK_SIZE} at most.",
        )
        if await self._features.has(keys.features(RECIPE, index)):
            return 0
        try:
            crops, stills = [chunks.unpack(await self._read(key)) for key in (keys.crops(index), keys.stills(index))]
        except struct.error as error:
            raise BadInput(views.DAMAGED) from error
        gaze = list(zip(fixations.gaze_x, fixations.gaze_y, strict=True))
        slots = list(map(Pictures, crops, stills, gaze + [_NO_GAZE] * chunks.CHUNK_SIZE))
        validation.require(
            all(isfinite(sum(slot.gaze)) for slot in slots if slot.crop),
            "gaze_x and gaze_y need a finite number for each fixation of the chunk that has a crop.",
        )
        pictures = [slot for slot in slots if slot.crop]
        parts = [pictures[i : i + _PICTURES_PER_THREAD] for i in range(0, len(pictures), _PICTURES_PER_THREAD)]
        decoded = await asyncio.gather(*(asyncio.to_thread(views.of_fixations, part) for part in parts))
        await self._encode_to(keys.features(RECIPE, index), decoded, [bool(slot.crop) for slot in slots])
        return len(pictures)

    async def _embed_example(self, project_id: UUID, request: pb.EmbedRequest) -> int:
        keys = ExampleKeys(project_id, validation.uuid(request.example_id, "example_id"))
        if await self._features.has(keys.features(RECIPE)):
            return 0
        image = await self._read(keys.image)
        if request.HasField("example_gaze"):
            gaze = request.example_gaze.x, request.example_gaze.y
            validation.require(isfinite(sum(gaze)), "example_gaze needs finite numbers.")
            decoded = await asyncio.to_thread(views.of_fixations, [Pictures(image, await self._read(keys.still), gaze)])
        else:
            decoded = await asyncio.to_thread(views.of_photo, image)
        await self._encode_to(keys.features(RECIPE), [decoded], [True] * len(decoded.crops))
        return 1

    async def _read(self, key: str) -> bytes:
        try:
            return await read_blob(self._store, key)
        except FileNotFoundError:
            raise NotFound(f"There is nothing to embed at {key}.") from None

    async def _encode_to(self, key: str, parts: list[Views], has_crop: list[bool]) -> None:
        await self._features.write(key, await self._lane.run(self._encode, parts, torch.tensor(has_crop)))

    def _encode(self, parts: list[Views], has_crop: torch.Tensor) -> Block:
        rows = torch.zeros(len(has_crop), evidence.WIDTH, dtype=torch.float16)
        if parts:
            rows[has_crop] = self._encoder(Views(*map(torch.cat, zip(*parts, strict=True))))
        return Block(rows, has_crop)
