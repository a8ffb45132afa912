from sqlalchemy import select

from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database, tables
from datamind.methods.outcome import Caveat
from datamind.reports import build_report, save_report
from tests.reports.samples import column, dataset, finding, unanswered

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


def test_supported_findings_lead_in_the_order_in_which_they_came():
    report = build_report(dataset(), ASKED, model="none")
    assert headlines(report.key_findings) == ["weak", "reversed", "strong", "described"]
    assert headlines(report.findings) == [*headlines(report.key_findings), "free-form", "no effect", "gaps", ""]


def test_no_key_finding_is_a_triviality_or_found_nothing():
    plain = finding("commonest value", columns=["region"])
    assert build_report(dataset(), [plain, *ASKED[:3]], model="none").key_findings == []
    assert build_report(dataset(), [*ASKED[:3], plain], model="none", goal="Raise prices").key_findings == []
    asked_for = finding("asked for", columns=["region"], origin="user")
    report = build_report(dataset(), [plain, asked_for], model="none")
    assert (headlines(report.key_findings), headlines(report.eda)) == (["asked for"], ["asked for", "commonest value"])


def test_the_answer_to_a_goal_leads_even_if_it_only_describes_a_column():
    findings = [finding("most are in the north", columns=["region"]), ASKED[-1]]
    report = build_report(dataset(columns=[column("region")]), findings, model="none", goal="Are the regions balanced?")
    assert headlines(report.key_findings) == ["most are in the north", "strong"]


def test_a_blank_goal_is_no_goal():
    assert build_report(dataset(), ASKED, model="none", goal="  ").goal is None


def test_key_findings_are_few_and_never_raw_output():
    printed = finding("", wording="output", text="a 1\nb 2", verdict="unchecked")
    report = build_report(dataset(), [printed, *(finding(f"f{i}") for i in range(9))], model="none", goal="Learn")
    assert headlines(report.key_findings) == ["f0", "f1", "f2", "f3", "f4"]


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
    assert row.overall_summary == str(report.summary)
    assert row.run_ids == [ASKED[-1].run_id, ASKED[1].run_id]
