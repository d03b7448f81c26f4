"""Says how far an import's bytes are, how fast they go and how long the rest will take."""

import threading
import time
from collections import deque

from gazenote.client.waiting import Report

_WINDOW_S = 10


class Meter:
    def __init__(self, total_bytes: int, report: Report) -> None:
        self._total_bytes = total_bytes
        self._report = report
        self._title = ""
        self._done_bytes = 0
        self._sent = deque([(time.monotonic(), 0)])  # when, and how many bytes by then
        self._lock = threading.Lock()

    def start(self, title: str, done_bytes: int) -> None:
        self._title, self._done_bytes = title, done_bytes

    def advance(self, size: int, was_sent: bool) -> None:
        with self._lock:
            self._done_bytes += size
            amount = f"{_bytes(self._done_bytes)} of {_bytes(self._total_bytes)}"
            if was_sent and size:
                self._report(f"Uploading {self._title}: {amount}, {self._pace(size)}")
            elif size:
                self._report(f"Comparing {self._title} with what was sent before: {amount}")

    def _pace(self, size: int) -> str:
        now = time.monotonic()
        self._sent.append((now, self._sent[-1][1] + size))
        while len(self._sent) > 2 and self._sent[0][0] < now - _WINDOW_S:
            self._sent.popleft()
        since, sent_before = self._sent[0]
        rate = (self._sent[-1][1] - sent_before) / max(now - since, 1e-3)
        left_s = (self._total_bytes - self._done_bytes) / rate
        return f"{_bytes(rate)}/s, {f'{left_s:.0f} s' if left_s < 90 else f'{left_s / 60:.0f} min'} left"


def _bytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
