"""Adding, reading, cleaning and deleting datasets."""

import io
import threading

import pandas as pd
import pytest

from tests.conftest import PENGUINS
from tests.llm.loopback import Answer, loopback

DATED = b"day,amount\n01/02/2024,5\n03/04/2024,7\n"


def stored_files(server):
    return [path for name in ("datasets", "uploads") for path in (server.folder / name).rglob("*") if path.is_file()]


def test_a_dataset_has_its_profile_and_pages_of_rows(server, dataset):
    profile, page = server.get(f"{dataset}/profile"), server.get(f"{dataset}/rows", offset=3, limit=2)

    assert server.get(dataset).items() >= {"filename": "penguins.csv", "row_count": 344, "column_count": 8}.items()
    assert profile["stats_summary"]["body_mass_g"]["numbers"]["median"] == 4050
    assert [row[:3] for row in page["rows"]] == [["Adelie", "Torgersen", None], ["Adelie", "Torgersen", 36.7]]
    assert server.get(f"{dataset}/rows", offset=2**53)["rows"] == []


@pytest.mark.on_both_databases
def test_a_larger_file_is_read_in_a_process_of_its_own(server):
    header, _, rows = PENGUINS.read_bytes().partition(b"\n")
    assert server.get(server.upload(header + b"\n" + rows * 10))["row_count"] == 3440


def test_a_whole_number_that_javascript_would_round_is_sent_as_text(server):
    dataset = server.upload(b"account,amount\n9007199254740993,5\n12,7\n")

    assert server.get(f"{dataset}/rows")["rows"] == [["9007199254740993", 5], [12, 7]]


def test_the_same_content_is_the_same_dataset_however_it_comes(server, dataset):
    with loopback(lambda seen: Answer(PENGUINS.read_bytes(), headers={"Content-Type": "text/csv"})) as address:
        by_url = server.settled(server.post("/datasets", url=f"{address}/birds.csv"))

    assert server.upload(PENGUINS.read_bytes(), "again.csv") == dataset
    assert server.get(by_url) == server.get(dataset)
    assert server.get("/datasets") == [server.get(dataset)]
    server.http.delete(by_url)
    assert [server.http.get(f"{each}/rows").status_code for each in (by_url, dataset)] == [404, 200]


def test_a_url_is_downloaded_and_its_secret_is_not_shown(server):
    with loopback(lambda seen: Answer(DATED, headers={"Content-Type": "text/csv"})) as address:
        dataset = server.get(server.settled(server.post("/datasets", url=f"{address}/days.csv?key=s3cret")))

    assert (dataset["status"], dataset["filename"], dataset["row_count"]) == ("ready", "days.csv", 2)
    assert dataset["source"] == f"{address}/days.csv?key=..."


@pytest.mark.on_both_databases
def test_a_first_reading_counts_as_an_active_job(server):
    may_answer = threading.Event()

    def answer(seen):
        may_answer.wait(60)
        return Answer(DATED, headers={"Content-Type": "text/csv"})

    with loopback(answer) as address:
        waiting = server.post("/datasets", url=f"{address}/days.csv")
        may_answer.set()
        server.settled(waiting)

    assert (waiting["status"], waiting["active_jobs"], waiting["notes"]) == ("processing", 1, [])


def test_the_address_guard_applies(server):
    seen = []
    with loopback(seen.append) as address:
        dataset = server.get(server.settled(server.post("/datasets", url=address.replace("127.0.0.1", "localhost"))))

    assert (dataset["status"], seen) == ("failed", [])
    assert "DATAMIND__FETCH__PRIVATE_HOSTS" in dataset["error"]


@pytest.mark.parametrize("source", [str(PENGUINS), PENGUINS.as_uri(), "", "http://", "kaggle:nothing"])
def test_a_source_that_can_never_be_fetched_is_refused_at_once(server, source):
    assert server.http.post("/datasets", json={"url": source}).status_code == 422
    assert server.get("/datasets") == []


@pytest.mark.parametrize(("content", "reason"), [(b"", "It is empty"), (b"<html><body>Hi", "It is an HTML page")])
def test_an_unreadable_file_is_a_failed_dataset_with_the_reason(server, content, reason):
    dataset = server.upload(content, "export.csv")

    assert server.get(dataset)["status"] == "failed"
    assert server.get(dataset)["error"].startswith(f"Cannot read export.csv. {reason}")
    for refused in (server.http.post(f"{dataset}/questions", json={}), server.http.get(f"{dataset}/profile")):
        assert (refused.status_code, refused.json()["code"]) == (409, "wrong_state")


def test_an_oversize_upload_is_refused_and_not_stored(server):
    def in_chunks():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="big.csv"\r\n\r\n'
        yield from [b"1,2\n" * 100_000] * 6

    announced = server.http.post("/datasets", files={"file": ("big.csv", b"1,2\n" * 600_000)})
    chunked = server.http.post(
        "/datasets", content=in_chunks(), headers={"Content-Type": "multipart/form-data; boundary=b"}
    )

    assert [(each.status_code, each.json()["code"]) for each in (announced, chunked)] == [(413, "too_large")] * 2
    assert (server.get("/datasets"), stored_files(server)) == ([], [])


