import asyncio
import signal
from collections.abc import Coroutine
from typing import Any


async def run_until_stopped(*loops: Coroutine[Any, Any, None]) -> None:
    """Runs a service's loops until SIGINT or SIGTERM cancels them, or one of them raises."""
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(loop) for loop in loops]
        await stopped.wait()
        for task in tasks:
            task.cancel()
