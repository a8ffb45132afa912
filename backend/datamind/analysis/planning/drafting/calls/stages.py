"""The same figures twice: before a step changes the values, and after it."""

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Treatment

_REPEATABLE = ("describe", "correlation", "normality", "compare_groups", "regression")


def asks_for_both_stages(draft: Draft) -> bool:
    return draft.said("before and after|with and without") or draft.wants("before|pre|original|raw|with")


def take_stages(draft: Draft) -> None:
    is_changed = draft.replaced or any(isinstance(step, Treatment) for step in draft.steps)
    if not (is_changed and asks_for_both_stages(draft)):
        return
    repeated = [call for call in draft.calls if call.method in _REPEATABLE]
    earlier = [_tagged(_on_the_sources(draft, call), "before").but(early=True) for call in repeated]
    draft.calls = [*earlier, *(_tagged(call, "after") if call in repeated else call for call in draft.calls)]
    draft.take("before and after")


def _tagged(call: Call, stage: str) -> Call:
    return call.but(tag=f"{call.tag}, {stage}" if call.tag else stage)


def _on_the_sources(draft: Draft, call: Call) -> Call:
    """With each column in place of its logarithm."""
    sources = {made.name: name for name, made in draft.replaced.items()}
    columns = {
        parameter: sources.get(names, names) if isinstance(names, str) else [sources.get(each, each) for each in names]
        for parameter, names in call.columns.items()
    }
    return call.but(columns=columns)
