"""The results as one page that needs no other file, runs no script and asks no host for anything."""

import hashlib
from dataclasses import dataclass

from datamind.experiments import phrases
from datamind.experiments.chart import draw
from datamind.experiments.metrics import METRICS
from datamind.experiments.paired import MIN_TABLES, RESAMPLES, Difference
from datamind.experiments.prices import cost
from datamind.experiments.results import Results
from datamind.methods.words import count, number
from datamind.reports.page import templates

TITLES = {"rag": "Does recall help?", "models": "Models compared", "strategies": "Strategies compared"}


@dataclass(frozen=True)
class Strip:
    """A row's small chart. Places run from -1 to 1, with no difference at 0."""

    tables: list[float]
    mean: float
    interval: list[float]


def render(results: Results) -> bytes:
    # With the reports' style sheet, so that both look like one product.
    environment = templates("datamind.experiments", autoescape=True)
    environment.filters["number"] = number
    style = environment.get_template("experiment.css").render()
    judging = [call for judgement in results.judgements.values() for call in judgement.calls]
    page = environment.get_template("experiment.html.jinja").render(
        title=TITLES[results.design.kind],
        results=results,
        design=results.design,
        primary=METRICS[results.design.primary],
        judge_tokens=sum(call.prompt_tokens + call.completion_tokens for call in judging),
        judge_cost=cost(judging, results.prices),
        min_tables=MIN_TABLES,
        resamples=RESAMPLES,
        say=phrases,
        count=count,
        draw=draw,
        strip=_strip,
        style=style,
        style_hash=hashlib.sha256(style.encode()).digest(),
    )
    return page.encode(errors="replace")


def _strip(difference: Difference) -> Strip:
    reach = max(map(abs, difference.values)) or 1
    return Strip(
        [value / reach for value in difference.values],
        (difference.mean or 0) / reach,
        [end / reach for end in difference.interval or ()],
    )
