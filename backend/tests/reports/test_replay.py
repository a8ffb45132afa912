import json
import os
from pathlib import Path

import pytest

from datamind.config import SandboxSettings
from datamind.datasets.read import ReadOptions
from datamind.errors import SandboxUnavailable, UnreadableData
from datamind.reports.replay import NewFile, replay_report
from datamind.reports.replay.changes import changes_grid
from datamind.reports.replay.compare import concludes_otherwise, differences
from datamind.sandbox import Mechanisms, Sandbox
from tests.reports.conftest import MARKED, orders

REGION, USUAL, FREE_FORM = range(3)


def edit(folder, change, only=None):
    """Change findings.json. Keeping `only` one finding makes the replay quick."""
    document = json.loads((folder / "findings.json").read_bytes())
    if only is not None:
        document["findings"] = [document["findings"][only]]
    change(document if only is None else document["findings"][0])
    (folder / "findings.json").write_text(json.dumps(document))


@pytest.fixture
def replay_on(folder, warm_sandbox, tmp_path):
    async def replay(frame, **options):
        frame.to_csv(tmp_path / "next.csv", index=False, na_rep="blank")
        new_file = NewFile(tmp_path / "next.csv", "next.csv", ReadOptions(**options))
        return await replay_report(folder, warm_sandbox, new_file)

    return replay


async def test_a_report_replays_from_its_folder_alone(folder, warm_sandbox):
    stored = json.loads((folder / "findings.json").read_bytes())["findings"]
    replay = await replay_report(folder, warm_sandbox)

    assert {finding["rerun"]["stage"] for finding in stored} == {"as_read", "repaired", "cleaned"}
    assert "mean[age]" in stored[USUAL]["facts"]
    assert (replay.matches, replay.warnings) == (True, [])
    assert replay.summary == f"Everything matches: {sum(len(each['facts']) for each in stored)} facts in 7 findings."


async def test_a_report_in_the_first_format_still_replays(warm_sandbox):
    """Never write this folder again: it stands for those that users have kept."""
    replay = await replay_report(Path(__file__).parent / "format_1", warm_sandbox)
    assert [(finding.status, finding.differences) for finding in replay.findings] == [("same", [])] * 3


@pytest.mark.parametrize(
    ("place", "change", "name"),
    [
        (USUAL, lambda f: f["facts"].update({"mean[age]": f["facts"]["mean[age]"] + 1e-5}), "mean[age]"),
        (USUAL, lambda f: f["facts"].update(invented=1), "invented"),
        (USUAL, lambda f: f["facts"].pop("mean[age]"), "mean[age]"),
        (REGION, lambda f: f["tables"][0]["rows"][0].__setitem__(1, 5), "table 1, row 1, column 2"),
        (FREE_FORM, lambda f: f["rerun"].update(printed=f["rerun"]["printed"] + "1"), "output, line 4"),
    ],
)
async def test_an_altered_value_is_named(folder, warm_sandbox, place, change, name):
    edit(folder, change, only=place)
    replay = await replay_report(folder, warm_sandbox)
    assert not replay.matches
    assert [difference.name for difference in replay.findings[0].differences] == [name]


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        ({"a": 0.1 + 0.2}, {"a": 0.3}, True),
        ({"a": 1e-17}, {"a": 0.0}, True),
        ({"output": "mean 0.30000000000000004"}, {"output": "mean 0.3"}, True),
        ({"p_value": 1e-40}, {"p_value": 1e-20}, False),
        ({"a": 10**12}, {"a": 10**12 + 1}, False),
        ({"a": 10**400}, {"a": 1.5}, False),
        ({"a": True}, {"a": 1}, False),
        ({"version": "1.10"}, {"version": "1.1"}, False),
    ],
)
def test_only_the_last_digits_of_a_float_may_differ(before, after, same):
    assert (differences(before, after, count_added=True) == []) == same


@pytest.mark.parametrize(
    ("before", "after", "otherwise"),
    [
        ("The median age is 50, where sex is male", "The median age is 1,051.5", False),
        ("Q1 has the most", "Q2 has the most", True),
        ("Sales rose", "No clear trend in sales", True),
    ],
)
def test_a_new_figure_is_not_a_new_conclusion(before, after, otherwise):
    assert concludes_otherwise(before, after) == otherwise


async def test_the_analysed_file_gives_the_same_facts_through_its_options_and_recipe(folder, replay_on):
    for table in (folder / "replay").iterdir():
        table.unlink()
    replay = await replay_on(orders())
    assert replay.matches
    assert [warning.partition(",")[0] for warning in replay.warnings] == ["'score': kept as text"]
    assert replay.new_data.sha256 == replay.dataset.sha256


