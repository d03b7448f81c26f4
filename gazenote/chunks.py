"""A chunk holds the JPEGs of 64 fixations in one blob: 65 little-endian uint32 offsets, then the images."""

import struct
from collections.abc import Sequence
from itertools import accumulate, pairwise

from obstore.store import ObjectStore

CHUNK_SIZE = 64
CROP_PX = 336
CROP_PADDING_GREY = 128

_OFFSETS = struct.Struct(f"<{CHUNK_SIZE + 1}I")
_SPAN = struct.Struct("<2I")


def chunk_count(fixation_count: int) -> int:
    return -(-fixation_count // CHUNK_SIZE)


def pack(images: Sequence[bytes]) -> bytes:
    """A fixation without a frame has an empty image."""
    sizes = [len(image) for image in images] + [0] * (CHUNK_SIZE - len(images))
    return b"".join([_OFFSETS.pack(*accumulate(sizes, initial=_OFFSETS.size)), *images])


def unpack(chunk: bytes) -> list[bytes]:
    """Always 64 images; those past the recording's end are empty."""
    return [chunk[start:end] for start, end in pairwise(_OFFSETS.unpack_from(chunk))]


async def read_image(store: ObjectStore, key: str, slot: int) -> bytes:
    start, end = _SPAN.unpack(await store.get_range_async(key, start=4 * slot, length=_SPAN.size))
    return bytes(await store.get_range_async(key, start=start, end=end)) if end > start else b""
