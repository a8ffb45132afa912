import pytest

from datamind.errors import InvalidSetting
from datamind.experiments.judge import Scores
from datamind.experiments.metrics import METRICS, Observed
from datamind.experiments.prices import cost, parse_prices
from tests.conftest import ROOT
from tests.experiments.samples import call, run, trial


def measure(done, scores=(), prices=None):
    return {name: metric.of(Observed(done, list(scores), prices or {})) for name, metric in METRICS.items()}


def test_every_metric_of_a_worked_example():
    runs = [
        run("a", "b", rejected_wordings=1, recalled_from=["past.csv"]),
        run("b", "a", attempts=2),
        run("b", "c", status="failed", verdict=None, attempts=3, grounded=False),
        run("d", status="declined", verdict=None, attempts=0, sandbox_ms=0),
        run("h", category="preprocessing", verdict="descriptive"),
    ]
    calls = [call("questions", cached_tokens=800), call("insight"), call("insight"), call("insight", error="Cut off.")]
    scores = [Scores(relevance=5, actionability=1), Scores(relevance=2, actionability=2)]

    values = measure(trial(runs, calls, proposals=[True, False]), scores, parse_prices(["groq:m=2,10,0.5"]))

    assert values == pytest.approx(
        {"supported_findings": 1, "first_pass_success": 40, "eventual_success": 60, "attempts": 7 / 4}
        | {"wording_failures": 50, "column_grounding": 75, "proposal_grounding": 50, "column_coverage": 50}
        | {"diversity": (0 + 2 / 3 + 1 + 2 / 3 + 1 + 1) / 6, "redundancy": 25, "relevance": 3.5, "actionability": 1.5}
        | {"tokens": 4400, "prompt_tokens": 4000, "completion_tokens": 400}
        | {"seconds": 9, "model_seconds": 8, "sandbox_seconds": 0.4, "cost": (3200 * 2 + 800 * 0.5 + 400 * 10) / 1e6}
        | {"recalled": 20, "cached": 20, "failed_calls": 25}
    )


def test_what_did_not_happen_is_undefined_and_not_zero():
    undefined = {name for name, value in measure(trial([run("a")])).items() if value is None}

    assert undefined == {
        *("wording_failures", "proposal_grounding", "diversity", "relevance", "actionability"),
        *("cost", "cached", "failed_calls"),
    }


def test_a_model_without_a_price_has_no_cost_but_no_model_costs_nothing():
    prices = parse_prices(["groq:m=1,1"])

    assert cost([call("code"), call("code", model="local:other")], prices) is None
    assert cost([], prices) == 0


@pytest.mark.parametrize("text", ["1,2", "groq:m=1", "groq:m=-1,2", "groq:m=nan,2", "groq:m=$1,$2", "groq:m=1,2,3,4"])
def test_a_bad_price_is_shown_the_right_form(text):
    with pytest.raises(InvalidSetting, match=r"groq:NAME=0.15,0.60"):
        parse_prices([text])


def test_the_manual_defines_every_metric():
    page = (ROOT / "docs/experiments.md").read_text()
    assert [name for name in METRICS if f"`{name}`" not in page] == []
