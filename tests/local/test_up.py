import os
import shutil
import signal
import stat
import subprocess
import sys

import httpx
import psutil
import pytest

from tests.stack import Stack, eventually, exported


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    """Keeps the tests' register of running instances apart from the user's."""
    return {"XDG_STATE_HOME": str(tmp_path_factory.mktemp("state"))}


def descendants(stack):
    return psutil.Process(stack.launcher.pid).children(recursive=True)


def alive(processes):
    return [p for p in psutil.wait_procs(processes, timeout=5)[1] if p.status() != psutil.STATUS_ZOMBIE]


def test_a_first_start_has_the_demo_and_all_is_there_again_after_any_stop(stack, tmp_path, state):
    with Stack(tmp_path / "my data", demo=True, environment=state) as own:
        assert [httpx.get(f"{s.url}/readyz").status_code for s in (own, stack)] == [200, 200], "side by side"
        assert httpx.get(f"{own.url}/api/v1/me", headers=stack.http.headers).status_code == 401

        found = own.cli("next", "demo", "-n", "2", environment=state | {"GAZENOTE_URL": "", "GAZENOTE_TOKEN": ""})
        assert len(found.stdout.splitlines()) == 3

        demo = own.client.project("Demo")
        assert {recording.state for recording in demo.recordings()} == {"ready"}
        demo.label({demo.fixations("P01").ids[0]: None})
        labels = [row["aoi"] for row in exported(demo)]
        assert 0 < sum(map(bool, labels)) < len(labels)

        children = descendants(own)
        own.launcher.send_signal(signal.SIGINT)
        assert own.launcher.wait() == 0
        assert not alive(children)
        own.start()

        children = descendants(own)
        own.launcher.kill()
        own.start()
        assert not alive(children)
        assert [row["aoi"] for row in exported(demo)] == labels


def test_a_start_under_nohup_keeps_going_and_leaves_the_users_own_demo_alone(stack, tmp_path, state):
    without_encoder = state | {"GAZENOTE_ENCODER_FILE": "/no/such/file"}
    (tmp_path / "data").mkdir()
    shutil.copy(stack.data / "processes.json", tmp_path / "data")  # as in a copy of a folder that is in use
    other_api = stack.process("api")

    with Stack(tmp_path / "data", environment=without_encoder) as own:
        assert other_api.is_running()
        assert "/no/such/file" in own.output.read_text()
        mine = own.client.project("demo", create=True)
        assert mine.model().state == "unavailable"
        own.stop()

        command = ["nohup", sys.executable, "-m", "gazenote", "up", "--data", own.data, "--port", str(own.port)]
        own.launcher = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | without_encoder)
        next(line for line in own.launcher.stdout if line.startswith(b"Sign in"))
        own.launcher.stdout.close()
        own.launcher.send_signal(signal.SIGHUP)
        own.kill("extractor")

        eventually(lambda: httpx.get(f"{own.url}/readyz").json()["missing"] == ["model_server"])
        assert mine.recordings() == []


def test_only_this_user_on_this_machine_is_let_in(stack):
    children = psutil.Process(stack.launcher.pid).children()
    listening = [c.laddr.ip for p in children for c in p.net_connections() if c.status == psutil.CONN_LISTEN]
    assert len(listening) == 4
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    for name in ("token", "secrets", "blobs", "postgres", "nats", "logs"):
        assert stat.S_IMODE((stack.data / name).stat().st_mode) & 0o077 == 0, name


def test_a_taken_folder_or_port_is_refused(stack, tmp_path):
    assert "already running" in stack.cli("up", "--data", stack.data, check=False).stderr
    assert f"port {stack.port}" in stack.cli("up", "--data", tmp_path, "--port", stack.port, check=False).stderr
    assert httpx.get(f"{stack.url}/readyz").status_code == 200


def test_the_command_line_starts_without_heavy_imports():
    code = (
        "import sys, gazenote.cli, gazenote.client; print({'torch', 'av', 'cv2', 'numpy', 'grpc'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
