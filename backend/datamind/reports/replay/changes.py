"""A finding's differences as a short table for a reader."""

from datamind.analysis.checking.numbers import numbers_in
from datamind.methods.outcome import Fact
from datamind.methods.words import digits_to_tell_apart, number, shorten
from datamind.reports.grids import MISSING, YEARS, Grid
from datamind.reports.replay.result import Difference, Replayed

MAX_ROWS = 6
# Beyond this an integer is no figure, and may not fit a float.
_LARGEST = 1e300


def changes_grid(finding: Replayed) -> Grid:
    """First what changed in kind, such as which group leads, and then the figures that the finding quotes."""
    quoted = list(numbers_in(finding.text_before))

    def importance(difference: Difference) -> int:
        if isinstance(difference.before, bool | str):
            return 0
        before = _figure(difference.before)
        return 1 if before is not None and any(written.matches(before) and written.value for written in quoted) else 2

    shown, total = sorted(finding.differences, key=importance)[:MAX_ROWS], len(finding.differences)
    return Grid(
        headers=["Fact", "In the report", "Now", "Change"],
        numeric=[False, True, True, True],
        rows=[[shorten(difference.name), *_cells(difference)] for difference in shown],
        note=f"{len(shown)} of {total:,} differences" if total > len(shown) else "",
    )


def _cells(difference: Difference) -> list[str]:
    before, after = _figure(difference.before), _figure(difference.after)
    if before is None or after is None:
        return [_alone(difference.before), _alone(difference.after), ""]
    digits = max(4, digits_to_tell_apart([before, after]))
    texts = [number(value, digits) for value in (before, after)]
    if all(isinstance(value, int) and value in YEARS for value in (before, after)):
        texts = [text.replace(",", "") for text in texts]
    change = after - before
    return [*texts, "" if "p_value" in difference.name else f"{'+' * (change > 0)}{number(change)}"]


def _alone(value: Fact | None) -> str:
    figure = _figure(value)
    return MISSING if value is None else shorten(str(value)) if figure is None else number(figure, 4)


def _figure(value: Fact | None) -> float | None:
    return None if isinstance(value, bool | str | None) or abs(value) > _LARGEST else value
