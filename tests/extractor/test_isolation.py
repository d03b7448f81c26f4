import asyncio
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from gazenote.errors import BadInput, GazenoteError
from gazenote_extractor.heartbeat import beat
from gazenote_extractor.isolation import run_isolated


def run(work, **options):
    counts = []
    asyncio.run(run_isolated(work, counts.append, **options))
    return counts


def report_niceness(scratch):
    beat(os.nice(0))


def crash(scratch):
    os.kill(os.getpid(), signal.SIGKILL)


def fail(error, scratch):
    raise error


def hang(scratch):
    print(os.getpid(), scratch, flush=True)
    beat(os.getpid())
    time.sleep(600)


def test_work_runs_niced_and_reports_its_progress():
    assert run(report_niceness, niceness=3) == [min(19, os.nice(0) + 3)]


def test_bad_input_keeps_its_message():
    with pytest.raises(BadInput, match=r"^a\.csv is empty$"):
        run(partial(fail, BadInput("a.csv is empty")))


@pytest.mark.parametrize(
    ("work", "stall_s", "message"),
    [
        (crash, 100, "crashed"),
        (hang, 0.5, "no progress for 0.5 seconds"),
        (partial(fail, OSError(28, "No space left", "/srv/blobs")), 100, r"failed \(No space left\)"),
    ],
)
def test_other_failures_end_as_errors_that_are_not_the_inputs_fault(work, stall_s, message):
    with pytest.raises(GazenoteError, match=message) as caught:
        run(work, stall_s=stall_s)
    assert not isinstance(caught.value, BadInput)


def test_cancelling_ends_the_child():
    async def start_and_cancel():
        pids = asyncio.Queue()
        task = asyncio.create_task(run_isolated(hang, pids.put_nowait))
        pid = await pids.get()
        task.cancel()
        await asyncio.wait([task])
        return pid

    assert not psutil.pid_exists(asyncio.run(start_and_cancel()))


def test_a_child_and_its_files_do_not_outlive_a_killed_service():
    script = f"from {__name__} import hang, run; run(hang)"
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, stdout=subprocess.PIPE, text=True) as service:
        _, scratch = service.stdout.readline().strip().split(" ", 1)
        service.kill()
        service.communicate(timeout=60)  # returns once every process that inherited the pipe has ended

    assert not Path(scratch).exists()
