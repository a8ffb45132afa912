import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from datamind.cli.main import app
from datamind.errors import InvalidSetting, NotFound, Refused
from datamind.knowledge.sql.urls import parse_url, without_password


@pytest.mark.parametrize(
    ("given", "shown", "password"),
    [
        ("postgres://me:p@s/s#w?d@host:5433/shop", "postgres://me@host:5433/shop", "p@s/s#w?d"),
        (
            " PostgreSQL+psycopg2://me:a%40b@host/shop?sslmode=require",
            "postgresql://me@host/shop?sslmode=require",
            "a@b",
        ),
        ("jdbc:mysql://host/shop?user=me&password=hush", "mysql://me@host/shop", "hush"),
        ("mariadb://me@[::1]/shop", "mariadb://me@[::1]/shop", None),
    ],
)
def test_a_url_is_read_as_people_type_it(given, shown, password):
    url = parse_url(given)
    assert (without_password(url), url.password) == (shown, password)


@pytest.mark.parametrize(
    "given",
    [
        "oracle://me:hush@host/shop",
        "postgres://me:hush@host",
        "postgres://me:hush/shop",
        "postgres://host/shop?password=x@hush/y",
        "me:hush@host/shop",
    ],
)
def test_an_address_that_cannot_be_used_is_not_quoted(given):
    with pytest.raises(InvalidSetting) as failure:
        parse_url(given)
    assert "hush" not in str(failure.value)


@pytest.mark.parametrize("folder", ["profiles/default", "profiles/other", "global"])
async def test_datamind_s_own_databases_cannot_be_connected(workspace, folder):
    database = workspace.settings.data.home / folder / "datamind.db"
    database.parent.mkdir(exist_ok=True)
    database.touch()
    with pytest.raises(Refused, match="own data folder"):
        await workspace.sql.connect("own", str(database))


def test_a_connection_is_added_listed_and_removed():
    def connect(*arguments):
        return CliRunner().invoke(app, ["connect", *arguments])

    with closing(sqlite3.connect("shop.db")) as file:
        file.execute("CREATE TABLE sales (n)")
    Path("notes.db").write_text("This is no database, whatever its name says.")

    assert "Connected to shop, which has 1 table." in connect("shop", "shop.db").stdout
    assert "not a database" in str(connect("notes", "notes.db").exception)
    assert json.loads(connect("--list", "--json").stdout) == [
        {"name": "shop", "url": f"sqlite:///{Path.cwd()}/shop.db"}
    ]
    assert json.loads(connect("--remove", "shop", "--json").stdout) == []
    assert isinstance(connect("--remove", "shop").exception, NotFound)
    assert isinstance(connect("shop").exception, InvalidSetting)
