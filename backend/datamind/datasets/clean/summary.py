"""All that cleaning changed, in one sentence, however many steps it took."""

from collections import defaultdict
from collections.abc import Sequence

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.steps import SentinelToMissing, column_of, quoted
from datamind.methods.words import count, listing, shorten

MAX_NAMED = 3
_DEEDS = {
    "trim": "trimmed spaces in {columns}",
    "merge_spellings": "merged spellings in {columns}",
    "convert": "converted {columns} from text",
    "sentinel_to_missing": "treated {codes} as missing in {columns} ({cells})",
    "drop_duplicates": "dropped {rows}",
    "drop_column": "dropped {columns}",
    "cap": "capped {cells} in {columns}",
    "impute": "filled {cells} in {columns}",
}


def summarise_changes(changes: Sequence[Change]) -> str:
    by_action: defaultdict[str, list[Change]] = defaultdict(list)
    for change in changes:
        by_action[change.step.action].append(change)
    deeds = [_deed(action, alike) for action, alike in by_action.items()]
    return f"Cleaning {'; '.join(deeds)}." if deeds else "No cleaning step was applied."


def _deed(action: str, changes: Sequence[Change]) -> str:
    steps, total = [change.step for change in changes], sum(change.count for change in changes)
    codes = [quoted(value) for step in steps if isinstance(step, SentinelToMissing) for value in step.values]
    return _DEEDS[action].format(
        columns=_named([shorten(column_of(step) or "", 40) for step in steps], "column"),
        codes=_named(codes, "code"),
        cells=count(total, "cell"),
        rows=count(total, "repeated row"),
    )


def _named(items: Sequence[str], noun: str) -> str:
    distinct = list(dict.fromkeys(items))
    return listing(distinct) if 0 < len(distinct) <= MAX_NAMED else count(len(distinct), noun)
