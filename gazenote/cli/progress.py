import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOG_EVERY_S = 10


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """On standard error: one changing line in a terminal, and a line now and then in a log."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            yield lambda message: status.update(Text(message))
        return

    logged_at = time.monotonic()

    def log(message: str) -> None:
        nonlocal logged_at
        if time.monotonic() - logged_at > _LOG_EVERY_S:
            logged_at = time.monotonic()
            print(message, file=sys.stderr)

    yield log
