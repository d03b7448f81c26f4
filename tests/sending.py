"""For tests of uploads: a connection that breaks, large recordings and zips."""

import random
import socket
import socketserver
import threading
import zipfile
from contextlib import suppress

from tests.api.helpers import write_recording
from tests.stack import eventually

MB = 2**20


class Relay(socketserver.ThreadingTCPServer):
    """Stands between a client and the stack, and counts what the client sends."""

    daemon_threads = True

    def __init__(self, stack):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.target = ("127.0.0.1", stack.port)
        self.sent_bytes = 0
        self.has_broken = threading.Event()
        self._break_at, self._is_lasting = None, False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def break_after(self, size, *, lasting=False):
        """Drops the connection on which that much more has been sent. If `lasting`, no later piece passes either."""
        self.has_broken.clear()
        self._break_at, self._is_lasting = self.sent_bytes + size, lasting

    def mend(self):
        self._break_at, self.sent_bytes = None, 0

    def lets_pass(self, data):
        self.sent_bytes += len(data)
        if self._break_at is None or self.sent_bytes < self._break_at:
            return True
        if self.has_broken.is_set():
            return not (self._is_lasting and data.startswith(b"PATCH"))
        self.has_broken.set()
        return False


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.target) as server:
            threading.Thread(target=_pump, args=(server, self.request, bool), daemon=True).start()
            _pump(self.request, server, self.server.lets_pass)


def _pump(source, target, lets_pass):
    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with suppress(OSError):
        while (data := source.recv(2**16)) and lets_pass(data):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def write_large_recording(folder, size=6 * MB, seed=0):
    """Its video ends in a box of noise, which players pass over."""
    with (write_recording(folder, count=2) / "video.mp4").open("ab") as video:
        video.write((size + 8).to_bytes(4) + b"free" + random.Random(seed).randbytes(size))
    return folder


def files_of(folder, prefix=""):
    return {prefix + path.name: path.read_bytes() for path in folder.iterdir()}


def write_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    """`files` are contents by name or ZipInfo."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def blobs_of(stack, project):
    return [path for path in (stack.data / "blobs" / str(project.id)).rglob("*") if path.is_file()]


def kept_blobs_of(stack, project):
    """Those that are not on the list to be deleted."""
    discarded = tuple(row["key"] for row in stack.sql("SELECT key FROM discarded_blobs"))
    keys = [path.relative_to(stack.data / "blobs").as_posix() for path in blobs_of(stack, project)]
    folders = tuple(key for key in discarded if key.endswith("/"))
    return [key for key in keys if key not in discarded and not key.startswith(folders)]


def stored_video(stack, project, name):
    eventually(lambda: [r for r in project.recordings() if r.name == name and r.state == "ready"])
    (row,) = stack.sql("SELECT videos -> 0 ->> 'key' FROM recordings WHERE id = $1", project.recording(name).id)
    return (stack.data / "blobs" / row[0]).read_bytes()
