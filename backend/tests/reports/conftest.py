import shutil

import pytest
from matplotlib.figure import Figure

from datamind.analysis.analyst import Analyst
from datamind.analysis.models import Models
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.quality import quality_questions
from datamind.analysis.question import Question
from datamind.config import load_settings
from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database
from datamind.reports import build_report, write_report
from tests.datasets.clean.conftest import dirty_orders
from tests.reports.samples import Parsed
from tests.scripted import ScriptedModel

MARKED = '<b>"amount"</b> $a$ #b'
FREE_FORM = """
df["age"].plot.hist()
plt.savefig("output/chart.png")
plt.show()
print(df.groupby("region")["age"].mean())
"""


def orders():
    return dirty_orders().rename(columns={"amount": MARKED})


@pytest.fixture(scope="session")
async def written_once(tmp_path_factory, warm_sandbox):
    """A real report with scripts on all three stages of its table, whose file and data folder are gone."""
    root = tmp_path_factory.mktemp("orders")
    orders().to_csv(root / "orders.csv", index=False, na_rep="blank")
    means = [
        Call(method="summary", columns={"column": MARKED}, tag="amount"),
        Call(method="summary", columns={"column": "age"}, tag="age"),
    ]
    commonest = Call(method="counts", columns={"column": "region"})
    model = ScriptedModel([FREE_FORM])
    async with open_database(root / "home") as db:
        as_read = await add_dataset(db, root / "orders.csv", ReadOptions(missing=("blank",)))
        dataset = await clean_dataset(db, as_read, await propose_recipe(db, as_read, "all"))
        planned = Analyst(db, load_settings(), Models(), warm_sandbox)
        questions = [
            Question(text="Which region has most orders?", plan=Plan(calls=[commonest])),
            Question(text="What is a usual order?", plan=Plan(calls=means)),
            *quality_questions(dataset)[:4],
        ]
        findings = [await planned.ask(dataset, question) for question in questions]
        coder = Analyst(db, load_settings(analysis={"strategy": "code"}), Models(code=model.llm), warm_sandbox)
        findings.append(await coder.ask(dataset, Question(text="How does age go with region?")))
        assert [finding.text for finding in findings if finding.status != "succeeded"] == []
        write_report(build_report(dataset, findings, model="scripted:model"), root / "report")
    shutil.rmtree(root / "home")
    (root / "orders.csv").unlink()
    return root / "report"


@pytest.fixture
def folder(written_once, tmp_path):
    """A copy of that report, as if it had been sent to another machine."""
    return shutil.copytree(written_once, tmp_path / "sent")


@pytest.fixture(scope="session")
def chart(tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "chart.png"
    Figure(figsize=(1, 1)).savefig(path)
    return path


@pytest.fixture(params=["report.html", "report.md", "analysis.ipynb"])
def show(request, tmp_path):
    """Write a report, and read it back in each format that people read."""

    def show(report):
        write_report(report, tmp_path)
        return Parsed(tmp_path / request.param)

    return show
