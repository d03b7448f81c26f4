import asyncio

import torch
from obstore.store import MemoryStore

from gazenote_model.features import Block, FeatureStore

BLOCK = Block(torch.ones(100), torch.ones(1, dtype=torch.bool))


async def readable(features, keys):
    return [keys[index] async for blocks in features.read_in_groups(keys) for index in blocks]


def test_memory_holds_only_the_most_recently_used_blocks():
    async def scenario():
        store = MemoryStore()
        features = FeatureStore(store, memory_limit_bytes=2 * BLOCK.size_bytes)
        for key in "abba":
            await features.write(key, BLOCK)
        await readable(features, "b")
        await features.write("c", BLOCK)
        store.delete(list("abc"))
        return await readable(features, "abc")

    assert asyncio.run(scenario()) == ["b", "c"]


def test_what_another_replica_embeds_later_is_found():
    async def scenario():
        store, keys = MemoryStore(), [str(index) for index in range(40)]
        reader, writer = FeatureStore(store, 1 << 20), FeatureStore(store, 0)
        before = await readable(reader, keys)
        await writer.write("37", BLOCK)
        return before, await readable(reader, keys)

    assert asyncio.run(scenario()) == ([], ["37"])
