import asyncio
from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, Request

from datamind.app.guard import is_multipart
from datamind.app.problems import malformed, problems
from datamind.app.services import Paged, Served, Services
from datamind.app.upload import FILE_BODY, receive_upload
from datamind.errors import DataMindError
from datamind.jobs.tasks.ingest import uploads_folder
from datamind.knowledge.kb import DocumentInfo, Excerpt, read_document
from datamind.tools.catalog.documents import Ingested

router = APIRouter(prefix="/documents", tags=["Workspace"])


@router.post(
    "",
    status_code=201,
    responses=problems(403),
    openapi_extra={"requestBody": {"required": True, "content": FILE_BODY}},
)
async def add_document(request: Request, services: Served) -> Ingested:
    """Upload a Markdown, text or PDF file to the knowledge base.

    It replaces an earlier upload of its name, unless it cannot be read.
    """
    if not is_multipart(request):
        raise malformed("Send one file, in the field `file`, as `curl -F file=@notes.md` does.")
    uploads = services.toolbox.context.paths.uploads
    async with receive_upload(request, uploads_folder(services.db)) as file:
        # First, so that a file which cannot be read replaces nothing.
        await asyncio.to_thread(read_document, file.path, file.name)
        uploads.mkdir(exist_ok=True)
        kept, earlier = uploads / file.name, file.path.with_name("earlier")
        with suppress(FileNotFoundError):
            kept.replace(earlier)
        file.path.replace(kept)
        try:
            return Ingested.model_validate(await services.on_request("kb_add_file", path=str(kept)))
        except DataMindError:
            with suppress(FileNotFoundError):
                earlier.replace(kept)
            raise
        finally:
            # A hook may refuse it, and a copy of another document is not added.
            await _drop_if_unused(services, kept)


@router.get("")
async def list_documents(services: Served, page: Paged) -> list[DocumentInfo]:
    """Those of the knowledge base."""
    return page.cut(await services.workspace.kb.documents())


@router.get("/{document_id}/chunks", responses=problems(404))
async def list_chunks(document_id: str, services: Served, page: Paged) -> list[Excerpt]:
    """In order, each with its heading or page."""
    return page.cut(await services.workspace.kb.chunks(document_id))


@router.delete("/{document_id}", status_code=204, responses=problems(403, 404))
async def delete_document(document_id: str, services: Served) -> None:
    """An upload's stored copy goes too. A file of your own stays."""
    names = [each.name for each in await services.workspace.kb.documents() if document_id in (each.id, each.name)]
    await services.on_request("kb_remove_document", document=document_id)
    await _drop_if_unused(services, services.toolbox.context.paths.uploads / names[0])


async def _drop_if_unused(services: Services, upload: Path) -> None:
    if upload.resolve().as_uri() not in {each.uri for each in await services.workspace.kb.documents()}:
        upload.unlink(missing_ok=True)
