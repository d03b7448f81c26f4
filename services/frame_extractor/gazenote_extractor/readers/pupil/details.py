"""The small files that describe a recording."""

from typing import Annotated, TypeVar

import msgspec

from gazenote.errors import BadInput
from gazenote_extractor.files import File, Folder

_MAX_BYTES = 2**24

_Content = TypeVar("_Content")


class Info(msgspec.Struct):
    """What gazenote uses of info.json, info.player.json and their kin."""

    recording_id: str | None = None
    recording_uuid: str | None = None
    wearer_id: str | None = None
    start_time: Annotated[int, msgspec.Meta(ge=0, lt=2**63 - 1)] | None = None  # ns
    app_version: str | None = None
    recording_software_version: str | None = None
    data_format_version: str | None = None
    gaze_offset: tuple[float, float] | None = None
    module_serial_number: str | int | None = None
    glasses_serial_number: str | int | None = None


class Wearer(msgspec.Struct):
    uuid: str | None = None
    name: str | None = None


def read_small(source: File) -> bytes:
    with source.open() as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise BadInput(f"{source.shown} is larger than {_MAX_BYTES >> 20} MB, which is the limit for such a file.")
    return content


def read_json(source: File, kind: type[_Content]) -> _Content:
    try:
        return msgspec.json.decode(read_small(source).decode("utf-8-sig", "replace"), type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise damaged(source, error) from error


def read_msgpack(source: File, kind: type[_Content]) -> _Content:
    try:
        return msgspec.msgpack.decode(read_small(source), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise damaged(source, error) from error


def damaged(source: File, cause: object) -> BadInput:
    return BadInput(f"{source.shown} is damaged or in an unknown layout ({cause}). Copy it again.")


def present(*files: File | None) -> list[File]:
    return [file for file in files if file]


def first_found(folder: Folder, *names: str) -> File | None:
    return next(filter(None, map(folder.find, names)), None)


def with_content(file: File | None) -> File | None:
    """Pupil's programs leave empty files for what was switched off."""
    return file if file and file.path.stat().st_size else None
