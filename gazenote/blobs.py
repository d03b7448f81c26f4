"""The blob store, a folder or S3. Reads and writes are obstore's own; a missing key raises FileNotFoundError."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from obstore.store import LocalStore, ObjectStore, from_url

# S3 takes at most 10,000 parts, and an uploaded file has up to 200 GB.
_PART_BYTES = 23 * 2**20


def open_store(url: str) -> ObjectStore:
    """`url` is `s3://BUCKET/PREFIX` or a folder's path."""
    return from_url(url) if "://" in url else LocalStore(url, automatic_cleanup=True, mkdir=True)


def local_path(store: ObjectStore, key: str) -> Path | None:
    """None unless the store is a folder."""
    return store.prefix / key if isinstance(store, LocalStore) and store.prefix else None


async def put_large(store: ObjectStore, key: str, content: AsyncIterator[bytes]) -> None:
    """All or nothing, with little of it in memory."""
    await store.put_async(key, content, chunk_size=_PART_BYTES, max_concurrency=2)


async def read_blob(store: ObjectStore, key: str) -> bytes:
    return bytes(await (await store.get_async(key)).bytes_async())


def read_blob_now(store: ObjectStore, key: str) -> bytes:
    return bytes(store.get(key).bytes())


def make_local(store: ObjectStore, key: str, path: Path) -> None:
    """Makes a blob readable at `path`, with no copy if the store is a folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if stored := local_path(store, key):
        path.symlink_to(stored.resolve(strict=True))
    else:
        with path.open("wb") as file:
            file.writelines(store.get(key))


async def make_durable(store: ObjectStore, key_or_prefix: str) -> None:
    """Call before the database refers to blobs that cannot be made again. obstore does not sync a folder's files."""
    if stored := local_path(store, key_or_prefix):
        await asyncio.to_thread(_sync, stored)


def _sync(top: Path) -> None:
    for path in (*top.rglob("*"), top, top.parent):
        with suppress(FileNotFoundError):  # another writer's temporary file
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


async def delete_under(store: ObjectStore, prefix: str) -> None:
    async for batch in store.list(prefix):
        await store.delete_async([blob["path"] for blob in batch])
