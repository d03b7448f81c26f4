"""Stores a file's bytes as they arrive, whole or in pieces."""

import asyncio
import errno
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from obstore.exceptions import GenericError

from gazenote.blobs import make_durable, put_large
from gazenote.errors import BadInput
from gazenote.keys import UploadKeys
from gazenote.pieces import store_piece
from gazenote.schemas import Piece
from gazenote_api.backend import Backend
from gazenote_api.errors import Conflict, NotFound, TooLarge, Unavailable
from gazenote_api.store import discards, recordings, upload_files, uploads

# Each holds a database connection while it writes, and labelling needs some too.
_WRITERS = asyncio.Semaphore(4)


class _OtherContent(Conflict):
    pass


async def take_whole(backend: Backend, keys: UploadKeys, index: int, stream: AsyncIterator[bytes]) -> None:
    file = await upload_files.lock(backend.pool, keys, index)
    checksum = 0

    async def content() -> AsyncIterator[bytes]:
        nonlocal checksum
        size = 0
        async for chunk in stream:
            size += len(chunk)
            if size > file.size:
                break
            checksum = zlib.crc32(chunk, checksum)
            yield chunk
        if size != file.size:
            raise BadInput(f"{file.path}: what arrived is not the {file.size:,} bytes that were listed. Send it again.")

    await put_large(backend.blobs, keys.file(index), content())
    await make_durable(backend.blobs, keys.file(index))
    if not await upload_files.note_received(backend.pool, keys.upload_id, index, file.size, checksum):
        # It was cancelled meanwhile, perhaps so long ago that its blobs have been deleted already.
        if keys.file(index) not in await recordings.stored_keys(backend.pool, keys.project_id):
            await discards.add(backend.pool, keys=[keys.file(index)])
        raise NotFound("file wanted in this upload")


async def take_piece(backend: Backend, keys: UploadKeys, index: int, piece: Piece, content: bytes) -> None:
    try:
        await _append(backend, keys, index, piece, content)
    except _OtherContent:
        with suppress(NotFound):
            async with backend.change(keys.project_id) as db:
                if (await uploads.get(db, keys.project_id, keys.upload_id)).state == "receiving":
                    await uploads.cancel(db, keys)
        raise


async def _append(backend: Backend, keys: UploadKeys, index: int, piece: Piece, content: bytes) -> None:
    async with _WRITERS, backend.pool.acquire() as db, db.transaction():
        file, end = await upload_files.lock(db, keys, index), piece.offset + len(content)
        if end > file.size:
            raise BadInput(f"{file.path}: this piece ends beyond the {file.size:,} bytes that were listed.")
        if piece.offset > file.received_bytes:
            raise Conflict(f"{file.path}: only {file.received_bytes:,} bytes have arrived. Go on from there.")
        if end < file.received_bytes:  # the checksum of a later piece covers this one
            return
        news = content[file.received_bytes - piece.offset :]
        if await asyncio.to_thread(zlib.crc32, news, file.checksum) != piece.crc32:
            raise _OtherContent(f"{file.path} has changed since its upload began, so the upload was dropped.")
        is_last = end == file.size
        if news or (is_last and not file.received):
            with _explaining_failure(file.path):
                await store_piece(backend.blobs, keys, index, file.received_bytes, news, is_last=is_last)
            await upload_files.note_received(db, keys.upload_id, index, end, piece.crc32)


@contextmanager
def _explaining_failure(path: str) -> Iterator[None]:
    try:
        yield
    except GenericError as error:
        raise Unavailable("The blob store is not answering. Try again shortly.") from error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise TooLarge(f"The server's disk has no room for {path}. Make room, then upload it again.") from error
