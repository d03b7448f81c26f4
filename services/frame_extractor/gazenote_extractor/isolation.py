"""Runs work in a child process, so that a decoder's crash or stall ends one job, and cancelling really stops it."""

import asyncio
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

from gazenote.errors import BadInput, GazenoteError
from gazenote_extractor import heartbeat

log = logging.getLogger(__name__)

STALL_S = 600  # fetching a long video from S3 gives no sign of life

# macOS's system libraries, which FFmpeg loads, do not survive a fork.
if sys.platform == "darwin":
    _CONTEXT = multiprocessing.get_context("spawn")
else:
    _CONTEXT = multiprocessing.get_context("forkserver")

_DONE = "done"


def preload(module: str) -> None:
    """Has children start with the module imported. Returns once they can."""
    _CONTEXT.set_forkserver_preload([module])
    process = _CONTEXT.Process()
    process.start()
    process.join()


async def run_isolated(
    work: Callable[[Path], None], on_count: Callable[[int], None], *, niceness: int = 0, stall_s: float = STALL_S
) -> None:
    """Calls `work` with an empty folder. Raises its BadInput, or a GazenoteError for any other failure."""
    receiver, sender = _CONTEXT.Pipe(duplex=False)
    with receiver, tempfile.TemporaryDirectory(prefix="gazenote-job-") as scratch:
        process = _CONTEXT.Process(target=_child, args=(work, Path(scratch), sender, niceness), daemon=True)
        with sender:
            process.start()
        try:
            while (message := await asyncio.wait_for(_receive(receiver), stall_s)) != _DONE:
                if isinstance(message, GazenoteError):
                    raise message
                if isinstance(message, int):
                    on_count(message)
        except TimeoutError:
            raise GazenoteError(f"The frame extractor made no progress for {stall_s:g} seconds.") from None
        except EOFError:
            raise GazenoteError("The frame extractor crashed. The video may be damaged, or memory ran out.") from None
        finally:
            process.kill()
            process.join()
            process.close()


async def _receive(receiver: Connection) -> object:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(receiver.fileno(), readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(receiver.fileno())
    return receiver.recv()


def _child(work: Callable[[Path], None], scratch: Path, sender: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the service stops its children
    os.nice(niceness)
    threading.Thread(target=_exit_with_parent, args=(scratch,), daemon=True).start()
    heartbeat.listen(sender.send)
    try:
        work(scratch)
    except BadInput as error:
        sender.send(error)
    except Exception as error:
        log.exception("A job failed")
        cause = getattr(error, "strerror", None) or type(error).__name__  # the whole text can hold the server's paths
        sender.send(GazenoteError(f"The frame extractor failed ({cause}). Its log has the details."))
    else:
        sender.send(_DONE)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _exit_with_parent(scratch: Path) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)
