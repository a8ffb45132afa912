import pytest
from matplotlib.figure import Figure

from datamind.reports import write_report
from tests.reports.samples import Parsed


@pytest.fixture(scope="session")
def chart(tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "chart.png"
    Figure(figsize=(1, 1)).savefig(path)
    return path


@pytest.fixture(params=["report.html", "report.md"])
def show(request, tmp_path):
    """Write a report, and read it back in each format that people read."""

    def show(report):
        write_report(report, tmp_path)
        return Parsed(tmp_path / request.param)

    return show
