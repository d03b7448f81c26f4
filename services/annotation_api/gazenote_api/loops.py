"""Background loops that look for due work when woken, and every so often in case a wake-up was lost."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

log = logging.getLogger(__name__)


class Alarm:
    """Wakes any number of loops. A ring while one is busy makes it look again."""

    def __init__(self) -> None:
        self.next_ring = asyncio.Event()

    def ring(self) -> None:
        self.next_ring.set()
        self.next_ring = asyncio.Event()


async def repeat(step: Callable[[], Awaitable[bool | None]], alarm: Alarm | None = None, every_s: float = 1) -> None:
    """Runs `step` for ever, with no wait after it returns True. A step that raises is logged and tried again."""
    alarm = alarm or Alarm()
    while True:
        rung = alarm.next_ring
        try:
            if await step():
                continue
        except Exception:
            log.exception("Background work failed, and will be tried again")
            await asyncio.sleep(1)
        with suppress(TimeoutError):
            async with asyncio.timeout(every_s):
                await rung.wait()
