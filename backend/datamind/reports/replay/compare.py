"""Hold what a script gives now against what the report stored."""

import math
import re
from collections.abc import Mapping, Sequence

from datamind.methods.outcome import Evidence, Fact, Table
from datamind.reports.replay.result import Difference

# Another processor or BLAS adds in another order, which moves the last digits and leaves dust in place of zero.
RELATIVE_TOLERANCE = 1e-9
ZERO_TOLERANCE = 1e-12

_DECIMAL = re.compile(r"(-?(?<!\d)\d+\.\d+(?:e[-+]?\d+)?)")
_FIGURE = re.compile(r"(?<![\w-])-?\d+(?:,\d{3})*(?:\.\d+)?")

Values = Mapping[str, Fact | None]


def differences(before: Values, after: Values, *, count_added: bool) -> list[Difference]:
    """In the report's order. A value that only `after` has is a difference if `count_added`."""
    names = {**before, **after} if count_added else before
    return [
        Difference(name=name, before=before.get(name), after=after.get(name))
        for name in names
        if not _same(name, before.get(name), after.get(name))
    ]


def details(tables: Sequence[Table], evidence: Evidence | None, printed: str | None) -> Values:
    """The rest of a result, each value under a name that says where it stands."""
    values: dict[str, Fact | None] = {}
    if evidence:
        values |= {"evidence.p_value": evidence.p_value, "evidence.effect": evidence.effect}
    for place, table in enumerate(tables, start=1):
        for line, row in enumerate(table.rows, start=1):
            values |= {f"table {place}, row {line}, column {at}": cell for at, cell in enumerate(row, start=1)}
    return values | {f"output, line {at}": line for at, line in enumerate((printed or "").splitlines(), start=1)}


def concludes_otherwise(before: str, after: str) -> bool:
    """Whether two headlines differ in more than their figures. A stored one may end with the rows that it is about."""
    old, new = (_FIGURE.sub("#", headline) for headline in (before, after))
    return bool(old and new) and old != new and not old.startswith(f"{new}, where ")


def _same(name: str, before: Fact | None, after: Fact | None) -> bool:
    if isinstance(before, str) and isinstance(after, str):
        return _same_text(name, before, after)
    if isinstance(before, bool | str | None) or isinstance(after, bool | str | None):
        return before is after
    if isinstance(before, int) and isinstance(after, int):
        return before == after
    # A p-value of 1e-40 is not dust.
    floor = 0 if "p_value" in name else ZERO_TOLERANCE
    try:
        return math.isclose(before, after, rel_tol=RELATIVE_TOLERANCE, abs_tol=floor)
    except OverflowError:
        return False


def _same_text(name: str, before: str, after: str) -> bool:
    """A script's output spells out all the digits of a number, so those get the same tolerance."""
    old, new = _DECIMAL.split(before), _DECIMAL.split(after)
    if not name.startswith("output") or old[::2] != new[::2]:
        return before == after
    return all(_same(name, float(first), float(second)) for first, second in zip(old[1::2], new[1::2], strict=True))
