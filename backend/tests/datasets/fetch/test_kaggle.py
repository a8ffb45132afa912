import gzip
import shlex

import pytest

from datamind.datasets.read import ReadOptions, limits
from datamind.datasets.store import add_dataset
from datamind.errors import InvalidSetting
from tests.datasets.fetch.server import CSV, redirect, reply, zipped

SHOP = "/api/v1/datasets/download/ada/shop"
SEVERAL = zipped({"2024/all sales.csv": CSV, "stock.csv": b"a,b\n1,2\n", "README.md": b"About"})
KAGGLE_JSON = '{"username": "ada", "key": "hunter2"}'
BASIC = "Basic YWRhOmh1bnRlcjI="


@pytest.fixture(autouse=True)
def _shop(server):
    server.routes[SHOP] = reply(zipped({"sales.csv": CSV, "README.md": b"About", "__MACOSX/._sales.csv": b"x"}))


async def test_a_file_its_url_and_its_kaggle_archive_are_one_dataset(fetching, server, db, tmp_path):
    (tmp_path / "copy.csv").write_bytes(CSV)
    ids = set()
    for source in ("kaggle:ada/shop", server.url(), "copy.csv"):
        async with fetching(source) as fetched:
            ids.add((await add_dataset(db, fetched.path, ReadOptions())).id)
    assert len(ids) == 1


@pytest.mark.parametrize(
    ("source", "origin", "query"),
    [
        ("kaggle:ada/shop", "kaggle:ada/shop", ""),
        ("Kaggle://ada/shop/", "kaggle:ada/shop", ""),
        ("https://www.kaggle.com/datasets/ada/shop", "kaggle:ada/shop", ""),
        ("https://kaggle.com/datasets/ada/shop/data?resource=download", "kaggle:ada/shop", ""),
        ("https://www.kaggle.com/ada/shop", "kaggle:ada/shop", ""),
        (f"https://www.kaggle.com{SHOP}", "kaggle:ada/shop", ""),
        ("https://www.kaggle.com/datasets/ada/shop?select=sales.csv", "kaggle:ada/shop/sales.csv", ""),
        ("kaggle:ada/shop/versions/3", "kaggle:ada/shop/versions/3", "?datasetVersionNumber=3"),
        ("https://kaggle.com/datasets/ada/shop/versions/3", "kaggle:ada/shop/versions/3", "?datasetVersionNumber=3"),
    ],
)
async def test_each_way_to_name_a_dataset(get, server, source, origin, query):
    fetched = await get(source)
    assert (fetched.content, fetched.name, fetched.origin) == (CSV, "sales.csv", origin)
    assert server.requests[-1].path == SHOP + query


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("kaggle:shop", "kaggle:owner/slug"),
        ("kaggle:../shop", "kaggle:owner/slug"),
        ("kaggle:ada/shop?x=1", "kaggle:owner/slug"),
        ("kaggle:ada/shop/../../list", "is not a file"),
        ("https://www.kaggle.com/competitions/houses/data", "For a competition"),
        ("https://www.kaggle.com/datasets/ada", "not a dataset's"),
    ],
)
async def test_what_names_no_dataset_is_refused_without_a_request(refusal, server, source, advice):
    assert advice in await refusal(source)
    assert not server.requests


async def test_several_tables_are_listed_with_a_source_that_works(get, refusal, server):
    server.routes[SHOP] = reply(SEVERAL)
    message = await refusal("kaggle:ada/shop")
    assert f"2 files to choose from: '2024/all sales.csv' ({len(CSV)} bytes), 'stock.csv' (8 bytes)." in message
    [suggested] = shlex.split(message.partition("as in ")[2])
    assert (await get(suggested)).content == CSV
    assert (await get("kaggle:ada/shop/All Sales.csv")).content == CSV
    assert (await get("kaggle:ada/shop", member="stock.csv")).name == "stock.csv"
    assert "no such file. It has '2024/all sales.csv'" in await refusal("kaggle:ada/shop/sales.csv")


