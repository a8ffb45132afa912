import asyncio
import gzip
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamind.datasets.fetch import urls
from datamind.datasets.fetch.fetched import safe_name
from datamind.datasets.read import ReadOptions, read_table
from datamind.errors import StorageError, UnreadableData
from tests.datasets.fetch.server import CSV, redirect, reply


@pytest.mark.parametrize("source", ["my sales.csv", "~/my sales.csv", "~$book.csv", "2024-01-02T10:30.csv"])
async def test_a_local_file_is_passed_through_and_kept(get, tmp_path, source):
    file = tmp_path / source.removeprefix("~/")
    file.write_bytes(CSV)
    fetched = await get(source)
    assert (fetched.path, fetched.name, fetched.origin) == (file, file.name, str(file))
    assert file.exists()


def test_a_local_file_loads_no_http_client():
    script = """
import asyncio, pathlib, sys
from datamind.config import FetchSettings
from datamind.datasets.fetch import fetch
asyncio.run(fetch("a.csv", FetchSettings(), pathlib.Path(), print, trusted=True).__aenter__())
print([name for name in sys.modules if name.startswith(("httpx", "polars"))])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("", "is empty"),
        ("ftp://ada:hunter2@files.test/a.csv", "ftp:// addresses are not supported"),
        ("file:///data/a.csv", "Give a file's path"),
        ("www.files.test/a.csv", "put https:// before it"),
        ("https://", "not valid"),
        ("https:/files.test/a.csv", "not valid"),
        ("https://files..test/a.csv", "not valid"),
        ("https://files.test:99999/a.csv", "not valid"),
        ("https://ada:hunter2/x@files.test/a.csv", "percent-encode"),
    ],
)
async def test_a_source_that_is_none_says_what_to_give(refusal, source, advice):
    message = await refusal(source)
    assert advice in message
    assert "hunter2" not in message


async def test_a_url_is_downloaded_with_progress(get, server, downloads):
    steps = []
    fetched = await get(f" {server.url()}\n", lambda *step: steps.append(step))
    assert (fetched.content, fetched.name, fetched.origin) == (CSV, "sales.csv", server.url())
    assert fetched.path.is_relative_to(downloads)
    assert steps[0] == ("Connecting to 127.0.0.1", None, None)
    assert steps[-1] == ("Downloading sales.csv", len(CSV), len(CSV))


@pytest.mark.parametrize(
    "route",
    [
        reply(gzip.compress(CSV), Content_Encoding="gzip"),
        reply(CSV, Content_Type="text/html; charset=UTF-8"),
        reply([CSV[:5], CSV[5:]]),
        redirect("sales.csv"),
    ],
    ids=["compressed in transit", "labelled as HTML", "no length", "redirected"],
)
async def test_how_it_is_served_does_not_change_the_content(get, server, route):
    server.routes["/export"] = route
    assert (await get(server.url("/export"))).content == CSV


@pytest.mark.parametrize(
    ("path", "disposition", "name"),
    [
        ("/Ums%C3%A4tze%202024.csv", "", "Umsätze 2024.csv"),
        ("/export", 'attachment; filename="q1.csv"', "q1.csv"),
        ("/export", "attachment; filename*=UTF-8''%E5%A3%B2%E4%B8%8A.csv", "売上.csv"),
        ("/export", 'attachment; filename="../../up.csv"', "up.csv"),
        ("/export", "attachment; filename*=UTF-8''a%1B%00%E2%80%AEb.csv", "ab.csv"),
        ("/", "", "127.0.0.1"),
    ],
)
async def test_the_name_comes_from_the_server_or_the_path(get, server, path, disposition, name):
    server.routes[path] = reply(CSV, Content_Disposition=disposition)
    assert (await get(server.url(path))).name == name


@settings(derandomize=True, database=None)
@given(st.text(max_size=300))
def test_any_text_becomes_one_short_file_name(text):
    name = safe_name(text)
    assert 0 < len(name.encode()) <= 200
    assert not name.startswith(".")
    assert not set(name) & set("/\\\0\n\x1b")


@settings(derandomize=True, database=None, max_examples=300)
@given(st.text(alphabet="a1.:/@[]%?#=;& \\-xné\0", max_size=20))
def test_any_url_is_shown_or_refused(rest):
    try:
        shown = urls.shown(urls.parse(f"https://{rest}"))
    except UnreadableData:
        return
    assert "@" not in shown.split("/")[2].partition("?")[0]


async def test_a_github_page_gives_its_file(get, server):
    server.routes["/ada/data/raw/main/in%20use/sales.csv"] = redirect("/sales.csv")
    fetched = await get("https://github.com/ada/data/blob/main/in%20use/sales.csv?plain=1#L2")
    assert (fetched.content, fetched.name) == (CSV, "sales.csv")
    assert fetched.origin.startswith("https://github.com/ada/data/blob/")


async def test_secrets_reach_the_server_but_no_message(get, refusal, server):
    host, query = "ada:hunter2@127.0.0.1", "?format=csv&sig=hunter2&hunter2#hunter2"
    fetched = await get(server.url(f"/sales.csv{query}", host))
    assert fetched.origin == server.url("/sales.csv?format=csv&sig=...&...")
    assert server.header("Authorization") == ["Basic YWRhOmh1bnRlcjI="]
    assert "sig=hunter2" in server.requests[0].path
    assert "hunter2" not in await refusal(server.url(f"/gone.csv;jsessionid=hunter2{query}", host))


async def test_a_password_follows_a_redirect_only_within_its_origin(get, server, other_server):
    server.routes |= {"/first": redirect("/second"), "/second": redirect(other_server.url())}
    await get(server.url("/first", "ada:hunter2@127.0.0.1"))
    assert server.header("Authorization") == ["Basic YWRhOmh1bnRlcjI="] * 2
    assert other_server.header("Authorization") == [None]


async def test_the_readers_complaint_names_the_url(fetching, server, tmp_path):
    server.routes["/empty.csv"] = reply(b"")
    with pytest.raises(UnreadableData, match=f"Cannot read {server.url('/empty.csv')}. It is empty"):
        async with fetching(server.url("/empty.csv")) as fetched:
            read_table(fetched.path, tmp_path / "table.parquet", ReadOptions())


async def test_cancelling_removes_the_partial_download(get, server, downloads):
    server.routes["/slow.csv"] = reply(server.dripping())
    begun = asyncio.Event()
    task = asyncio.create_task(get(server.url("/slow.csv"), lambda _, done, total: done and begun.set()))
    await begun.wait()
    assert list(downloads.rglob("slow.csv"))
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert not list(downloads.iterdir())


async def test_a_killed_process_download_is_removed_but_not_a_running_one(fetching, get, server, downloads):
    async with fetching(server.url()) as running:
        (abandoned := downloads / ".download-old").mkdir()
        os.utime(abandoned, (0, 0))
        await get(server.url())
        assert running.path.exists()
        assert not abandoned.exists()


async def test_a_folder_that_cannot_be_written_is_named(get, server, downloads):
    downloads.touch()
    with pytest.raises(StorageError, match="Cannot save the download in"):
        await get(server.url())
    downloads.unlink()
