"""Which of the listed files are wanted, and whether they can be taken."""

import hashlib
import json
from collections import Counter
from pathlib import PurePosixPath

from gazenote.errors import BadInput
from gazenote.schemas import MAX_FILE_BYTES, MAX_UPLOAD_FILES, FileToUpload, NewUpload
from gazenote.vendor_files import VIDEO_SUFFIXES, is_archive, is_wanted


class Listing:
    def __init__(self, new: NewUpload) -> None:
        self.wanted = {index: file for index, file in enumerate(new.files) if is_wanted(PurePosixPath(file.path))}
        files = list(self.wanted.values())
        _require_limits(files)
        self.warning = _about_zips(new.files)
        if self.warning and not any(PurePosixPath(file.path).suffix.lower() in VIDEO_SUFFIXES for file in files):
            raise BadInput(self.warning)
        described = [(index, file.path, file.size) for index, file in self.wanted.items()]
        self.digest = hashlib.sha256(json.dumps(described).encode()).hexdigest()


def _require_limits(files: list[FileToUpload]) -> None:
    if len(files) > MAX_UPLOAD_FILES:
        raise BadInput(f"These are {len(files):,} files, and the limit is {MAX_UPLOAD_FILES:,}. Upload fewer at once.")
    counts = Counter(file.path for file in files)
    for file in files:
        if (count := counts[file.path]) > 1:
            raise BadInput(f"{file.path} is listed {count} times. Upload the folders that hold these files instead.")
        if file.size > MAX_FILE_BYTES:
            raise BadInput(f"{file.path} is larger than the limit of {MAX_FILE_BYTES // 2**30} GB for one file.")


def _about_zips(files: list[FileToUpload]) -> str | None:
    path = next((file.path for file in files if is_archive(PurePosixPath(file.path))), None)
    return path and (
        f"{path} is not taken: zips are opened on your side, so that eye videos stay there."
        " List and send the files in it, or give the zip to `gazenote import` or to the project's page."
    )
