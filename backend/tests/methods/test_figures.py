import json
import subprocess
import sys

import pytest
from matplotlib import image

from datamind import methods


def run(code):
    """Run in a new interpreter, because `prepare` changes matplotlib for the whole process."""
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def labels(folder):
    return json.loads((folder / "chart.json").read_text(encoding="utf-8"))


def test_show_prints_records_and_draws(penguins, output, capsys):
    methods.show(methods.duplicates(penguins), chart=False)
    assert not (output / "chart.png").exists()
    methods.show(methods.compare_groups(penguins, "body_mass_g", "species"), methods.counts(penguins, "sex"))
    recorded = json.loads((output / "results.json").read_text(encoding="utf-8"))
    assert [outcome["method"] for outcome in recorded] == ["duplicates", "compare_groups", "counts"]
    printed = capsys.readouterr().out
    assert all(outcome["sentence"] in printed for outcome in recorded)
    assert image.imread(output / "chart.png").shape[:2] == (585, 1040)
    assert labels(output)["title"] == "Mean body mass by species"


def test_show_refuses_what_is_not_a_result(penguins, output):
    with pytest.raises(ValueError, match="not a DataFrame"):
        methods.show(penguins)


def test_records_and_words_import_no_data_library():
    loaded = run("import sys, datamind.methods.outcome, datamind.methods.words; print(*sys.modules)").split()
    assert not {"numpy", "pandas", "scipy", "matplotlib"} & set(loaded)


def test_a_scripts_own_figure_is_collected(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = run("""
import sys
from pathlib import Path
from datamind.methods import figures
figures.prepare()
print(sorted({"statsmodels", "sklearn", "seaborn"} & set(sys.modules)))
import matplotlib.pyplot as plt

plt.subplots()
figures.finish(Path("empty"))

plt.hist([1, 2, 2, 3] * 200, log=True)
plt.title("From $5^ to $10")
plt.show()
figures.finish(Path("open"))
print(any("$" in tick.get_text() for tick in plt.gca().get_yticklabels(which="both")))
plt.close("all")

Path("closed").mkdir()
plt.scatter([1, 2], [3, 4])
plt.gca().set(title="Saved", xlabel="x", ylabel="y")
plt.savefig("./closed/chart.png")
plt.close()
plt.bar(["later"], [1])
figures.finish(Path("closed"))
""")
    assert printed.split() == ["[]", "False"]
    assert not (tmp_path / "empty").exists()
    assert labels(tmp_path / "open") == {"kind": "histogram", "title": "From $5^ to $10", "x_label": "", "y_label": ""}
    assert labels(tmp_path / "closed") == {"kind": "scatter", "title": "Saved", "x_label": "x", "y_label": "y"}
