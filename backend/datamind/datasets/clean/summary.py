"""A recipe in a few sentences, however many steps it has."""

from collections import defaultdict
from collections.abc import Sequence

from datamind.datasets.clean.change import Change
from datamind.datasets.clean.steps import Impute, SentinelToMissing, Step, column_of, quoted
from datamind.methods.words import capital, count, listing, shorten

MAX_NAMED = 3
# Up to this many steps of one kind get a sentence each.
MAX_ALIKE = 3
MAX_NAMED_WAITING = 8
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
_OFFERS = {
    "trim": "Trim the spaces in {columns}.",
    "merge_spellings": "Merge the spellings that look alike in {columns}.",
    "convert": "Convert {columns} from text.",
    "sentinel_to_missing": "Treat {codes} as missing in {columns}.",
    "drop_duplicates": "Drop the rows that repeat an earlier row.",
    "drop_column": "Drop {columns}.",
    "cap": "Cap the outliers of {columns}.",
    "impute": "Fill the gaps in {columns}, each with its {fills}.",
}


def summarise_changes(changes: Sequence[Change]) -> str:
    deeds = [_deed(alike) for alike in _changes_by_action(changes)]
    return f"Cleaning {'; '.join(deeds)}." if deeds else "No cleaning step was applied."


def describe_changes(changes: Sequence[Change]) -> list[str]:
    lines = []
    for alike in _changes_by_action(changes):
        lines += [f"{capital(_deed(alike))}."] if len(alike) > MAX_ALIKE else [change.words() for change in alike]
    return lines


def describe_steps(steps: Sequence[Step], *, reasons: bool = False) -> list[str]:
    """What the steps would do. With `reasons`, also why they are proposed."""
    lines = []
    for action in dict.fromkeys(step.action for step in steps):
        alike = [step for step in steps if step.action == action]
        # Caps and fillings all have the same reason, so they read better as one line.
        routine = action in ("cap", "impute")
        explain = reasons and not routine and all(step.why for step in alike)
        if len(alike) > (1 if routine else MAX_ALIKE):
            lines.append(_offer(alike) + (" The recipe gives the reasons." if explain else ""))
        else:
            lines += [f"{step.words()} Reason: {step.why}" if explain else step.words() for step in alike]
    return lines


def _changes_by_action(changes: Sequence[Change]) -> list[list[Change]]:
    by_action: defaultdict[str, list[Change]] = defaultdict(list)
    for change in changes:
        by_action[change.step.action].append(change)
    return list(by_action.values())


def _deed(alike: Sequence[Change]) -> str:
    steps, total = [change.step for change in alike], sum(change.count for change in alike)
    return _DEEDS[steps[0].action].format(
        columns=_columns(steps, MAX_NAMED),
        codes=_codes(steps),
        cells=count(total, "cell"),
        rows=count(total, "repeated row"),
    )


def _offer(alike: Sequence[Step]) -> str:
    usings = ("given value" if s.value is not None else s.statistic for s in alike if isinstance(s, Impute))
    return _OFFERS[alike[0].action].format(
        columns=_columns(alike, MAX_NAMED_WAITING), codes=_codes(alike), fills=" or ".join(dict.fromkeys(usings))
    )


def _columns(steps: Sequence[Step], most: int) -> str:
    names = [shorten(name or "", 40) for name in dict.fromkeys(map(column_of, steps))]
    return listing(names) if len(names) <= most else count(len(names), "column")


def _codes(steps: Sequence[Step]) -> str:
    values = (value for step in steps if isinstance(step, SentinelToMissing) for value in step.values)
    codes = list(dict.fromkeys(map(quoted, values)))
    return listing(codes) if 0 < len(codes) <= MAX_NAMED else count(len(codes), "code")
