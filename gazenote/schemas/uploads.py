"""Files on their way to becoming recordings."""

from typing import Literal
from uuid import UUID

from pydantic import Field

from gazenote.schemas.base import Input, Name, Output, RelativePath

MAX_UPLOAD_FILES = 100_000
MAX_FILE_BYTES = 200 * 2**30


class FileToUpload(Input):
    path: RelativePath
    size: int = Field(ge=0, le=MAX_FILE_BYTES)


class NewUpload(Input):
    files: list[FileToUpload] = Field(min_length=1, max_length=MAX_UPLOAD_FILES)
    name: Name | None = Field(None, description="For a single recording, in place of its folder's name.")


class UploadOutcome(Output):
    recording_id: UUID
    duplicate: bool = Field(description="The project had this recording already, and keeps it as it was.")


class Upload(Output):
    id: UUID
    state: Literal["receiving", "scanning", "done"]
    wanted: list[int] = Field(description="Indices of the files still to send. Others are of no use to gazenote.")
    outcomes: list[UploadOutcome] = Field(description="Once done. What could not be read is a failed recording.")
