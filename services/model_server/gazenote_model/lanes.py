"""Each kind of torch work has a thread and a bounded queue of its own, so that none waits for another."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar, TypeVarTuple

import torch

from gazenote.model import MAX_CALLS
from gazenote_model.errors import Overloaded

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Lane:
    def __init__(self, name: str, core_count: int, turns_at_once: int = 1) -> None:
        self._name = name
        self._thread = ThreadPoolExecutor(1, name, initializer=_use_cores, initargs=(core_count,))
        self._turns = asyncio.Semaphore(turns_at_once)
        self._call_count = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """A call loads its data only in its turn, so that waiting calls hold next to no memory."""
        if self._call_count >= MAX_CALLS:
            raise Overloaded(f"{MAX_CALLS} calls are waiting for {self._name} already. Try again shortly.")
        self._call_count += 1
        try:
            async with self._turns:
                yield
        finally:
            self._call_count -= 1

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)


def _use_cores(count: int) -> None:
    # A thread's first use of torch adopts the count that any thread set last, so that use must come before ours.
    torch.get_num_threads()
    torch.set_num_threads(count)
