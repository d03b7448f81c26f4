"""Stores an uploaded file piece by piece. In a folder it grows in place. On S3 each piece is a blob until joined."""

import asyncio
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from obstore.store import ObjectStore

from gazenote.blobs import delete_under, local_path, make_durable, put_large
from gazenote.keys import UploadKeys


async def store_piece(
    store: ObjectStore, upload: UploadKeys, index: int, offset: int, piece: bytes, *, is_last: bool
) -> None:
    """A piece that was stored but never counted is replaced by the next one, which has the same offset."""
    key = upload.file(index)
    if path := local_path(store, key):
        await asyncio.to_thread(_write_at, path, offset, piece)
        await make_durable(store, key)
    else:
        is_whole = is_last and offset == 0
        await store.put_async(key if is_whole else upload.piece(index, offset), piece, use_multipart=False)


def _write_at(path: Path, offset: int, piece: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(piece)


def join_pieces(store: ObjectStore, upload: UploadKeys, on_progress: Callable[[], None]) -> None:
    """Puts each file of a finished upload under its own key. It can be run again after a break."""
    if not local_path(store, upload.prefix):
        asyncio.run(_join_all(store, upload, on_progress))


async def _join_all(store: ObjectStore, upload: UploadKeys, on_progress: Callable[[], None]) -> None:
    sizes = {blob["path"]: blob["size"] async for batch in store.list(upload.prefix) for blob in batch}

    async def content(index: int) -> AsyncIterator[bytes]:
        offset = 0
        while size := sizes.get(upload.piece(index, offset)):
            yield bytes(await (await store.get_async(upload.piece(index, offset))).bytes_async())
            offset += size
            on_progress()

    for index in {int(key.split("/")[-2]) for key in sizes if key.startswith(upload.pieces)}:
        if upload.file(index) not in sizes:
            await put_large(store, upload.file(index), content(index))
    await delete_under(store, upload.pieces)
