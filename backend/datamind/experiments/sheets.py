"""The results as CSV files, unrounded. An empty cell is an undefined value."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from datamind.datasets.export import write_csv
from datamind.experiments.design import Slot
from datamind.experiments.metrics import METRICS
from datamind.experiments.results import Results

Row = dict[str, object]


def sheets(results: Results) -> dict[str, bytes]:
    tables = {"summary": summary, "pairs": _pairs, "trials": _trials, "findings": _findings}
    return {f"{name}.csv": _csv(rows) for name, make in tables.items() if (rows := list(make(results)))}


def summary(results: Results) -> Iterator[Row]:
    for comparison in results.comparisons:
        for name, difference in comparison.differences.items():
            low, high = difference.interval or (None, None)
            yield {
                "metric": name,
                "primary": name == results.design.primary,
                "model_labelled": difference.metric.model_labelled,
                "reference": comparison.reference.name,
                "condition": comparison.other.name,
                "tables": len(difference.pairs),
                "reference_mean": difference.reference,
                "condition_mean": difference.other,
                "difference": difference.mean,
                "low": low,
                "high": high,
                "reading": difference.reading,
            }


def _pairs(results: Results) -> Iterator[Row]:
    for comparison in results.comparisons:
        for name, difference in comparison.differences.items():
            for pair in difference.pairs:
                yield {
                    "metric": name,
                    "model_labelled": difference.metric.model_labelled,
                    "reference": comparison.reference.name,
                    "condition": comparison.other.name,
                    "table": pair.table,
                    "reference_value": pair.reference,
                    "condition_value": pair.other,
                    "difference": pair.difference,
                }


def _trials(results: Results) -> Iterator[Row]:
    for slot, values in results.values.items():
        named = {name + "_model_labelled" * METRICS[name].model_labelled: value for name, value in values.items()}
        yield {**_place(slot), "turn": slot.turn + 1, "questions": len(results.trials[slot].runs), **named}


def _findings(results: Results) -> Iterator[Row]:
    for slot, trial in results.trials.items():
        for run in trial.runs:
            scores = results.scores(trial, run)
            yield {
                **_place(slot),
                **run.model_dump(include={"question", "category", "origin", "status", "verdict", "text", "attempts"}),
                "recalled_from": "; ".join(run.recalled_from),
                "relevance_model_labelled": scores.relevance if scores else None,
                "actionability_model_labelled": scores.actionability if scores else None,
            }


def _place(slot: Slot) -> Row:
    return {"trial": slot.id, "table": slot.table, "seed": slot.seed, "condition": slot.condition.name}


def _csv(rows: list[Row]) -> bytes:
    """Through the table exporter, which keeps a spreadsheet from running text as a formula."""
    with tempfile.TemporaryDirectory(prefix="datamind-") as scratch:
        table, target = Path(scratch, "rows.parquet"), Path(scratch, "rows.csv")
        pl.DataFrame(rows, infer_schema_length=None).write_parquet(table)
        write_csv(table, target)
        return target.read_bytes()
