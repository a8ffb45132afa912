"""Tools that publish a folder, and read what was published."""

import asyncio
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from datamind.errors import InvalidSetting, NotFound, Refused, UnreadableData, WrongState
from datamind.knowledge.graph import Statement, store
from datamind.knowledge.revisions import history, operations
from datamind.knowledge.revisions.shapes import File, GraphSource, Manifest, Source, Surface, Uri, Version
from datamind.methods.words import count, first_few
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Tool, Words, tool

if TYPE_CHECKING:
    from datamind.knowledge.revisions.sources import Folder

State = Literal["new", "changed", "unchanged"]
_MOST_NAMED = 100


class OnFolder(Arguments):
    path: Words = Field(description="A folder, whose own folders are read too.")


class Prepare(OnFolder):
    limit: int = Field(default=500, ge=1, le=5000)
    offset: int = Field(default=0, ge=0)


class Seen(File):
    state: State = Field(description="Compared with the head.")
    has_triples: bool = Field(description="Whether the head has triples from this version.")
    truncated: bool = Field(description="Whether those cover only a part of it.")


class Prepared(Result):
    revision: str | None = Field(description="The head.")
    total: int
    sources: list[Seen] = Field(description="The unchanged ones come last.")
    removed: list[str] = Field(description="Sources of the head that have left the folder.")
    failed: dict[str, str] = Field(description="Why a file cannot be read, by its uri.")
    skipped: int = Field(description="How many files are neither documents nor tables.")

    def evidence(self) -> list[Evidence]:
        found = [Evidence(source=each.uri, text=f"{each.state} {each.kind}, {each.version}") for each in self.sources]
        problems = dict.fromkeys(self.removed, "removed") | self.failed
        return found + [Evidence(source=uri, text=text) for uri, text in problems.items()]


@tool("read")
async def datamind_workspace_prepare(context: Context, arguments: Prepare) -> Prepared:
    """List a folder's documents and tables with their SHA-256 versions, and say which differ from the published."""
    if context.pinned:
        raise Refused(
            "datamind_workspace_prepare looks at the folder as it is now, and this is a read operation. "
            "datamind_revision_show lists the sources of its revision."
        )
    head, folder = await history.head(context.live_db), await _scan(context, arguments.path)
    revision, manifest = (head.id, head.manifest) if head else (None, {})
    if not (arguments.offset and await _continues(context, folder)):
        await operations.note_prepared(context.live_db, context.operation_id, folder.uri, folder.versions, revision)
    sources = [_seen(file, manifest) for file in folder.files.values()]
    return Prepared(
        revision=revision,
        total=len(sources),
        sources=sorted(sources, key=lambda each: each.state == "unchanged")[arguments.offset :][: arguments.limit],
        removed=[
            uri for uri in manifest if folder.covers(uri) and uri not in folder.files and uri not in folder.failed
        ],
        failed=dict(list(folder.failed.items())[:_MOST_NAMED]),
        skipped=folder.skipped,
    )


class Publish(OnFolder):
    surfaces: list[Surface] = Field(
        default=["kb", "sql", "graph"], min_length=1, description="Documents go to kb, tables to sql, triples to graph."
    )
    graph_sources: list[GraphSource] = Field(
        default=[], description="An unchanged source keeps its triples without one."
    )


class Published(Change):
    revision: str
    tables: dict[str, str] = Field(description="The uri of each of the folder's tables, by its name in SQL.")
    failed: dict[str, str] = Field(description="Why a file was left out, by its uri.")
    triples_dropped: list[str] = Field(description="Sources that changed, and so lost their triples.")
    notes: list[str]


@tool("write")
async def datamind_workspace_publish(context: Context, arguments: Publish) -> Published:
    """Publish a prepared folder as a new revision of the knowledge base, SQL and graph: all of it, or nothing."""
    from datamind.knowledge.revisions.publishing import Request, publish

    async with context.live_db.read() as session:
        base = context.operation.revision if context.operation else await session.scalar(history.HEAD_ID)
    folder = await _scan(context, arguments.path)
    request = Request(folder, arguments.surfaces, arguments.graph_sources, base, context.operation_id)
    done = await publish(context.live_db, context.workspace.embedding, request)
    before, after, restated = done.before, done.after, {each.uri for each in arguments.graph_sources}
    dropped = [uri for uri in after if uri in before and before[uri].triples and not after[uri].triples]
    dropped = [uri for uri in dropped if uri not in restated]
    states = Counter[str](
        [*(_state(each, before) for each in after.values()), *("removed" for _ in before.keys() - after)]
    )
    tally = ", ".join(f"{n:,} {state}" for state, n in states.items())
    summary = f"Published revision {done.revision}" if done.revision != base else f"The head stays {done.revision}"
    summary += f". Sources: {tally}."
    if dropped:
        summary += f" These changed and lost their triples, so give them in graph_sources: {first_few(dropped)}."
    if done.failed:
        summary += f" Left out {count(len(done.failed), 'file')}. {' '.join(list(done.failed.values())[:3])}"
    return Published(
        changed=done.changed,
        summary=summary,
        revision=done.revision,
        tables={each.table: uri for uri, each in after.items() if each.table},
        failed=dict(list(done.failed.items())[:_MOST_NAMED]),
        triples_dropped=dropped,
        notes=done.notes[:_MOST_NAMED],
    )


