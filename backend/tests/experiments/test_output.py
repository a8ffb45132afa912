import csv
import io
import re

from datamind.experiments import page, phrases
from datamind.experiments.judge import Judgement, Scores, cases
from datamind.experiments.sheets import sheets
from tests.experiments.samples import call, design, results, run, trial

SIX = [f"{name}.csv" for name in "abcdef"]


def gains_with_recall(slot):
    extra = 1 + SIX.index(slot.table) % 2 if slot.condition.recall else 0
    return trial([run("a", "b"), *(run("c", name, recalled_from=["past.csv"]) for name in "de"[:extra])])


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_the_page_and_the_sheet_give_the_primary_difference_with_its_interval():
    outcome = results(design(SIX), gains_with_recall)

    html, summary = page.render(outcome).decode(), rows(sheets(outcome)["summary.csv"])

    assert "2.5 with RAG and 1 with baseline, over 6 tables. The difference is +1.5 (95% interval +1 to +2)" in html
    assert "Relevance (model-labelled)" in html
    assert "undefined: a model has no --price" in html
    assert [(row["difference"], row["low"], row["high"]) for row in summary if row["primary"] == "true"] == [
        ("1.5", "1.0", "2.0")
    ]
    assert {row["difference"] for row in summary if row["metric"] == "cost"} == {""}


def test_a_name_stays_text_and_the_page_needs_nothing_else():
    name = "=1+1 <b>$x_{$.csv"
    outcome = results(design([name]), lambda slot: trial([run("a", question="@SUM(A1)")]))

    html, findings = page.render(outcome).decode(), rows(sheets(outcome)["findings.csv"])

    assert "&lt;b&gt;" in html
    assert "<b>" not in html
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)', html)} == {"data:"}
    assert (findings[0]["table"], findings[0]["question"]) == (f"'{name}", "'@SUM(A1)")


def test_an_unfinished_experiment_compares_only_whole_pairs_and_concludes_nothing():
    outcome = results(design(SIX), lambda slot: gains_with_recall(slot) if not slot.turn or slot.table < "c" else None)

    html = page.render(outcome).decode()

    assert "unfinished: 8 of 12 trials" in html
    assert "over 2 tables" in html
    assert "no conclusion is drawn" in html


def test_an_experiment_stopped_before_its_first_trial_still_has_a_page():
    assert "no finished pair" in page.render(results(design(SIX), lambda slot: None)).decode()


def test_what_undermines_the_figures_is_said():
    def cached_later(slot):
        return trial([run("a"), run("b")], [call("insight", cached_tokens=900 if slot.turn else 400)])

    plan = design(SIX, judge="groq:m")
    keys = cases([cached_later(plan.schedule()[0])], with_private=True)
    marks = {key: Judgement(scores=Scores(relevance=4, actionability=n), calls=[]) for n, key in enumerate(keys, 1)}

    said = " ".join(phrases.cautions(results(plan, cached_later, marks)))

    assert "Nothing was recalled in any trial" in said
    assert "40% of the prompt tokens in a table's first trial, and 90%" in said
    assert "also a model under test" in said
    assert "2 of 2 findings a 4 for relevance" in said
    assert "for actionability" not in said
