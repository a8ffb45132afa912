import ast
import json

import nbformat
import pytest
from nbclient import NotebookClient

from datamind.reports import write_report
from tests.reports.markup import MARKUP, report_made_of


def read(folder):
    notebook = nbformat.read(folder / "analysis.ipynb", as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    return notebook


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def charts(cell):
    return sum("image/png" in output.get("data", {}) for output in cell.outputs)


async def test_the_notebook_runs_from_top_to_bottom_and_gives_the_reports_findings(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    findings, files = json.loads((folder / "findings.json").read_bytes())["findings"], sorted(folder.rglob("*"))
    expected = [int(bool(finding["chart"])) for finding in findings]
    notebook = read(folder)
    assert [charts(cell) for cell in code_cells(notebook)[1:]] == expected
    notebook.cells.append(nbformat.v4.new_code_cell("import os\nprint(os.getcwd())\nplt.plot([1, 2]);"))

    await NotebookClient(notebook, timeout=200, resources={"metadata": {"path": folder}}).async_execute()

    _, *scripts, own = code_cells(notebook)
    assert [charts(cell) for cell in scripts] == expected
    for cell, finding in zip(scripts, findings, strict=True):
        assert "stderr" not in [output.get("name") for output in cell.outputs]
        assert finding["text"].split(". ")[0] in "".join(output.get("text", "") for output in cell.outputs)
    assert (own.outputs[0].text.strip(), charts(own)) == (str(folder), 1)
    assert sorted(folder.rglob("*")) == files


def test_a_script_that_a_model_wrote_comes_after_a_warning(folder):
    cells = read(folder).cells
    warned = [cells[at + 1].source for at, cell in enumerate(cells) if "Nothing checked the next cell" in cell.source]
    assert ["plot.hist()" in source for source in warned] == [True]


@pytest.mark.parametrize("text", MARKUP)
def test_a_column_name_is_neither_code_nor_a_formula(tmp_path, chart, text):
    write_report(report_made_of(text, chart), tmp_path)
    notebook = read(tmp_path)

    _, script = code_cells(notebook)
    (load,) = ast.parse(script.source.partition("\n")[0]).body
    assert ast.literal_eval(load.value.args[1]) == [text]
    prose = "".join(cell.source.partition("```text")[0] for cell in notebook.cells if cell.cell_type == "markdown")
    assert "$" not in prose
    assert "\\\\" not in prose
