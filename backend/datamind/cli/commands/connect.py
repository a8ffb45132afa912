import sys
from typing import Annotated

import typer

from datamind.cli import flags
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import grid, note, out, plain, print_json
from datamind.errors import InvalidSetting
from datamind.methods.words import count


def connect(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="What queries call the database.", show_default=False)
    ] = None,
    url: Annotated[
        str | None,
        typer.Argument(
            metavar="URL", help="postgres://…, mysql://…, mariadb://… or a SQLite file.", show_default=False
        ),
    ] = None,
    password: Annotated[bool, typer.Option("--password", help="Ask for the password, or read it from stdin.")] = False,
    show: Annotated[bool, typer.Option("--list", help="List the connections.")] = False,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Forget this connection.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Let the SQL tools read a SQLite, PostgreSQL or MySQL database."""
    if bool(name) != bool(url) or [bool(name), show, bool(remove)].count(True) != 1:
        raise InvalidSetting("Give a NAME and a URL, or --list, or --remove NAME.")
    secret = _read_password() if password else None

    async def work(session: Session) -> tuple[str, list[dict[str, str]]]:
        sql, done = session.runtime.workspace(session.live.stage).sql, ""
        if name and url:
            done = f"Connected to {name}, which has {count(len(await sql.connect(name, url, secret)), 'table')}."
        elif remove:
            await sql.disconnect(remove)
            done = f"Forgot the connection {remove}."
        return done, [each.model_dump() for each in await sql.connections()]

    done, connections = run_session(work)
    if as_json:
        print_json(connections)
    elif done:
        out.print(plain(done))
    elif connections:
        out.print(grid(["Name", "URL"], [(each["name"], each["url"]) for each in connections]))
    else:
        note("There are no connections. `datamind connect NAME URL` adds one.")


def _read_password() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
