import asyncio
from typing import get_args

from gazenote.bus import Bus
from gazenote.extraction import JobKind
from gazenote.lifecycle import run_until_stopped
from gazenote.settings import BusSettings
from gazenote_extractor.isolation import preload
from gazenote_extractor.service import Extractor


async def serve(settings: BusSettings) -> None:
    bus = Bus(settings.nats_url.get_secret_value())
    bus.answer_pings("extractor")
    extractor = Extractor(bus, settings.blob_url)
    await run_until_stopped(bus.run(), *map(extractor.serve, get_args(JobKind)))


def main() -> None:
    settings = BusSettings()
    settings.start_logging()
    preload("gazenote_extractor.jobs")
    asyncio.run(serve(settings))


if __name__ == "__main__":
    main()