async def test_next_months_file_shows_what_changed(replay_on):
    later = orders().iloc[100:300].assign(score=range(200))
    later.iloc[:30, later.columns.get_loc(MARKED)] = -9999
    later.iloc[-60:, 0] = "South"
    replay = await replay_on(later)

    region = replay.findings[REGION]
    assert (replay.new_data.row_count, region.conclusion_changed) == (200, True)
    assert changes_grid(region).rows[0][:3] == ["most_common", "Westside", "South"]
    # The score needs no converting this month, and that is no fault.
    assert [finding.text_after for finding in replay.findings if finding.status == "failed"] == []
    assert [f"Treat -9999 in {MARKED} as missing." in warning for warning in replay.warnings] == [True]


async def test_a_missing_column_is_named_and_the_rest_still_runs(replay_on):
    replay = await replay_on(orders().rename(columns={"age": "years"}))

    assert replay.missing_columns == ["age"]
    assert replay.findings[USUAL].text_after == "It needs the column 'age', which the file lacks."
    assert replay.findings[REGION].status == "same"
    assert {"No longer in the file: the column 'age'.", "New in the file: the column 'years'."} < {*replay.warnings}


async def test_a_column_that_became_text_is_named_with_the_step_that_it_broke(replay_on):
    replay = await replay_on(orders(), column_type=("age=text",))
    assert "was left out: Treat -999 in age as missing." in " ".join(replay.warnings)
    assert "The column 'age' held numbers, and now holds text." in replay.warnings
    assert replay.findings[USUAL].status == "failed"


async def test_a_stored_last_row_does_not_cut_a_new_file_in_silence(folder, replay_on):
    edit(folder, lambda document: document["inputs"]["read_options"].update(last_row=101))
    assert "only rows up to 101 were read" in " ".join((await replay_on(orders())).warnings)


async def test_a_script_from_the_folder_stays_in_the_sandbox(folder, warm_sandbox, tmp_path):
    edit(folder, lambda finding: finding.update(code=f"open({str(tmp_path / 'left')!r}, 'w')"), only=REGION)
    (finding,) = (await replay_report(folder, warm_sandbox)).findings
    assert (finding.status, (tmp_path / "left").exists()) == ("failed", False)
    assert finding.text_after.startswith("PermissionError")


async def test_nothing_is_replayed_where_scripts_cannot_be_confined(folder):
    async with Sandbox(SandboxSettings(), mechanisms=Mechanisms()) as bare:
        with pytest.raises(SandboxUnavailable, match="ALLOW_UNCONFINED"):
            await replay_report(folder, bare)


async def test_a_finding_without_its_script_does_not_pass(folder, warm_sandbox):
    edit(folder, lambda finding: finding.pop("rerun"), only=REGION)
    assert not (await replay_report(folder, warm_sandbox)).matches


def table(folder):
    return next(folder.glob("replay/cleaned-*"))


def link_out(folder):
    inside = table(folder)
    inside.symlink_to(inside.rename(folder.parent / "outside.parquet"))


def make_pipe(folder):
    (folder / "findings.json").unlink()
    os.mkfifo(folder / "findings.json")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: f.rename(f.with_name("moved")), "is not a folder"),
        (make_pipe, "has no findings.json"),
        (lambda f: (f / "findings.json").write_text("{"), "is not valid JSON"),
        (lambda f: (f / "findings.json").write_text("[" * 100_000), "is not valid JSON"),
        (lambda f: (f / "findings.json").write_text("[]"), "has no format_version"),
        (lambda f: edit(f, lambda d: d.update(format_version=2)), "is in format 2.* Upgrade DataMind"),
        (lambda f: edit(f, lambda d: d.update(findings=[])), "nothing to replay"),
        (lambda f: edit(f, lambda d: d.update(question="\ud800"), only=0), "is not valid JSON"),
        (lambda f: edit(f, lambda d: d["facts"].update(a=float("nan")), only=0), "damaged at findings.0.facts.a"),
        (lambda f: edit(f, lambda d: d["inputs"]["tables"]["cleaned"].update(path="../a.parquet")), "cleaned.path"),
        (lambda f: table(f).unlink(), "lacks its table replay/cleaned-"),
        (link_out, "lacks its table"),
        (lambda f: table(f).write_bytes(b"other"), "was changed or damaged"),
    ],
)
async def test_a_damaged_folder_is_refused_with_the_cause(folder, warm_sandbox, damage, message):
    damage(folder)
    with pytest.raises(UnreadableData, match=message):
        await replay_report(folder, warm_sandbox)
