"""Word what the profile found wrong or risky, one plain sentence an alert."""

from collections.abc import Iterator

from datamind.datasets.profile.cells import shorten
from datamind.datasets.profile.columns import Examined
from datamind.datasets.profile.model import Alert, Column
from datamind.datasets.profile.sentinels import Sentinel, corroborate
from datamind.methods.words import count

NEAR_CONSTANT_SHARE = 0.98
STRONG_SKEW = 2
FEWEST_FOR_SHAPE = 20
# A normal distribution puts two values in a million beyond three interquartile ranges.
CHANCE_OUTLIER_SHARE = 1e-5


def collect_alerts(columns: list[Examined], rows: int, duplicate_rows: int) -> list[Alert]:
    alerts = []
    if duplicate_rows:
        repeats = count(duplicate_rows, "exact repeat")
        text = f"The table has {repeats} of an earlier row ({_percent(duplicate_rows, rows)} of its rows)."
        alerts.append(Alert(kind="duplicates", column=None, text=text, count=duplicate_rows))
    for examined, sentinels in zip(columns, corroborate([found.sentinels for found in columns]), strict=True):
        alerts += _gaps(examined.column, rows)
        alerts += _sentinels(examined.column, sentinels, rows)
        alerts += _text_faults(examined)
        alerts += _spellings(examined)
        # A sentinel bends the column's shape, which says nothing until it is removed.
        if not any(sentinel.clear for sentinel in sentinels):
            alerts += _shape(examined, rows)
        alerts += _personal(examined, rows)
    return alerts


def _gaps(column: Column, rows: int) -> Iterator[Alert]:
    name = column.name
    if column.nulls:
        text = f"{name} is missing in {column.nulls:,} of {rows:,} rows ({_percent(column.nulls, rows)})."
        yield Alert(
            kind="missing", column=name, text=text if column.distinct else f"{name} is empty.", count=column.nulls
        )
    if column.infinite:
        text = f"{name} has {count(column.infinite, 'infinite value')}, which its statistics leave out."
        yield Alert(kind="infinite", column=name, text=text, count=column.infinite)


def _sentinels(column: Column, sentinels: list[Sentinel], rows: int) -> Iterator[Alert]:
    for clear in (True, False):
        if found := [sentinel for sentinel in sentinels if sentinel.clear == clear]:
            held = sum(sentinel.count for sentinel in found)
            listed = " or ".join(f"{sentinel.value:.12g}" for sentinel in found)
            text = (
                f"{column.name} holds {listed} in {count(held, 'row')} ({_percent(held, rows)}), apart from its "
                f"other values, which {'is very likely' if clear else 'may be'} a code for a missing value."
            )
            values = [sentinel.value for sentinel in found]
            yield Alert(kind="sentinel", column=column.name, text=text, count=held, values=[*values], clear=clear)


def _text_faults(examined: Examined) -> Iterator[Alert]:
    name, padded = examined.column.name, examined.column.stray_spaces
    if padded:
        text = f"{name} has {count(padded, 'cell')} with spaces before or after the text."
        yield Alert(kind="stray_spaces", column=name, text=text, count=padded, clear=True)
    if mistyped := examined.mistyped:
        yield Alert(
            kind="numbers_as_text" if mistyped.holds == "numbers" else "dates_as_text",
            column=name,
            text=f"{name} is stored as text, but holds {mistyped.holds} in all but {count(mistyped.count, 'cell')}.",
            count=mistyped.count,
            values=[shorten(misfit) for misfit in mistyped.misfits],
            clear=mistyped.clear,
            date_format=mistyped.date_format,
        )


def _spellings(examined: Examined) -> Iterator[Alert]:
    name = examined.column.name
    for clear in (True, False):
        if groups := [group for group in examined.variants if group.clear == clear]:
            usual, other = (shorten(spelling) for spelling in groups[0].spellings[:2])
            example = "" if examined.personal else f', such as "{usual}" and "{other}"'
            verb = "spells" if clear else "may spell"
            yield Alert(
                kind="spelling_variants",
                column=name,
                text=f"{name} {verb} {count(len(groups), 'label')} in more than one way{example}.",
                count=sum(group.count for group in groups),
                clear=clear,
                groups=[group.spellings for group in groups],
            )


def _shape(examined: Examined, rows: int) -> Iterator[Alert]:
    column, numbers = examined.column, examined.column.numbers
    name, filled = column.name, rows - column.nulls
    if column.role == "constant":
        if filled > 1:
            text = f"{name} has the same value {'wherever it is filled' if column.nulls else 'in every row'}."
            yield Alert(kind="constant", column=name, text=text, count=filled)
    elif filled and examined.commonest_count >= NEAR_CONSTANT_SHARE * filled:
        text = f"{name} has the same value in {_percent(examined.commonest_count, filled)} of its filled rows."
        yield Alert(kind="near_constant", column=name, text=text, count=examined.commonest_count)
    elif column.role == "measure" and numbers and filled >= FEWEST_FOR_SHAPE:
        if numbers.skew is not None and abs(numbers.skew) > STRONG_SKEW:
            text = (
                f"{name} has a long tail of {'high' if numbers.skew > 0 else 'low'} values "
                f"(skewness {numbers.skew:.1f}), so its median is more typical than its mean."
            )
            yield Alert(kind="skew", column=name, text=text, count=filled - column.infinite)
        if numbers.q3 > numbers.q1 and examined.far_outliers > CHANCE_OUTLIER_SHARE * filled:
            text = (
                f"{name} has {count(numbers.outliers, 'value')} more than 1.5 interquartile ranges outside its "
                f"quartiles, {examined.far_outliers:,} of them more than 3."
            )
            yield Alert(kind="outliers", column=name, text=text, count=numbers.outliers)


def _personal(examined: Examined, rows: int) -> Iterator[Alert]:
    if examined.personal:
        column = examined.column
        text = f"{column.name} seems to hold personal data: {examined.personal}."
        yield Alert(kind="personal_data", column=column.name, text=text, count=rows - column.nulls)


def _percent(part: int, whole: int) -> str:
    share = part / whole
    if share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{share:.1%}"
