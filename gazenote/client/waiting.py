import time
from collections.abc import Callable

from gazenote.client.http import ApiError
from gazenote.errors import GazenoteError

Report = Callable[[str], None]
"""Is told in a line what is going on."""

_PATIENCE_S = 60


class Outage(GazenoteError):
    """A service that is needed is away."""


def ignore(_: str) -> None:
    pass


def wait_until(is_done: Callable[[], bool], report: Report) -> None:
    """Asks often at first. Sits out a restart of any service, but not a lasting outage."""
    pause_s = 0.02
    last_well = time.monotonic()
    while True:
        try:
            if is_done():
                return
            last_well = time.monotonic()
        except (ApiError, Outage) as error:
            refused = isinstance(error, ApiError) and not error.is_outage
            if refused or time.monotonic() - last_well > _PATIENCE_S:
                raise
            report(str(error))
        time.sleep(pause_s)
        pause_s = min(0.25, pause_s * 1.3)
