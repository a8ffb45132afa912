"""Questions that the profile itself suggests, best first, with no model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from datamind.analysis.planning.catalog import METHODS, is_group, is_measure, is_outcome, is_time, make_call
from datamind.analysis.planning.linking import link
from datamind.analysis.planning.plan import Call
from datamind.datasets.profile import Association, Profile

MAX_OUTLIER_COLUMNS = 8
# Two columns this closely tied are one column twice, such as a total and its tax.
TAUTOLOGY = 0.985


@dataclass(frozen=True)
class Lead:
    call: Call
    score: float


def quality_calls(profile: Profile) -> list[Call]:
    """The preprocessing checks that apply to this table."""
    measures = sorted(filter(is_measure, profile.columns), key=lambda c: -(c.numbers.outliers if c.numbers else 0))
    calls = [Call(method="missing_values")]
    if measures:
        calls.append(Call(method="outliers", columns={"columns": [c.name for c in measures[:MAX_OUTLIER_COLUMNS]]}))
    calls.insert(1 if profile.duplicate_rows else len(calls), Call(method="duplicates"))
    return calls


def leading_calls(profile: Profile, goal: str | None, count: int) -> list[Call]:
    """The strongest leads, spread over columns and methods so that a report does not say one thing ten times."""
    wanted = set(link(goal, profile).columns) if goal else set()
    leads = list(_leads(profile))
    used: Counter[str] = Counter()

    def worth(lead: Lead) -> float:
        repeats = used[lead.call.method] + sum(used[name] for name in lead.call.subjects)
        return (lead.score + len(wanted.intersection(lead.call.subjects))) * 0.8**repeats

    chosen: list[Call] = []
    while leads and len(chosen) < count:
        best = max(leads, key=worth)
        leads.remove(best)
        chosen.append(make_call(best.call.method, best.call.columns, profile))
        used.update([best.call.method, *(name for name in best.call.subjects if name not in wanted)])
    return chosen


def pairs_scanned(profile: Profile) -> int:
    usable = sum(is_outcome(column) or is_group(column) or is_time(column) for column in profile.columns)
    return usable * (usable - 1) // 2


def _leads(profile: Profile) -> Iterator[Lead]:
    for association in profile.associations:
        if abs(association.value) < TAUTOLOGY and (call := _call_for(association, profile)):
            yield Lead(call, abs(association.value))
    times = [column for column in profile.columns if is_time(column) and not column.is_year]
    for column in profile.columns:
        if is_measure(column):
            yield Lead(Call(method="summary", columns={"column": column.name}), 0.2)
            for time in times[:1]:
                yield Lead(Call(method="trend", columns={"time": time.name, "value": column.name}), 0.25)
        elif is_group(column):
            yield Lead(Call(method="counts", columns={"column": column.name}), 0.2)


def _call_for(association: Association, profile: Profile) -> Call | None:
    pair = profile.column(association.first), profile.column(association.second)
    for name in ("correlation", "association", "compare_groups", "trend"):
        parameters = METHODS[name].parameters
        for columns in (pair, pair[::-1]):
            if all(accepts(column) for accepts, column in zip(parameters.values(), columns, strict=True)):
                return Call(method=name, columns={key: c.name for key, c in zip(parameters, columns, strict=True)})
    return None
