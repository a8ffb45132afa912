"""DataMind as it is installed for good: outside the checkout, and without Node."""

import os
import re
import subprocess
import sys

import httpx
import pytest

from datamind.extras import EXTRAS
from tests.app.server import Server
from tests.conftest import PENGUINS, ROOT
from tests.needs import missing

# The one that is left out brings gigabytes of torch.
LOCKED_EXTRAS = [extra for extra in EXTRAS if extra != "sentence-transformers"]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def wheel(folder):
    """By way of the source archive, so that one is tried too. It comes first, and shows that no extra is needed."""
    uv("build", ROOT, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def git(_folder):
    if not (ROOT / ".git").exists():
        missing("This is not a git checkout.")
    return f"datamind-analyst[{','.join(LOCKED_EXTRAS)}] @ git+{ROOT.as_uri()}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The installs share their libraries, since compiling those takes longer than all the rest."""
    environment = tmp_path_factory.mktemp("venv")
    uv("venv", "--python", sys.executable, environment)
    return environment / "bin"


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", [wheel, git])
def test_an_install_analyses_and_serves_the_dashboard(source, programs, tmp_path, monkeypatch):
    locks = ["-c", ROOT / "requirements.lock", "-c", ROOT / "requirements-dev.lock"]
    uv("pip", "uninstall", "--python", programs / "python", "datamind-analyst")
    uv("pip", "install", "--python", programs / "python", *locks, source(tmp_path / "dist"))
    monkeypatch.setenv("PATH", os.fspath(programs))
    # Or each of its processes would compile every library again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)

    analyse = ["datamind", "analyze", PENGUINS, "--model", "none", "--questions", "2", "--out", "report"]
    subprocess.run(analyse, check=True)
    assert "penguins.csv" in (tmp_path / "report/report.html").read_text()

    with Server(tmp_path / "home", python=programs / "python") as server:
        assert [dataset["filename"] for dataset in server.get("/datasets")] == ["penguins.csv"]
        page = server.http.get("/ui/dataset/insights/").raise_for_status().text
        assets = set(re.findall(r'"(/ui/[^"\\]+\.\w+)"', page))
        assert {asset.rpartition(".")[2] for asset in assets} >= {"js", "css", "woff2"}
        assert {server.http.get(asset).status_code for asset in {*assets, "/ui/penguins.csv"}} == {httpx.codes.OK}
