"""The public Python API."""

import asyncio
import os
import signal
import subprocess
import sys
import threading

import nbformat
import pandas as pd
import polars as pl
import pytest
from nbclient import NotebookClient

import datamind
from datamind.library.blocking import run_blocking
from datamind.library.sources import _plain
from tests.conftest import PENGUINS


@pytest.fixture(autouse=True)
def _no_model(_own_settings, monkeypatch):
    monkeypatch.setenv("DATAMIND__LLM__MODEL", "none")


def test_importing_the_package_loads_no_data_library():
    code = "import datamind, sys; print([name for name in ('pandas', 'polars', 'pydantic') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
    assert all(getattr(datamind, name) for name in datamind.__all__)


async def test_ask_works_inside_a_running_event_loop_and_keeps_markup_as_text():
    frame = pl.DataFrame({"shop": ["<i>corner", "<i>corner", "mall", "mall"], "price": [4.0, 6.0, 1.0, 2.0]})

    finding = datamind.ask(frame, "Which shop has the highest mean price?", fields="shop", quiet=True)

    assert isinstance(finding, datamind.Finding)
    assert finding.answer == {"shop": "<i>corner"}
    assert "&lt;i&gt;corner" in finding._repr_html_()
    assert "<i>" not in finding._repr_html_()


def test_a_notebook_shows_the_report_and_a_finding(tmp_path):
    cells = [
        f"import datamind, pandas as pd\npenguins = pd.read_csv({str(PENGUINS)!r})",
        "analysis = datamind.analyze(penguins[penguins.year > 2007], questions=3)\nanalysis",
        "next(each for each in analysis.findings if each.verdict == 'supported')",
        "print(analysis.cleaned.shape, analysis.save('out').exists())",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])

    NotebookClient(notebook, timeout=120).execute()

    report, finding, saved = (cell.outputs[-1] for cell in notebook.cells[1:])
    assert "234 rows" in report.data["text/html"]
    assert '<img src="data:image/png;base64,' in finding.data["text/html"]
    assert saved.text == "(234, 8) True\n"


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        ("missing.csv", {}, "There is no such file"),
        ([1, 2], {}, "The source is a list"),
        (pd.DataFrame(), {}, "Cannot read the DataFrame"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), {}, "more than one column named 'a'"),
        (PENGUINS, {"shet": "2024"}, "There is no argument shet"),
        (PENGUINS, {"questions": 0}, "cannot be 0"),
        (PENGUINS, {"strategy": "code"}, "needs a model"),
    ],
)
def test_bad_input_raises_one_kind_of_error(source, arguments, message):
    with pytest.raises(datamind.DataMindError, match=message):
        datamind.analyze(source, **arguments)


def test_frames_as_pandas_makes_them_become_plain_tables(tmp_path):
    frame = pd.DataFrame({"shop": ["a", "a", "b"], "sum": [1, 2, 4], 2024: [1, "two", None]})
    frame["band"], frame["month"] = pd.cut(frame["sum"], [0, 2, 4]), pd.period_range("2024-01", periods=3, freq="M")

    def stored(table):
        _plain(table).to_parquet(tmp_path / "table", index=False)
        return pl.read_parquet(tmp_path / "table").to_dict(as_series=False)

    assert stored(frame.groupby("shop").agg({"sum": ["min"]})) == {"shop": ["a", "b"], "sum min": [1, 4]}
    assert list(stored(frame.set_index("shop", drop=False).iloc[1:])) == ["shop", "sum", "2024", "band", "month"]
    whole = stored(frame)
    assert (whole["2024"], whole["band"][0], whole["month"][1].month) == (["1", "two", None], "(0, 2]", 2)
    assert frame[2024].tolist() == [1, "two", None]


def test_an_interrupt_cancels_the_work_and_waits_for_it():
    cleaned_up = threading.Event()

    async def work():
        try:
            await asyncio.sleep(0.2)
            os.kill(os.getpid(), signal.SIGINT)
            await asyncio.sleep(60)
        finally:
            await asyncio.sleep(0.1)
            cleaned_up.set()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        run_blocking(work())
    signal.signal(signal.SIGINT, before)
    assert cleaned_up.is_set()
