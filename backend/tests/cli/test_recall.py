"""Recall as real processes meet it."""

import json
import subprocess
import sys

import pytest

from tests.analysis.recall.conftest import MEDIAN_COST, sales
from tests.cli.conftest import DATAMIND
from tests.llm.loopback import Answer, loopback

QUICK = ["--model", "none", "--questions", "5", "--json"]
# A long-lived process. For each line that it reads, it prints how many tables its index has.
HOLDER = """
import asyncio, sys
from datamind.config import load_settings
from datamind.datasets.profile import Column
from datamind.runtime import open_runtime

async def main():
    async with open_runtime(load_settings()) as runtime:
        index = runtime.recall_index(lambda *_: None)
        while sys.stdin.readline():
            price = Column(name="price", type="decimal", role="measure", nulls=0, distinct=9)
            print(len(await index.nearest([price], 10)), flush=True)

asyncio.run(main())
"""


@pytest.fixture(autouse=True)
def _months(_own_settings, monkeypatch):
    monkeypatch.delenv("DATAMIND__RECALL__ENABLED")
    for seed, month in enumerate(["january", "february", "march"]):
        sales(seed).to_csv(f"{month}.csv", index=False)


def sources(document):
    return {each["dataset"] for finding in document["findings"] for each in finding["recalled"]}


def test_processes_share_a_data_folder_and_survive_the_death_of_the_stores_holder(datamind):
    datamind("ask", "january.csv", MEDIAN_COST, "--model", "none")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) as holder:

        def tables_held():
            print(file=holder.stdin, flush=True)
            return int(holder.stdout.readline())

        assert tables_held() == 1
        analyses = [
            subprocess.Popen([*DATAMIND, "analyze", f"{month}.csv", *QUICK, "--out", month], **pipes)
            for month in ("february", "march")
        ]
        assert [sources(json.loads(each.communicate()[0])) for each in analyses] == [{"january.csv"}] * 2
        assert tables_held() == 3
        holder.kill()

    after = datamind("analyze", "february.csv", *QUICK)
    assert "Warning" not in after.stderr
    assert sources(after.json)
    assert "february.csv" not in sources(after.json)


def test_no_rag_recalls_nothing_and_reindex_counts_what_is_remembered(datamind):
    datamind("ask", "january.csv", MEDIAN_COST, "--model", "none", "--no-rag")

    assert datamind("reindex", "--json").json == {"insights": 1, "datasets": 1}
    assert sources(datamind("analyze", "february.csv", *QUICK, "--no-rag").json) == set()


def test_an_embedder_that_cannot_be_downloaded_costs_one_warning(datamind, monkeypatch, tmp_path):
    with loopback(lambda seen: Answer({"error": "refused"}, 403)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        analysis, reindex = datamind("analyze", "january.csv", *QUICK), datamind("reindex")

    assert (analysis.returncode, len(analysis.json["findings"]), analysis.stderr.count("Warning")) == (0, 5, 1)
    assert "could not be downloaded" in analysis.stderr
    assert (reindex.returncode, "Traceback" in reindex.stderr) == (2, False)
