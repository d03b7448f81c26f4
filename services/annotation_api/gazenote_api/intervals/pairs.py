"""Intervals from pairs of a recording's events."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from gazenote.names import MAX_NAME_LENGTH, as_text, name_key, tidy
from gazenote.schemas import EventPairs, RecordingEvent
from gazenote_api.store.intervals import Span

_ROOM_FOR_A_COUNT = 10


@dataclass(frozen=True)
class Paired:
    spans: list[Span]
    unpaired_start_count: int
    unpaired_end_count: int


class _Mark(NamedTuple):
    time_ms: float
    text: str  # what the * matched


class _Pair(NamedTuple):
    number: int  # of its start among all starts, so that a lost end does not renumber the later ones
    start: _Mark
    end: _Mark


def pair(events: Sequence[RecordingEvent], wish: EventPairs, first_ms: float, last_ms: float) -> Paired:
    """`first_ms` and `last_ms` are the recording's start and end."""
    starts, ends = _marks(events, wish.start, rival=wish.end), _marks(events, wish.end, rival=wish.start)
    if wish.start is None:
        ends = ends[:1]
        found = [_Pair(1, _Mark(first_ms, ""), end) for end in ends]
    elif wish.end is None:
        starts = starts[-1:]
        found = [_Pair(1, start, _Mark(last_ms, "")) for start in starts]
    elif name_key(wish.start) != name_key(wish.end):
        found = [*_matching(starts, ends, by_text="*" in wish.start and "*" in wish.end)]
    else:
        starts, ends = (starts[::2], starts[1::2]) if wish.alternate else (starts, [])
        in_turn = zip(starts, ends, strict=False) if wish.alternate else pairwise(starts)
        found = [_Pair(number, *marks) for number, marks in enumerate(in_turn, 1)]
    found = sorted(one for one in found if one.start.time_ms < one.end.time_ms)
    spans = [
        Span(wish.kind, name, wish.reason, one.start.time_ms, one.end.time_ms)
        for one, name in zip(found, _names(found, wish), strict=True)
    ]
    return Paired(spans, max(0, len(starts) - len(found)), max(0, len(ends) - len(found)))


def _marks(events: Sequence[RecordingEvent], name: str | None, rival: str | None) -> list[_Mark]:
    """An event that fits both names, as `trial_1_end` fits `trial_*` and `trial_*_end`, goes to the closer one."""
    if name is None:
        return []
    pattern = _pattern(name)
    closer = _pattern(rival) if rival and _closeness(rival) > _closeness(name) else None
    texts = {
        event_name: tidy("".join(match.groups()))
        for event_name in {event.name for event in events}
        if (match := pattern.fullmatch(tidy(event_name))) and not (closer and closer.fullmatch(match.string))
    }
    marks = [_Mark(event.time_ms, texts[event.name]) for event in events if event.name in texts]
    return sorted(marks, key=lambda mark: mark.time_ms)


def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("(.*)".join(map(re.escape, name.split("*"))), re.IGNORECASE)


def _closeness(name: str) -> tuple[bool, int]:
    return "*" not in name, len(name)


def _matching(starts: list[_Mark], ends: list[_Mark], *, by_text: bool) -> Iterator[_Pair]:
    """Of two starts before an end the later one counts, as for a trial that was begun again."""
    waiting: dict[str, tuple[int, _Mark]] = {}
    # Ends have the number 0, and so come before a start at the same time.
    in_order = sorted([*enumerate(starts, 1), *((0, end) for end in ends)], key=lambda it: (it[1].time_ms, it[0]))
    for number, mark in in_order:
        key = name_key(mark.text) if by_text else ""
        if number:
            waiting[key] = number, mark
        elif key in waiting:
            yield _Pair(*waiting.pop(key), mark)


def _names(found: list[_Pair], wish: EventPairs) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for one in found:
        text = one.start.text or one.end.text
        name = (wish.name or _usual_name(wish, text)).replace("*", text or str(one.number))
        name = tidy(as_text(name)[: MAX_NAME_LENGTH - _ROOM_FOR_A_COUNT])
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


def _usual_name(wish: EventPairs, text: str) -> str:
    if wish.kind == "exclusion" and not (wish.start and wish.end):
        return f"after {wish.start}" if wish.start else f"before {wish.end}"
    return "*" if text else f"{wish.kind} *"