class Read(Arguments):
    uri: Uri
    offset: int = Field(default=0, ge=0, description="The character to start at.")
    limit: int = Field(default=20_000, ge=1, le=100_000, description="How many characters.")


class Piece(Result):
    uri: str
    version: str
    text: str
    total: int = Field(description="The characters in all of it.")
    next_offset: int | None = Field(description="Where the next piece starts. Null after the last.")

    def evidence(self) -> list[Evidence]:
        return [Evidence(source=self.uri, text=self.text)] if self.text else []


@tool("read")
async def datamind_source_read(context: Context, arguments: Read) -> Piece:
    """Read a source's text in pieces, with its version: the file as it is now, or as a read operation pins it."""
    from datamind.knowledge.kb.reading import read_text
    from datamind.knowledge.revisions.shelf import stored_file
    from datamind.knowledge.revisions.sources import describe, name_of

    if context.pinned:
        file: File | None = (await history.revision(context.live_db, context.pinned)).manifest.get(arguments.uri)
        if file is None:
            raise NotFound(f"Revision {context.pinned} has no {arguments.uri}. datamind_revision_show lists its uris.")
        text = await asyncio.to_thread(read_text, stored_file(context.live_db, file.version), name_of(file.uri))
    else:
        file, path = await _current(context, arguments.uri)
        text = await asyncio.to_thread(read_text, path, name_of(file.uri))
        if await asyncio.to_thread(describe, file.uri, path) != file:
            raise WrongState(f"{file.uri} changed while it was being read. Read it again.")
    end = arguments.offset + arguments.limit
    next_offset = end if end < len(text) else None
    return Piece(
        uri=file.uri, version=file.version, text=text[arguments.offset : end], total=len(text), next_offset=next_offset
    )


class Replace(Arguments):
    uri: Uri
    version: Version
    triples: list[Statement] = Field(max_length=5000, description="All that this source states.")


@tool("destroy")
async def graph_replace_source(context: Context, arguments: Replace) -> Change:
    """Replace the live graph's triples from one file, if the file still has the version that you read."""
    file, _ = await _current(context, arguments.uri)
    if file.version != arguments.version:
        raise WrongState(
            f"{file.uri} has changed since you read it, so its triples were left alone. Read it again with "
            "datamind_source_read, and give its triples with the new version."
        )
    async with context.live_db.write() as session:
        changed = await store.replace_source(session, file.uri, file.version, arguments.triples)
    stated = count(len(set(map(store.identity, arguments.triples))), "triple")
    return Change(changed=changed, summary=f"The graph {'now' if changed else 'already'} has {stated} from {file.uri}.")


async def _scan(context: Context, path: str) -> "Folder":
    from datamind.knowledge.revisions.sources import scan

    top = (await context.paths.locate(path)).path
    if not top.is_dir():
        raise InvalidSetting(f"{path} is a file. Give the folder that it is in.")
    return await asyncio.to_thread(lambda: scan(top, context.paths.files_under(top, strict=True), context.paths.check))


async def _continues(context: Context, folder: "Folder") -> bool:
    """Whether there was a first page. A later one has to show the same folder, or a change would go unseen."""
    from datamind.knowledge.revisions.sources import differences

    first = await operations.prepared(context.live_db, context.operation_id, folder.uri)
    if first is not None and (changes := differences(first, folder.versions)):
        raise WrongState(
            f"The folder has changed since its first page was prepared: {first_few(changes, 10)}. "
            "Call datamind_workspace_prepare again with no offset."
        )
    return first is not None


async def _current(context: Context, uri: str) -> tuple[File, Path]:
    from datamind.knowledge.revisions.sources import describe, path_of

    given = Path(path_of(uri))
    if not given.is_absolute():
        raise UnreadableData(f"{uri} is not a source's uri. datamind_workspace_prepare gives them.")
    path = (await context.paths.locate(str(given))).path
    return await asyncio.to_thread(describe, (given.parent.resolve() / given.name).as_uri(), path), path


def _seen(file: File, manifest: Manifest) -> Seen:
    state = _state(file, manifest)
    kept = manifest[file.uri] if state == "unchanged" else Source(**dict(file))
    return Seen(**dict(file), state=state, has_triples=bool(kept.triples), truncated=kept.truncated)


def _state(file: File, manifest: Manifest) -> State:
    if file.uri not in manifest:
        return "new"
    return "unchanged" if manifest[file.uri].version == file.version else "changed"


TOOLS: tuple[Tool, ...] = (
    datamind_workspace_prepare,
    datamind_workspace_publish,
    datamind_source_read,
    graph_replace_source,
)
