import sys
from typing import Annotated

import typer

from datamind.cli import flags
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import grid, note, out, print_json
from datamind.errors import InvalidSetting, NotFound

_LISTED = 50


def chat(
    message: Annotated[
        str | None, typer.Argument(metavar="MESSAGE", help="Answer this and stop.", show_default=False)
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="ID|last", help="Go on with an earlier conversation.", show_default=False)
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Name the latest conversations.")] = False,
    model: flags.Model = None,
    as_json: flags.AsJson = False,
) -> None:
    """Ask about your tables, documents, graph and notes, in plain words."""
    if message is not None and not message.strip():
        raise InvalidSetting("The message is empty. Write it in quotes, or leave it out to start a conversation.")
    if listing:
        _list(as_json)
        return

    async def work(session: Session) -> None:
        from datamind.cli.talk import Talk

        talk = Talk(session, await _earlier(session, resume) if resume else None, as_json)
        await talk.begin()
        if message:
            await talk.once(message)
        else:
            await talk.until_the_end()
        if sys.stdin.isatty() and talk.conversation_id and not message:
            note(f"To go on later: datamind chat --resume {talk.conversation_id}")

    run_session(work, llm={"model": model})


async def _earlier(session: Session, name: str) -> str:
    from datamind.assistant import conversations

    if name != "last":
        return (await conversations.find(session.runtime.db, name)).id
    async with session.runtime.db.read() as reading:
        if last := await reading.scalar(conversations.latest_first().limit(1)):
            return last.id
    raise NotFound("There is no conversation yet. Leave out --resume to start one.")


def _list(as_json: bool) -> None:
    async def work(session: Session) -> list[dict[str, str]]:
        from datamind.assistant.conversations import latest_first

        async with session.runtime.db.read() as reading:
            rows = await reading.scalars(latest_first().limit(_LISTED))
            return [{"id": row.id, "updated_at": row.updated_at.isoformat(), "title": row.title} for row in rows]

    found = run_session(work)
    if as_json:
        print_json(found)
    else:
        out.print(grid(["Id", "Last used", "Title"], [(c["id"], c["updated_at"][:10], c["title"]) for c in found]))
