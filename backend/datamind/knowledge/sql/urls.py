"""A database's address as people type it. No message here quotes it, since it may hold a password."""

from pathlib import Path
from urllib.parse import unquote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from datamind.errors import InvalidSetting
from datamind.knowledge.sql.model import Dialect

DIALECTS: dict[str, Dialect] = {
    "sqlite": "sqlite",
    "postgres": "postgres",
    "postgresql": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_FORMS = "Write postgres://user@host:port/database, mysql://…, mariadb://…, or the path of a SQLite file."


def parse_url(given: str, password: str | None = None) -> URL:
    scheme, is_url, rest = given.strip().removeprefix("jdbc:").partition("://")
    scheme = scheme.lower().partition("+")[0]
    if not is_url or scheme == "sqlite":
        return _sqlite_file(rest.removeprefix("/") if is_url else given)
    if scheme not in DIALECTS:
        raise InvalidSetting(f"That kind of database is not supported. {_FORMS}")
    # People paste passwords with @, / and # in them, so the last @ before the options ends the login.
    login, _, place = rest.rpartition("@")
    if "?" in login and "=" in login.partition("?")[2] and "/" in login.partition("?")[0]:
        raise InvalidSetting("An @ after the ? makes the URL ambiguous. Write it as %40, or use --password.")
    user, _, typed = login.partition(":")
    try:
        url = make_url(f"{scheme}://{place}")
    except (ArgumentError, ValueError):
        raise InvalidSetting(f"The URL cannot be read. {_FORMS}") from None
    if not url.database:
        raise InvalidSetting(f"The URL names no database. {_FORMS}")
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    in_options = options.pop("password", None) or options.pop("passwd", None)
    secret = password or unquote(typed) or in_options or None
    return URL.create(
        scheme, unquote(user) or options.pop("user", ""), secret, url.host, url.port, url.database, options
    )


def without_password(url: URL) -> str:
    if url.drivername == "sqlite":
        return f"sqlite:///{url.database}"
    options = {name: value for name, value in url.query.items() if "password" not in name}
    return str(URL.create(url.drivername, url.username or None, None, url.host, url.port, url.database, options))


def _sqlite_file(given: str) -> URL:
    try:
        path = Path(given).expanduser().resolve()
        if path.is_file():
            return URL.create("sqlite", database=str(path))
    except (OSError, RuntimeError, ValueError):
        pass
    raise InvalidSetting(f"The address is neither a URL nor a file that exists. {_FORMS}")
