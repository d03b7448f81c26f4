import time
from collections.abc import Callable
from typing import TypeVar

from gazenote.client.http import ApiError
from gazenote.errors import GazenoteError
from gazenote.schemas import ModelStatus

Report = Callable[[str], None]
"""Is told in a line what is going on."""

Result = TypeVar("Result")

_PATIENCE_S = 60
_LONGEST_PAUSE_S = 0.25


class Outage(GazenoteError):
    """A service that is needed is away."""


def ignore(_: str) -> None:
    pass


def require_working(model: ModelStatus) -> None:
    if model.state in ("failed", "unavailable"):
        raise (Outage if model.state == "unavailable" else GazenoteError)(model.message)


def persist(attempt: Callable[[], Result], report: Report) -> Result:
    """Sits out a restart of any service, but not a lasting outage."""
    give_up_at = None
    while True:
        try:
            return attempt()
        except (ApiError, Outage) as error:
            give_up_at = give_up_at or time.monotonic() + _PATIENCE_S
            refused = isinstance(error, ApiError) and not error.is_outage
            if refused or time.monotonic() > give_up_at:
                raise
            report(str(error))
        time.sleep(_LONGEST_PAUSE_S)


def wait_until(is_done: Callable[[], bool], report: Report) -> None:
    pause_s = 0.02
    while not persist(is_done, report):
        time.sleep(pause_s)
        pause_s = min(_LONGEST_PAUSE_S, pause_s * 1.3)
