"""The Embed call."""

import struct
from collections.abc import Sequence
from io import BytesIO
from math import isfinite, nan
from uuid import UUID

import torch
from obstore.store import ObjectStore
from PIL import Image
from torch import Tensor
from torchvision.transforms.v2.functional import InterpolationMode, pil_to_tensor, resize

from gazenote import chunks
from gazenote.blobs import read_blob
from gazenote.errors import BadInput
from gazenote.keys import ExampleKeys
from gazenote.model.v1 import model_pb2 as pb
from gazenote_model import validation
from gazenote_model.encoder import CROP_SHAPE, INPUT_PX, Encoder
from gazenote_model.errors import NotFound
from gazenote_model.features import RECIPE, Block, FeatureStore
from gazenote_model.lanes import Lane

_DAMAGED = "The stored crops are damaged. Restore the blob store from a backup."


class Embedder:
    def __init__(self, store: ObjectStore, features: FeatureStore, encoder: Encoder, lane: Lane) -> None:
        self._store = store
        self._features = features
        self._encoder = encoder
        self._lane = lane

    async def embed(self, project_id: UUID, request: pb.EmbedRequest) -> pb.EmbedResponse:
        validation.require(request.WhichOneof("crops"), "Set either fixations or example_id.")
        async with self._lane.turn():
            if request.HasField("fixations"):
                count = await self._embed_chunk(project_id, request.fixations)
            else:
                count = await self._embed_example(project_id, request.example_id)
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
            images = chunks.unpack(await self._read_crops(keys.crops(index)))
        except struct.error as error:
            raise BadInput(_DAMAGED) from error
        gaze = list(zip(fixations.gaze_x, fixations.gaze_y, strict=True))
        gaze += [(nan, nan)] * (len(images) - len(gaze))
        validation.require(
            all(isfinite(x + y) for image, (x, y) in zip(images, gaze, strict=True) if image),
            "gaze_x and gaze_y need a finite number for each fixation of the chunk that has a crop.",
        )
        return await self._encode_to(keys.features(RECIPE, index), images, gaze)

    async def _embed_example(self, project_id: UUID, example_id: str) -> int:
        keys = ExampleKeys(project_id, validation.uuid(example_id, "example_id"))
        if await self._features.has(keys.features(RECIPE)):
            return 0
        return await self._encode_to(keys.features(RECIPE), [await self._read_crops(keys.image)], [(nan, nan)])

    async def _read_crops(self, key: str) -> bytes:
        try:
            return await read_blob(self._store, key)
        except FileNotFoundError:
            raise NotFound(f"There is nothing to embed at {key}.") from None

    async def _encode_to(self, key: str, images: Sequence[bytes], gaze: Sequence[tuple[float, float]]) -> int:
        await self._features.write(key, await self._lane.run(encode, self._encoder, images, gaze))
        return sum(map(bool, images))


def encode(encoder: Encoder, images: Sequence[bytes], gaze: Sequence[tuple[float, float]]) -> Block:
    has_crop = torch.tensor([bool(image) for image in images])
    tokens = torch.zeros(len(images), *CROP_SHAPE, dtype=torch.float16)
    if has_crop.any():
        tokens[has_crop] = encoder(torch.stack([_decode(image) for image in images if image]))
    return Block(tokens, torch.tensor(gaze).clamp(0, 1), has_crop)


def _decode(jpeg: bytes) -> Tensor:
    # torchvision has deprecated its own decoders.
    try:
        pixels = pil_to_tensor(Image.open(BytesIO(jpeg), formats=["JPEG"]).convert("RGB"))
    except OSError as error:
        raise BadInput(_DAMAGED) from error
    resized: Tensor = resize(pixels, [INPUT_PX, INPUT_PX], InterpolationMode.BICUBIC)
    return resized
