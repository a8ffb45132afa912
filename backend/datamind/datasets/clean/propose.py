"""The steps that a profile calls for."""

from collections.abc import Iterator

from datamind.datasets.clean.steps import (
    Cap,
    Convert,
    DropColumn,
    DropDuplicates,
    Impute,
    MergeSpellings,
    SentinelToMissing,
    Step,
    Trim,
)
from datamind.datasets.profile import Alert, Column, Profile
from datamind.datasets.read.options import ReadOptions
from datamind.methods.text_patterns import SPACES

# Past this share of gaps, filling a column would make up most of it.
MOSTLY_MISSING = 0.5
# With more gaps than this, the commonest label would grow by rows that nobody counted in it.
_FEW_GAPS = 0.05
_REPAIR_ORDER = ("trim", "merge_spellings", "convert", "sentinel_to_missing")


def propose_repairs(profile: Profile, options: ReadOptions) -> list[Step]:
    """A repair is on where the profile is sure of it, unless it would undo what the user said about the file."""
    steps = [
        step for alert in profile.alerts if (step := _repair(alert, alert.clear and not _overruled(alert, options)))
    ]
    return sorted(steps, key=lambda step: _REPAIR_ORDER.index(step.action))


def propose_treatments(repaired: Profile) -> list[Step]:
    """The steps that drop or make up data, all off. Their order keeps repeats and fillings out of the quartiles."""
    why = {(alert.kind, alert.column): alert.text for alert in repaired.alerts}
    useless = {column.name for column in repaired.columns if _is_useless(column, repaired.row_count)}
    if len(useless) == len(repaired.columns):
        useless = set()
    kept = [column for column in repaired.columns if column.name not in useless]

    def steps() -> Iterator[Step]:
        if reason := why.get(("duplicates", None)):
            yield DropDuplicates(on=False, why=reason)
        for name in (column.name for column in repaired.columns if column.name in useless):
            yield DropColumn(column=name, on=False, why=why.get(("missing", name)) or why.get(("constant", name), ""))
        for column in kept:
            if reason := why.get(("outliers", column.name)):
                yield Cap(column=column.name, on=False, why=reason)
        for column in kept:
            if (reason := why.get(("missing", column.name))) and column.role in ("measure", "category", "flag"):
                if column.type == "text" and column.nulls > _FEW_GAPS * repaired.row_count:
                    yield Impute(column=column.name, value="Unknown", on=False, why=reason)
                elif column.role != "measure":
                    yield Impute(column=column.name, using="commonest", on=False, why=reason)
                elif column.numbers:
                    yield Impute(column=column.name, using="median", on=False, why=reason)

    return list(steps())


def _is_useless(column: Column, rows: int) -> bool:
    # One value among gaps is a ticked box, and says as much as a flag does.
    if column.distinct == 1:
        return column.nulls == 0
    return column.nulls > MOSTLY_MISSING * rows


def _overruled(alert: Alert, options: ReadOptions) -> bool:
    typed = {pair.rpartition("=")[0].strip() for pair in options.column_type}
    if alert.kind in ("numbers_as_text", "dates_as_text") and alert.column in typed:
        return True
    lost = {f"{value:.12g}" if isinstance(value, float) else str(value).strip().casefold() for value in alert.values}
    return not lost.isdisjoint(word.strip().casefold() for word in options.not_missing)


def _repair(alert: Alert, on: bool) -> Step | None:
    if alert.column is None:
        return None
    column, why = alert.column, alert.text
    match alert.kind:
        case "stray_spaces":
            return Trim(column=column, on=on, why=why)
        case "spelling_variants":
            # Trimming comes first, and may leave nothing to merge.
            trimmed = (list(dict.fromkeys(label.strip(SPACES) for label in group)) for group in alert.groups)
            groups = [group for group in trimmed if len(group) > 1]
            if on and any(map(_case_may_matter, groups)):
                on, why = False, f"{why} They may be codes that differ only by their capitals."
            return MergeSpellings(column=column, groups=groups, on=on, why=why) if groups else None
        case "sentinel":
            values = [value for value in alert.values if value is not None]
            return SentinelToMissing(column=column, values=values, on=on, why=why)
        case "numbers_as_text":
            return Convert(column=column, to="number", on=on, why=why)
        case "dates_as_text":
            return Convert(column=column, to="date", format=alert.date_format, on=on, why=why)
    return None


def _case_may_matter(spellings: list[str]) -> bool:
    """Keys such as 01aB and 01Ab, or the genotypes AaBb and AaBB. One odd spelling of a word is a brand: PayPal."""
    odd = {
        text for text in spellings if " " not in text and text not in (text.lower(), text.upper(), text.capitalize())
    }
    return len(odd) > 1 or any(character.isdigit() for text in odd for character in text)
