import pytest
from sqlalchemy import select

from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database, tables
from datamind.methods.outcome import Caveat
from datamind.reports import build_report, save_report
from tests.reports.samples import dataset, finding, unanswered

ASKED = [
    finding("no effect", strength=0.05, verdict="not_supported"),
    unanswered("failed", "It broke."),
    finding("gaps", category="preprocessing"),
    finding("free-form", verdict="unchecked"),
    finding("described"),
    finding("weak", strength=0.2),
    finding("reversed", strength=0.5, caveats=[Caveat(kind="reversal", text="It turns round by region.")]),
    finding("strong", strength=0.7),
]


def headlines(findings):
    return [item.headline for item in findings]


def test_without_a_goal_the_strongest_evidence_leads():
    report = build_report(dataset(), ASKED, model="none")
    assert headlines(report.key_findings) == ["reversed", "strong", "weak", "described"]
    assert headlines(report.findings) == [*headlines(report.key_findings), "free-form", "no effect", "gaps", ""]


def test_with_a_goal_the_order_of_asking_leads_and_weak_answers_only_slip():
    asked = [ASKED[0], *ASKED[4:]]
    report = build_report(dataset(), asked, model="none", goal="Raise prices")
    assert headlines(report.key_findings) == ["described", "weak", "no effect", "reversed", "strong"]


def test_a_blank_goal_is_no_goal():
    report = build_report(dataset(), ASKED, model="none", goal="  ")
    assert (report.goal, report.findings[0].headline) == (None, "reversed")


def test_key_findings_are_few_and_never_raw_output():
    printed = finding("", wording="output", text="a 1\nb 2", verdict="unchecked")
    report = build_report(dataset(), [printed, *(finding(f"f{i}") for i in range(9))], model="none", goal="Learn")
    assert headlines(report.key_findings) == ["f0", "f1", "f2", "f3", "f4"]


@pytest.mark.parametrize(
    ("findings", "summary"),
    [
        ([], "No question was answered."),
        (ASKED[:1], "DataMind answered 1 question. It tested 1 relationship, and the data does not support it."),
        (ASKED[-2:], "DataMind answered 2 questions. It tested 2 relationships, and the data supports each of them."),
        (
            ASKED,
            "DataMind answered 7 of 8 questions. It tested 4 relationships, and the data supports 3 of them. "
            "Nothing confirmed the method behind 1 answer.",
        ),
    ],
)
def test_the_summary_counts_the_findings(findings, summary):
    assert build_report(dataset(), findings, model="none").summary == summary


async def test_a_saved_report_lists_its_runs_in_reading_order(tmp_path):
    source = tmp_path / "sales.csv"
    source.write_text("price,units\n3,10\n5,8\n9,1\n")
    async with open_database(tmp_path / "data") as db:
        stored = await add_dataset(db, source, ReadOptions())
        report = build_report(stored, [ASKED[1], ASKED[-1]], model="ollama:qwen3", goal="Raise prices")
        await save_report(db, report)
        async with db.read() as session:
            row = (await session.scalars(select(tables.ReportRecord))).one()
    assert (row.dataset_id, row.model, row.goal) == (stored.id, "ollama:qwen3", "Raise prices")
    assert row.overall_summary == report.summary
    assert row.run_ids == [ASKED[-1].run_id, ASKED[1].run_id]
