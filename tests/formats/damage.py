"""Damages a recording's files in the ways that disks, copies and editors do."""

import gzip
import json
import shutil
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

from gazenote.errors import BadInput
from gazenote.vendor_files import VIDEO_SUFFIXES
from gazenote_extractor.discovery import find_recordings
from gazenote_extractor.inspection import inspect_recording
from gazenote_extractor.recording import read_recording

_JSON_VALUES = [None, True, 0, -1, 10**30, 1e308, float("nan"), "", "text", "../up", "\ud800", [], [None], [[1]], {}]
_CELLS = [b"", b"-", b"-1", b"0", b"1e999", b"nan", b"9" * 30, b"text", b'"', b"1,5", b"\xff"]


def cut_off(content, random):
    return content[: random.randint(0, len(content))]


def change_bytes(content, random):
    changed = bytearray(content)
    for _ in range(random.randint(1, 8) if content else 0):
        changed[random.randrange(len(changed))] = random.randrange(256)
    return bytes(changed)


def empty(content, random):
    return b""


def drop_lines(content, random):
    lines = content.splitlines(keepends=True)
    start = random.randint(0, len(lines))
    return b"".join(lines[:start] + lines[start + random.choice([1, 3, len(lines)]) :])


def swap_lines(content, random):
    lines = content.splitlines(keepends=True) or [b""]
    one, other = random.randrange(len(lines)), random.randrange(len(lines))
    lines[one], lines[other] = lines[other], lines[one]
    return b"".join(lines)


def change_value(content, random):
    """Of a JSON file, of one of its lines, or of a table."""
    with suppress(ValueError):
        return json.dumps(_with_other_value(json.loads(content), random)).encode()
    lines = content.split(b"\n")
    row = random.randrange(len(lines))
    try:
        lines[row] = json.dumps(_with_other_value(json.loads(lines[row]), random)).encode()
    except ValueError:
        delimiter = b"\t" if b"\t" in lines[row] else b","
        cells = lines[row].split(delimiter)
        cells[random.randrange(len(cells))] = random.choice(_CELLS)
        lines[row] = delimiter.join(cells)
    return b"\n".join(lines)


def _with_other_value(value, random):
    if not isinstance(value, dict | list) or not value or random.random() < 0.1:
        return random.choice(_JSON_VALUES)
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _with_other_value(value[key], random)
    return value


def remove(content, random):
    return None


DAMAGES = [change_value, change_bytes, cut_off, drop_lines, swap_lines, empty, remove]


def damage(path, change, random):
    content, is_packed = path.read_bytes(), False
    if path.suffix == ".gz" and change is not remove and random.random() < 0.8:
        with suppress(Exception):  # an earlier damage may have broken it
            content, is_packed = gzip.decompress(content), True
    content = change(content, random)
    path.unlink()
    if content is not None:
        path.write_bytes(gzip.compress(content) if is_packed else content)


def read_everything(folder):
    """Lets any error through that is not BadInput, and any of NumPy's warnings, which would reach the terminal."""
    with warnings.catch_warnings(), suppress(BadInput):
        warnings.simplefilter("error", RuntimeWarning)
        for found in find_recordings(folder):
            inspect_recording(found).model_dump_json()
        for found in find_recordings(folder):
            with suppress(BadInput):
                recording = read_recording(found.reader)
                recording.fixations.model_dump_json(), recording.source.model_dump_json()


def check_damage(folder, examples=30):
    """Asserts that damaged copies of a small, whole recording give a result or BadInput. `folder` stays as it is."""
    assert all(inspect_recording(found).can_import for found in find_recordings(folder))
    files = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    files += [path for path in files if path.suffix not in VIDEO_SUFFIXES] * 2
    steps = st.lists(st.tuples(st.sampled_from(files), st.sampled_from(DAMAGES)), min_size=1, max_size=2)

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(steps, st.randoms(use_true_random=True))
    def check(steps, random):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(folder, Path(scratch, folder.name), copy_function=shutil.copyfile)
            for path, change in steps:
                note(f"{change.__name__}: {path}")
                if (copy / path).exists():
                    damage(copy / path, change, random)
            read_everything(copy)

    check()
