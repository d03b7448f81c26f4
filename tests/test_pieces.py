import itertools
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from obstore.store import MemoryStore

from gazenote.blobs import open_store, read_blob_now
from gazenote.keys import UploadKeys
from gazenote.pieces import join_pieces, store_piece
from tests.stack import run_apart


@pytest.mark.parametrize("can_append", [True, False])
@settings(max_examples=20)
@given(files=st.lists(st.lists(st.binary(min_size=1, max_size=20), max_size=12), max_size=3))
def test_pieces_become_the_file_and_none_is_left(tmp_path_factory, can_append, files):
    store = open_store(str(tmp_path_factory.mktemp("blobs"))) if can_append else MemoryStore()
    upload = UploadKeys(uuid4(), uuid4())

    async def send():
        for index, pieces in enumerate(files):
            size = sum(map(len, pieces))
            for offset, piece in zip(itertools.accumulate(map(len, pieces), initial=0), pieces or [b""], strict=False):
                if size - offset > 1:  # as a server leaves it that stops before it has counted the piece
                    await store_piece(store, upload, index, offset, b"?" * (size - offset - 1), is_last=False)
                await store_piece(store, upload, index, offset, piece, is_last=offset + len(piece) == size)

    run_apart(send())
    for _ in range(2):
        join_pieces(store, upload, lambda: None)

    stored = {blob["path"]: read_blob_now(store, blob["path"]) for blob in store.list(upload.prefix).collect()}
    assert stored == {upload.file(index): b"".join(pieces) for index, pieces in enumerate(files)}
