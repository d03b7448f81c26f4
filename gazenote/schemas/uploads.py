"""Files on their way to becoming recordings."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from gazenote.schemas.base import Count, Input, Name, Output, Prose, RelativePath

MAX_UPLOAD_FILES = 100_000
MAX_FILE_BYTES = 200 * 2**30
MAX_PIECE_BYTES = 32 * 2**20


class Paths(Input):
    paths: list[Annotated[str, Field(max_length=2**16)]] = Field(max_length=MAX_UPLOAD_FILES)


class WantedPaths(Output):
    files: list[int] = Field(description="Indices of the paths that are worth listing in an upload.")
    archives: list[int] = Field(description="Indices of the zips to open, whose files may be.")


class FileToUpload(Input):
    path: RelativePath
    size: Count


class NewUpload(Input):
    files: list[FileToUpload] = Field(min_length=1)
    name: Name | None = Field(None, description="For a single recording, in place of its folder's name.")
    names: dict[Prose, Name] = Field(
        {}, description="For several, by their folder's path, with `//NAME` after it for one of a table's recordings."
    )
    resume: bool = Field(
        False,
        description="Go on from your earlier upload of the same paths and sizes, if there is one. Then send a last"
        " piece, even an empty one, of every file in `received`, so that its content is compared.",
    )


class Piece(Input):
    offset: Count = Field(description="Where in the file it starts. No more than has been received.")
    crc32: int = Field(ge=0, lt=2**32, description="Of the file from its start to the piece's end.")


class UploadOutcome(Output):
    recording_id: UUID
    duplicate: bool = Field(description="The project had this recording already, and keeps it as it was.")


class Upload(Output):
    id: UUID
    state: Literal["receiving", "scanning", "done"]
    wanted: list[int] = Field(description="Indices of the files still to send. Others are of no use to gazenote.")
    received: dict[int, int] = Field(
        description="While receiving: the bytes that have arrived of each file that is of use, by its index."
    )
    outcomes: list[UploadOutcome] = Field(
        description="Grows as the recordings are read. What could not be read is a failed recording."
    )
    warning: str | None = Field(None, description="About the listing, in the answer to it.")


class UnfinishedUpload(Output):
    id: UUID
    name: str
    received_bytes: int
    total_bytes: int
