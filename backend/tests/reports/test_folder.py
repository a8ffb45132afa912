import errno
import json
from pathlib import Path

import pandas as pd
import pytest

from datamind.analysis.finding import Finding
from datamind.errors import StorageError
from datamind.reports import build_report, prepare_folder, write_report
from tests.reports.conftest import MARKED
from tests.reports.samples import Parsed, dataset, finding, unanswered


def write(folder, *findings):
    return write_report(build_report(dataset(), findings, model="none"), folder)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_file_has_relative_chart_paths_and_the_returned_document_absolute_ones(tmp_path, chart, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answer = finding("Café prices: ../up!", chart=chart, facts={"mean": 5.123456789})
    returned = write(Path("new/out"), unanswered("failed", "It broke."), answer)

    folder, name = tmp_path / "new/out", "charts/01-cafe-prices-up.png"
    assert set(contents(folder)) == {"report.html", "report.md", "report.pdf", "analysis.ipynb", "findings.json", name}
    assert Parsed(folder / "report.md").all("img")[0]["src"] == name
    stored = json.loads((folder / "findings.json").read_bytes())
    assert [item["chart"] for item in stored["findings"]] == [name, None]
    assert Finding.model_validate(returned["findings"][0]) == answer.model_copy(update={"chart": folder / name})
    assert returned | {"findings": []} == stored | {"findings": []}
    assert stored["dataset"] == {
        "id": "d1",
        "filename": "sales.csv",
        "sha256": "ab" * 32,
        "row_count": 1200,
        "column_count": 2,
    }
    assert (stored["format_version"], stored["model"], stored["goal"]) == (1, "none", None)
    assert {"DataMind", "Python", "pandas"} < stored["versions"].keys()


def test_a_table_from_before_the_cleaning_keeps_only_the_columns_that_were_checked(folder):
    tables = json.loads((folder / "findings.json").read_bytes())["inputs"]["tables"]
    columns = {stage: list(pd.read_parquet(folder / table["path"])) for stage, table in tables.items()}
    assert columns["as_read"] == ["age", "score"]
    assert columns["cleaned"] == ["region", "age", MARKED, "score"]


def test_writing_again_removes_the_earlier_tables_and_no_others(folder):
    (folder / "replay/mine-01.parquet").write_bytes(b"mine")
    write(folder, finding())
    assert contents(folder / "replay") == {"mine-01.parquet": b"mine"}


def test_writing_again_removes_only_the_earlier_reports_charts(tmp_path, chart):
    write(tmp_path, finding("Old", chart=chart), finding("Same", chart=chart))
    for name in ("01-new.png", "07-mine.png"):
        (tmp_path / "charts" / name).write_bytes(b"mine")
    write(tmp_path, finding("New", chart=chart), finding("Same", chart=chart))
    assert contents(tmp_path / "charts") == {
        "01-new.png": b"mine",
        "07-mine.png": b"mine",
        "01-new-new.png": chart.read_bytes(),
        "02-same.png": chart.read_bytes(),
    }


@pytest.mark.parametrize("earlier", ['{"findings": [{"chart": "charts/../notes.png"}]}', "[1]", '{"findings": 3}', "{"])
def test_an_edited_findings_file_deletes_nothing(tmp_path, chart, earlier):
    (tmp_path / "findings.json").write_text(earlier)
    (tmp_path / "notes.png").write_bytes(b"mine")
    write(tmp_path, finding(chart=chart))
    assert (tmp_path / "notes.png").read_bytes() == b"mine"


def test_a_deleted_chart_leaves_the_rest_of_the_finding(tmp_path):
    (written,) = write(tmp_path, finding(chart=tmp_path / "gone.png"))["findings"]
    assert (written["chart"], written["headline"]) == (None, "Prices vary")


def test_a_full_disk_leaves_the_earlier_report_whole(tmp_path, chart, monkeypatch):
    write(tmp_path, finding("Old", chart=chart))
    before, write_bytes = contents(tmp_path), Path.write_bytes

    def fill_up(path, content):
        write_bytes(path, content)
        if content.startswith(b"{"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(StorageError, match="No space left"):
        write(tmp_path, finding("New", chart=chart))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("in_the_way", ["a", "a/b", "a/b/charts", "a/b/replay", "a/b/report.html/x"])
def test_something_in_the_way_is_named_before_the_analysis(tmp_path, in_the_way):
    file = tmp_path / in_the_way
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("mine")
    with pytest.raises(StorageError, match=f"{in_the_way.removesuffix('/x')} is a .* choose another folder"):
        prepare_folder(tmp_path / "a/b", "sales.csv")
    assert file.read_text() == "mine"


def test_a_folder_that_cannot_be_made_gives_the_cause(tmp_path):
    with pytest.raises(StorageError, match="File name too long"):
        prepare_folder(tmp_path / ("x" * 300), "sales.csv")


@pytest.mark.parametrize("name", ["report.md", "cleaned.csv"])
def test_a_users_own_file_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(StorageError, match="would be replaced"):
        write(tmp_path, finding("A"))
    assert (tmp_path / name).read_text() == "mine"