@pytest.mark.parametrize(
    "request_",
    [
        {"files": {"table": ("a.csv", DATED)}},
        {"files": [("file", ("a.csv", DATED)), ("file", ("b.csv", DATED))]},
        {"content": DATED, "headers": {"Content-Type": "multipart/form-data"}},
        {
            "content": b"--b\r\nContent-Disposition: form-data; name=file; filename=a\r\n\r\n1,2",
            "headers": {"Content-Type": "multipart/form-data; boundary=b"},
        },
        {"files": {"file": ("a.csv", DATED)}, "data": {"sheet": "February"}},
        {"content": DATED},
        {"json": {"link": "https://example.org"}},
    ],
)
def test_a_malformed_upload_is_refused(server, request_):
    response = server.http.post("/datasets", **request_)
    assert (response.status_code, response.json()["code"], stored_files(server)) == (422, "malformed_request", [])


@pytest.mark.parametrize(
    ("name", "shown"), [("../../escape.csv", "escape.csv"), ("..", "upload"), ("売上 <b>.csv", "売上 <b>.csv")]
)
def test_a_files_name_is_only_a_label(server, name, shown):
    dataset = server.upload(DATED, name)

    assert server.get(dataset)["filename"] == shown
    assert server.http.get(f"{dataset}/cleaned").status_code == 200
    assert {path.stem for path in stored_files(server) if not path.stem.isalnum() or path.stem in name} == set()


def test_reading_again_with_other_options_loses_nothing(server):
    dataset = server.upload(DATED)
    server.ended(server.start(dataset, "What is the mean amount?"))

    def read(**options):
        server.settled(server.post(f"{dataset}/read", **options))
        return server.get(f"{dataset}/rows")["rows"][0][0], server.get(f"{dataset}/insights")[0]["stale"]

    assert "--dayfirst" in server.get(dataset)["warnings"][0]
    assert read(dayfirst=True) == ("2024-02-01", True)
    assert read(encoding="no such encoding") == ("2024-02-01", True)
    assert "no such encoding" in server.get(dataset)["error"]
    assert server.http.post(f"{dataset}/report").status_code == 409
    assert read()[1] is False
    assert server.get(dataset)["error"] is None


def test_switching_a_cleaning_step(server, dataset):
    def switch(steps):
        return server.http.put(f"{dataset}/cleaning", json={"steps": steps})

    steps = server.get(f"{dataset}/cleaning")["steps"]
    fill = next(step for step in steps if (step["action"], step.get("column")) == ("impute", "body_mass_g"))
    fill["on"] = True

    assert switch(steps).json()["cleaning_actions"] == ["Filled 2 gaps in body_mass_g with its median, 4050."]
    assert switch([fill | {"column": "weight"}]).status_code == 422
    half_a_character = rb'{"steps": [{"action": "drop_column", "column": "year", "why": "\ud800"}]}'
    as_json = {"Content-Type": "application/json"}
    assert server.http.put(f"{dataset}/cleaning", content=half_a_character, headers=as_json).status_code == 422
    (column,) = server.get(f"{dataset}/comparison")["columns"]
    assert (column["before"]["missing"], column["after"]["missing"]) == (2, 0)
    cleaned = pd.read_parquet(io.BytesIO(server.http.get(f"{dataset}/cleaned?format=parquet").content))
    assert cleaned["body_mass_g"].notna().all()


def test_a_command_uses_the_saved_reading_and_recipe_and_never_replaces_them(server, tmp_path):
    def cleaned(*flags):
        target = tmp_path / "out.csv"
        assert server.command("clean", tmp_path / "days.csv", "--to", target, *flags).wait() == 0
        return pd.read_csv(target).iloc[0].tolist()

    (tmp_path / "days.csv").write_bytes(DATED)
    dataset = server.upload(DATED)
    server.settled(server.post(f"{dataset}/read", dayfirst=True))
    server.http.put(f"{dataset}/cleaning", json={"steps": [{"action": "drop_column", "column": "amount"}]})

    assert cleaned("--clean", "none") == ["2024-02-01", 5]
    assert cleaned("--no-dayfirst") == ["2024-01-02", 5]
    assert cleaned() == server.get(f"{dataset}/rows", stage="cleaned")["rows"][0] == ["2024-02-01"]


@pytest.mark.on_both_databases
def test_deleting_a_dataset_stops_its_work_and_leaves_nothing(server, model, dataset):
    server.ended(server.start(dataset, "What is the mean body mass?"))
    server.post(f"{dataset}/report")
    model.hold()
    run = server.start(dataset, "What is the mean mass?", strategy="code")
    assert model.called.wait(60)

    assert server.http.delete(dataset).status_code == 204

    assert [server.http.get(path).status_code for path in (dataset, run)] == [404, 404]
    assert stored_files(server) == []
    told = server.sql(f"SELECT CAST(payload AS TEXT) FROM event WHERE dataset_id = '{dataset.rpartition('/')[2]}'")
    assert told == [('{"status": "deleted"}',)]