@pytest.mark.parametrize("body", [CSV, zipped({"all sales.csv": CSV})], ids=["plain", "zipped"])
async def test_a_named_file_is_downloaded_alone(get, server, body):
    server.routes[f"{SHOP}/2024%2Fall%20sales.csv"] = reply(body)
    fetched = await get("kaggle:ada/shop/2024/all sales.csv")
    assert (fetched.content, fetched.name, len(server.requests)) == (CSV, "all sales.csv", 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv.gz", gzip.compress(CSV)), ("a.xlsx", zipped({"xl/workbook.xml": b"<x/>"})), ("a.zip", SEVERAL)],
    ids=["gzip", "workbook", "zip"],
)
async def test_a_file_that_is_itself_packed_stays_as_uploaded(get, server, name, content):
    server.routes |= {SHOP: reply(zipped({name: content})), f"{SHOP}/{name}": reply(content)}
    assert (await get("kaggle:ada/shop")).content == content
    assert (await get(f"kaggle:ada/shop/{name}")).content == content


async def test_an_entry_cannot_leave_the_folder(get, server, downloads):
    server.routes[SHOP] = reply(zipped({"../../../../sales.csv": CSV}))
    assert (await get("kaggle:ada/shop")).path.resolve().is_relative_to(downloads)


async def test_the_cap_on_unpacked_bytes_holds(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    assert "Unpacked, 'sales.csv' is over the limit" in await refusal("kaggle:ada/shop")


async def test_a_damaged_archive_is_refused(refusal, server):
    archive = zipped({"sales.csv": CSV})
    server.routes[SHOP] = reply(archive[:45] + bytes(5) + archive[50:])
    assert "damaged" in await refusal("kaggle:ada/shop")


@pytest.mark.parametrize(
    ("variables", "files", "sent"),
    [
        ({}, {}, None),
        ({"KAGGLE_API_TOKEN": "t" * 400}, {".kaggle/access_token": "other"}, "Bearer " + "t" * 400),
        ({"KAGGLE_API_TOKEN": "~/token.txt"}, {"token.txt": "\ufeffabc\r\n"}, "Bearer abc"),
        ({"KAGGLE_USERNAME": "ada", "KAGGLE_KEY": "k"}, {".kaggle/access_token": "abc\n"}, "Bearer abc"),
        ({"KAGGLE_USERNAME": "ada", "KAGGLE_KEY": "hunter2"}, {".kaggle/kaggle.json": "{}"}, BASIC),
        ({}, {".kaggle/kaggle.json": KAGGLE_JSON}, BASIC),
        ({}, {".config/kaggle/kaggle.json": KAGGLE_JSON}, BASIC),
        ({"KAGGLE_CONFIG_DIR": "~/keys"}, {"keys/kaggle.json": KAGGLE_JSON}, BASIC),
    ],
    ids=range(8),
)
async def test_credentials_go_to_kaggle_alone(get, server, other_server, monkeypatch, tmp_path, variables, files, sent):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    server.routes[SHOP] = redirect(other_server.url())
    assert (await get("kaggle:ada/shop")).content == CSV
    await get(server.url())
    assert server.header("Authorization") == [sent, None]
    assert other_server.header("Authorization") == [None]


@pytest.mark.parametrize(
    ("token", "status", "advice"),
    [
        ("", 403, "set KAGGLE_API_TOKEN"),
        ("hunter2", 401, "did not accept the credentials in KAGGLE_API_TOKEN"),
        ("hunter2", 404, "Check the dataset's name"),
        ("hunter2", 429, "Try again later"),
    ],
)
async def test_a_refusal_says_what_to_do(refusal, server, monkeypatch, token, status, advice):
    monkeypatch.setenv("KAGGLE_API_TOKEN", token)
    server.routes[SHOP] = reply(b"bad token hunter2", status=status)
    message = await refusal("kaggle:ada/shop")
    assert advice in message
    assert "hunter2" not in message


@pytest.mark.parametrize(("file", "text"), [("access_token", "hunter2\nmore"), ("kaggle.json", '{"key": "hunter2"')])
async def test_broken_credentials_are_named_but_not_shown(get, tmp_path, file, text):
    (tmp_path / ".kaggle").mkdir()
    (tmp_path / ".kaggle" / file).write_text(text)
    with pytest.raises(InvalidSetting, match=file) as raised:
        await get("kaggle:ada/shop")
    assert "hunter2" not in str(raised.value)
