"""Which of some intervals a recording has already."""

from collections import defaultdict
from collections.abc import Iterable
from math import floor

from gazenote.names import name_key
from gazenote.schemas import Interval
from gazenote_api.store.intervals import Span

_SAME_WITHIN_MS = 0.01  # a spreadsheet drops the last digits


class Known:
    """Finds an interval with the same kind, name and times."""

    def __init__(self, intervals: Iterable[Interval | Span] = ()) -> None:
        self._by_start: dict[tuple[str, str, int], list[Interval | Span]] = defaultdict(list)
        for interval in intervals:
            self.add(interval)

    def add(self, interval: Interval | Span) -> None:
        self._by_start[interval.kind, name_key(interval.name), floor(interval.start_ms)].append(interval)

    def find(self, span: Interval | Span) -> Interval | Span | None:
        name = name_key(span.name)
        for start in {floor(span.start_ms - _SAME_WITHIN_MS), floor(span.start_ms + _SAME_WITHIN_MS)}:
            for known in self._by_start.get((span.kind, name, start), ()):
                if max(abs(known.start_ms - span.start_ms), abs(known.end_ms - span.end_ms)) <= _SAME_WITHIN_MS:
                    return known
        return None
