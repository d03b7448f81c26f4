from collections.abc import AsyncIterator
from uuid import UUID

from gazenote.blobs import make_durable
from gazenote.errors import BadInput
from gazenote.extraction import ScanTask, UploadListing
from gazenote.keys import UploadKeys
from gazenote.schemas import MAX_FILE_BYTES, FileToUpload, NewUpload, Upload
from gazenote_api.errors import Conflict
from gazenote_api.store import jobs, uploads
from gazenote_api.web.routing import PROJECT, Call, Routes

routes = Routes()

_UPLOAD = PROJECT + "/uploads/{upload_id:uuid}"
# S3 takes at most 10,000 parts.
_PART_BYTES = MAX_FILE_BYTES // 9000


@routes.on("POST", PROJECT + "/uploads", status=201)
async def create_upload(call: Call, project_id: UUID, body: NewUpload) -> Upload:
    """List the files of one or more recordings, and learn which of them to send."""
    async with call.backend.transaction() as db:
        return await uploads.get(db, project_id, await uploads.create(db, project_id, body))


@routes.on("GET", _UPLOAD)
async def get_upload(call: Call, project_id: UUID, upload_id: UUID) -> Upload:
    """What is still to send, or which recordings came of it."""
    return await uploads.get(call.db, project_id, upload_id)


@routes.on("PUT", _UPLOAD + "/files/{index:int}", takes="application/octet-stream")
async def put_file(call: Call, project_id: UUID, upload_id: UUID, index: int) -> None:
    """Send one wanted file."""
    file = await uploads.expected_file(call.db, project_id, upload_id, index)
    key = UploadKeys(project_id, upload_id).file(index)
    content = _exactly(file, call.request.stream())
    await call.backend.blobs.put_async(key, content, chunk_size=_PART_BYTES, max_concurrency=2)
    await make_durable(call.backend.blobs, key)
    await uploads.mark_received(call.db, upload_id, index)


@routes.on("POST", _UPLOAD + "/finish")
async def finish_upload(call: Call, project_id: UUID, upload_id: UUID) -> Upload:
    """Have the recordings in the files found and imported."""
    async with call.backend.change(project_id) as db:
        upload = await uploads.get(db, project_id, upload_id)
        if upload.state != "receiving":
            return upload
        files = await uploads.files(db, upload_id)
        if upload.wanted:
            raise Conflict(f"{next(file.path for file in files if file.index == upload.wanted[0])} has not arrived.")
        listing = UploadListing(files=files).model_dump_json().encode()
        await call.backend.blobs.put_async(UploadKeys(project_id, upload_id).listing, listing)
        await uploads.mark_scanning(db, upload_id)
        await jobs.queue(db, project_id, upload_id, ScanTask(upload_id=upload_id))
        return await uploads.get(db, project_id, upload_id)


@routes.on("DELETE", _UPLOAD)
async def cancel_upload(call: Call, project_id: UUID, upload_id: UUID) -> None:
    """Give up an upload that is not finished."""
    async with call.backend.change(project_id) as db:
        await uploads.cancel(db, project_id, upload_id)


async def _exactly(file: FileToUpload, stream: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    size = 0
    async for piece in stream:
        size += len(piece)
        if size > file.size:
            break
        yield piece
    if size != file.size:
        raise BadInput(f"{file.path}: what arrived is not the {file.size:,} bytes that were listed. Send it again.")
