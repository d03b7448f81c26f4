import asyncio
import logging
import os

from gazenote.errors import GazenoteError
from gazenote.lifecycle import run_until_stopped
from gazenote_model.settings import ModelSettings

log = logging.getLogger("gazenote_model")


def main() -> None:
    settings = ModelSettings()
    settings.start_logging()
    # OpenMP reads this when torch is imported. Its idle threads would otherwise spin on cores that other lanes need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from gazenote_model.server import serve

    status = 0
    try:
        asyncio.run(run_until_stopped(serve(settings)))
    except* GazenoteError as failures:
        for error in failures.exceptions:
            log.error("%s: %s", type(error.__cause__).__name__, error.__cause__)
            log.error("%s", error)
        status = 1
    # A normal exit would wait for the lanes, and a download or a training cannot be interrupted.
    logging.shutdown()
    os._exit(status)


if __name__ == "__main__":
    main()
