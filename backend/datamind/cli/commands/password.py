import sys

import typer

from datamind.cli.session import run_session
from datamind.cli.terminal import out, plain


def password() -> None:
    """Set the password for the server, and sign everyone out. It is asked for, or read from stdin."""
    from datamind.app.auth.account import reset_password

    if sys.stdin.isatty():
        chosen = typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        chosen = sys.stdin.readline().rstrip("\r\n")
    user = run_session(lambda session: reset_password(session.runtime.db, session.runtime.settings.auth, chosen))
    out.print(plain(f"The password of {user.email} is set."))
