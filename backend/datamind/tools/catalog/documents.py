"""Tools for the knowledge base."""

from collections import Counter
from pathlib import Path

from pydantic import Field

from datamind.errors import Refused, UnreadableData
from datamind.knowledge.kb import SUFFIXES, Added, DocumentInfo, Passage
from datamind.methods.words import count, first_few
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Tool, Words, tool

_SOURCE = "Knowledge base"


class Search(Arguments):
    query: Words = Field(description="A question, or the words to look for.")
    limit: int = Field(default=5, ge=1, le=50)


class Listing(Arguments):
    limit: int = Field(default=200, ge=1, le=1000)
    offset: int = Field(default=0, ge=0)


class AddFile(Arguments):
    path: Words = Field(description="A Markdown, text or PDF file, or an upload's name.")


class AddPath(Arguments):
    path: Words = Field(description="A folder, whose own folders are read too.")


class Remove(Arguments):
    document: Words = Field(description="Its name or its id.")


class Passages(Result):
    passages: list[Passage]

    def evidence(self) -> list[Evidence]:
        return [Evidence(source=each.citation, text=each.text) for each in self.passages]


class Documents(Result):
    total: int
    documents: list[DocumentInfo]

    def evidence(self) -> list[Evidence]:
        names = f": {first_few((each.name for each in self.documents), 20)}" if self.documents else ""
        return [Evidence(source=_SOURCE, text=f"The knowledge base has {count(self.total, 'document')}{names}.")]


class Count(Result):
    documents: int
    chunks: int

    @property
    def size(self) -> str:
        return f"{count(self.documents, 'document')} in {count(self.chunks, 'chunk')}"

    def evidence(self) -> list[Evidence]:
        return [Evidence(source=_SOURCE, text=f"The knowledge base has {self.size}.")]


class Ingested(Change):
    files: list[Added]


@tool("read")
async def kb_search(context: Context, arguments: Search) -> Passages:
    """Search the documents: policies, rules, manuals, and what a column or a term means."""
    return Passages(passages=await context.workspace.kb.search(arguments.query, arguments.limit))


@tool("read")
async def kb_list_documents(context: Context, arguments: Listing) -> Documents:
    """List the names of the documents in the knowledge base."""
    documents = await context.workspace.kb.documents()
    return Documents(total=len(documents), documents=documents[arguments.offset :][: arguments.limit])


@tool("read")
async def kb_count(context: Context, arguments: Arguments) -> Count:
    """Count the documents in the knowledge base, and their chunks."""
    return await _count(context)


@tool("write")
async def kb_reindex(context: Context, arguments: Arguments) -> Change:
    """Rebuild the search index of the stored documents."""
    await context.workspace.kb.reindex()
    held = await _count(context)
    return Change(changed=bool(held.chunks), summary=f"Rebuilt the index of {held.size}.")


@tool("write")
async def kb_add_file(context: Context, arguments: AddFile) -> Ingested:
    """Add one Markdown, text or PDF file to the knowledge base."""
    file = await context.paths.locate(arguments.path)
    if file.path.is_dir():
        raise UnreadableData(f"{arguments.path} is a folder. Add it with kb_add_path.")
    added = await context.workspace.kb.add(file.path, _printable(file.name))
    if added.status == "unchanged":
        return await _finish(context, [added], added.reason or f"{added.name} is in the knowledge base already.")
    summary = f"{added.status.capitalize()} {added.name}, in {count(added.chunks, 'chunk')}. {added.reason}"
    return await _finish(context, [added], summary)


@tool("write")
async def kb_add_path(context: Context, arguments: AddPath) -> Ingested:
    """Add every Markdown, text and PDF file in a folder to the knowledge base."""
    top = await context.paths.locate(arguments.path)
    names = {path: top.name if path == top.path else path.name for path in context.paths.files_under(top.path)}
    results = {path: await _add_one_of_many(context, path, name) for path, name in names.items()}
    # A copy was passed over for an original that may since have been updated.
    if any(each.status == "updated" for each in results.values()):
        for path in [path for path, each in results.items() if each.status == "unchanged" and each.reason]:
            results[path] = await _add_one_of_many(context, path, names[path])
    files = list(results.values())
    tally = ", ".join(f"{n:,} {status}" for status, n in Counter(each.status for each in files).items())
    problems = [each.reason for each in files if each.status in ("failed", "refused")]
    summary = f"{count(len(files), 'file')} in {_printable(top.name)}: {tally or 'nothing to add'}."
    return await _finish(context, files, " ".join([summary, *problems[:3]]))


@tool("destroy")
async def kb_remove_document(context: Context, arguments: Remove) -> Change:
    """Remove a document from the knowledge base. Its file stays."""
    gone = await context.workspace.kb.remove(arguments.document)
    return Change(changed=True, summary=f"Removed {gone.name} and its {count(gone.chunks, 'chunk')}.")


async def _count(context: Context) -> Count:
    documents = await context.workspace.kb.documents()
    return Count(documents=len(documents), chunks=sum(each.chunks for each in documents))


async def _add_one_of_many(context: Context, path: Path, name: str) -> Added:
    name = _printable(name)
    try:
        real = context.paths.check(path)
        if Path(name).suffix.lower() not in SUFFIXES:
            return Added(name=name, status="skipped", reason=f"{name} is not Markdown, text or PDF.")
        return await context.workspace.kb.add(real, name)
    except Refused as error:
        return Added(name=name, status="refused", reason=_printable(str(error)))
    except UnreadableData as error:
        return Added(name=name, status="failed", reason=str(error))


async def _finish(context: Context, files: list[Added], summary: str) -> Ingested:
    if changed := any(each.status in ("added", "updated") for each in files):
        await context.workspace.kb.embed()
    return Ingested(changed=changed, summary=summary.strip(), files=files)


def _printable(text: str) -> str:
    """A file's name can have bytes that are not UTF-8."""
    return text.encode(errors="replace").decode()


TOOLS: tuple[Tool, ...] = (
    kb_search,
    kb_list_documents,
    kb_count,
    kb_reindex,
    kb_add_file,
    kb_add_path,
    kb_remove_document,
)
