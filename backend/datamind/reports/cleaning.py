"""What a report says about cleaning: the steps, the table before and after, and the steps behind each finding."""

from dataclasses import dataclass

from datamind.analysis.finding import Finding
from datamind.datasets.clean.compare import ColumnComparison, Comparison
from datamind.datasets.clean.summary import describe_changes, describe_steps, summarise_changes
from datamind.datasets.store import Dataset
from datamind.methods.words import count, digits_to_tell_apart, number, shorten
from datamind.reports.grids import MAX_CELL_LENGTH, MAX_RESULT_ROWS, MISSING, Grid
from datamind.reports.phrases import Term

MAX_STEPS_SHOWN = 3


@dataclass(frozen=True)
class CleaningSection:
    """`totals` and `comparison` are empty where no step was applied."""

    summary: str
    applied: list[str]
    totals: list[Term]
    comparison: Grid | None
    waiting: list[str]


def cleaning_section(dataset: Dataset) -> CleaningSection:
    comparison = dataset.cleaning.comparison if dataset.cleaning and dataset.changes else None
    return CleaningSection(
        summary=summarise_changes(dataset.changes),
        applied=describe_changes(dataset.changes),
        totals=_totals(comparison) if comparison else [],
        comparison=_comparison_grid(comparison) if comparison else None,
        waiting=describe_steps(dataset.recipe.waiting, reasons=True),
    )


def cleaning_notes(finding: Finding) -> list[Term]:
    """The steps that came before a finding, and those that deal with what it found."""
    behind = " ".join(finding.cleaning)
    if len(finding.cleaning) > MAX_STEPS_SHOWN:
        behind = f"{count(len(finding.cleaning), 'step')}, listed with this finding's script."
    notes = [
        Term("Cleaned first", behind),
        Term("Remedy, applied", " ".join(describe_steps([step for step in finding.proposed_steps if step.on]))),
        Term("Remedy, waiting", " ".join(describe_steps([step for step in finding.proposed_steps if not step.on]))),
    ]
    return [note for note in notes if note.meaning]


def _totals(comparison: Comparison) -> list[Term]:
    names = {"rows": "Rows", "columns": "Columns", "missing": "Missing cells", "duplicate_rows": "Repeated rows"}
    before, after = comparison.before.model_dump(), comparison.after.model_dump()
    return [Term(name, _shift(f"{before[field]:,}", f"{after[field]:,}")) for field, name in names.items()]


def _comparison_grid(comparison: Comparison) -> Grid | None:
    """Only the columns and the figures that moved."""
    changed = [column for column in comparison.columns if any(old != new for old, new in _figures(column).values())]
    if not changed:
        return None
    shown = changed[:MAX_RESULT_ROWS]
    figures = [_figures(column) for column in shown]
    moved = [name for name in figures[0] if any(len(set(each[name])) > 1 for each in figures)]
    return Grid(
        headers=["Column", *moved],
        numeric=[False, *(name != "Type" for name in moved)],
        rows=[
            [shorten(column.name, MAX_CELL_LENGTH), *(_shift(*each[name]) for name in moved)]
            for column, each in zip(shown, figures, strict=True)
        ],
        note=f"{len(shown):,} of {len(changed):,} changed columns" if len(shown) < len(changed) else "",
    )


def _figures(column: ColumnComparison) -> dict[str, tuple[str, str]]:
    before = column.before
    after = column.after or before
    return {
        "Type": (before.type, after.type if column.after else "dropped"),
        "Missing": (f"{before.missing:,}", f"{after.missing:,}"),
        # Of a measure, the mean and the range say more.
        "Distinct": (f"{before.distinct:,}", f"{after.distinct:,}") if after.mean is None else (MISSING, MISSING),
        "Mean": _rounded(before.mean, after.mean),
        "Lowest": _rounded(before.min, after.min),
        "Highest": _rounded(before.max, after.max),
    }


def _rounded(before: float | None, after: float | None) -> tuple[str, str]:
    digits = min(digits_to_tell_apart(value for value in (before, after) if value is not None), 5)
    first, second = (MISSING if value is None else number(value, digits) for value in (before, after))
    return first, second


def _shift(before: str, after: str) -> str:
    return before if before == after else f"{before} → {after}"
