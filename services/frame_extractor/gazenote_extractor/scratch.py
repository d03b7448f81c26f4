"""Room for what is unpacked. It is on a disk, as /tmp is often held in memory."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import platformdirs
from filelock import FileLock, Timeout

_PREFIX = "gazenote-unpacked-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Is removed at the end. What a killed process left is removed by the next."""
    parent = Path(os.environ.get("GAZENOTE_UNPACK_DIR") or platformdirs.user_cache_path("gazenote")).absolute()
    parent.mkdir(parents=True, exist_ok=True)
    for left in parent.glob(f"{_PREFIX}*.lock"):
        with suppress(Timeout, PermissionError), FileLock(left, blocking=False):
            _remove(left)
    lock = parent / f"{_PREFIX}{uuid4().hex}.lock"
    with _unwinding_on_signals(), FileLock(lock):
        try:
            lock.with_suffix("").mkdir(mode=0o700)
            yield lock.with_suffix("")
        finally:
            _remove(lock)


def _remove(lock: Path) -> None:
    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
    lock.unlink(missing_ok=True)


def _unwinding_on_signals() -> ExitStack:
    """By default, `kill` and a closed terminal end a process without its `finally` blocks."""
    restoring = ExitStack()
    for number in signal.SIGTERM, signal.SIGHUP:
        if threading.current_thread() is threading.main_thread() and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
            restoring.callback(signal.signal, number, signal.SIG_DFL)
    return restoring
