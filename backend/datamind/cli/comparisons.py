"""An experiment's results, for a person at a terminal or for a program."""

from pathlib import Path

from datamind.cli.terminal import grid, out, plain, print_json, warn
from datamind.experiments import phrases
from datamind.experiments.paired import Difference
from datamind.experiments.results import Results
from datamind.experiments.sheets import summary


def print_document(results: Results, page: Path) -> None:
    print_json(
        {
            "design": results.design.model_dump(mode="json"),
            "finished": results.finished,
            "conclusions": [phrases.conclusion(each, results.design.primary) for each in results.comparisons],
            "cautions": phrases.cautions(results),
            "summary": list(summary(results)),
            "page": str(page.absolute()),
        }
    )


def print_comparisons(results: Results, page: Path) -> None:
    for comparison in results.comparisons:
        if rows := [_row(each) for each in comparison.differences.values() if each.pairs]:
            reference, other, key = phrases.headings(comparison)
            out.print(grid(["Metric", reference, other, "Difference", "95% interval"], rows, numeric=range(1, 5)))
            out.print(plain(f"{key}\n" if key else "", "dim"))
        out.print(plain(phrases.conclusion(comparison, results.design.primary)))
        out.print()
    for caution in phrases.cautions(results):
        warn(caution)
    out.print(plain(f"Results: {page}", "bold"), soft_wrap=True)


def _row(difference: Difference) -> list[str]:
    levels = (phrases.level(difference.metric, value) for value in (difference.reference, difference.other))
    return [difference.metric.label, *levels, phrases.change(difference), phrases.interval(difference)]
