"""Settles each column's name and rule. What one column proves about the file decides for those that are ambiguous."""

import re
from dataclasses import dataclass, replace

import polars as pl

from datamind.datasets.read.inference import EMPTY, VERBATIM, Evidence, forced, infer, infer_declared
from datamind.datasets.read.numbers import FRACTION_DOUBT, finite
from datamind.datasets.read.options import ReadOptions
from datamind.datasets.read.remarks import Remarks, quoted
from datamind.datasets.read.rule import Convention, Rule
from datamind.datasets.read.table import Table
from datamind.errors import UnreadableData
from datamind.methods.words import count

TYPES = ("text", "integer", "number", "boolean", "date", "datetime", "time")
OPPOSITE: dict[Convention | None, Convention] = {"point": "comma", "comma": "point", "day": "month", "month": "day"}


@dataclass(frozen=True)
class Column:
    position: int
    # None for a column with neither a name nor a value, which is left out.
    name: str | None
    rule: Rule
    # The other reading that fitted the sample. The rule's doubt stands only if this fits all rows too.
    rival: Rule | None = None
    # Whether the user chose the type, so that a value that does not fit becomes missing.
    forced: bool = False


def make_plan(
    table: Table, samples: dict[int, pl.Series], as_text: set[int], options: ReadOptions, remarks: Remarks
) -> list[Column]:
    """`samples` holds some of each column's values by position, and `as_text` the columns that no type has fitted."""
    written = table.names or []
    given = {at: re.sub(r"\s*\n\s*", " ", written[at]).strip() if at < len(written) else "" for at in sorted(samples)}
    names = _unique(given)
    types = _forced_types(options, list(names.values()))
    european = table.separator == ";" or _looks_european(written, samples)
    candidates = {}
    for at, name in names.items():
        values = samples[at].drop_nulls()
        if values.dtype != pl.String and name not in types:
            candidates[at] = [Rule(finite if values.dtype == pl.Float64 else VERBATIM.parse)]
            continue
        values = values.cast(pl.String)
        values = values.filter(~values.str.strip_chars().is_in(options.missing)) if options.missing else values
        exact = at in table.fractional or table.declared
        evidence = Evidence(name, values, (".",) if exact else (".", ","), table.separator, european)
        if name in types:
            candidates[at] = forced(types[name], evidence, options)
        elif at in as_text:
            candidates[at] = [replace(VERBATIM, warning="kept as text, since no type fits all rows (--column-type).")]
        else:
            candidates[at] = (infer_declared if table.declared else infer)(evidence, options)

    proven = {rules[0].convention for at, rules in candidates.items() if len(rules) == 1 and at not in table.fractional}
    # Between commas, "1,2" may be a list, which is too little to turn another column's 1.234 into thousands.
    weak = table.separator == ","
    unused = [at for at in names if not given[at] and candidates[at] == [EMPTY]]
    _report_names(given, names, unused, remarks)
    plan = []
    for at, rules in candidates.items():
        rule, rival = (rules[0], None) if at in table.fractional else _choose(rules, proven, options, weak=weak)
        plan.append(Column(at, None if at in unused else names[at], rule, rival, names[at] in types))
    return plan


def _looks_european(names: list[str], samples: dict[int, pl.Series]) -> bool:
    cells = [cell for sample in samples.values() for cell in sample.head(20) if isinstance(cell, str)]
    return bool(re.search(r"[£€]|\b(?:GBP|VAT)\b", " ".join(names + cells)))


def _choose(
    rules: list[Rule], proven: set[Convention | None], options: ReadOptions, *, weak: bool
) -> tuple[Rule, Rule | None]:
    asked = {
        {".": "point", ",": "comma", None: None}[options.decimal],
        {True: "day", False: "month", None: None}[options.dayfirst],
    } - {None}
    first = rules[0]
    if wanted := [rule for rule in rules if rule.convention in asked]:
        return wanted[0], None
    if OPPOSITE.get(first.convention) in asked:
        flag = "--decimal" if first.convention in ("point", "comma") else "--dayfirst"
        return replace(first, warning=f"the values do not fit {flag} as given, so they were read the other way."), None
    if len(rules) == 1:
        if first.convention == "comma" and "point" in proven:
            warning = "read with a decimal comma, though other columns have points. If it is text, give --column-type."
            return replace(first, warning=warning), None
        return first, None
    backed = [rule for rule in rules if rule.convention in proven]
    if weak and backed == rules[1:] and first.convention == "point" and not first.note:
        return replace(first, doubt=FRACTION_DOUBT), rules[1]
    return (backed[0], None) if len(backed) == 1 else (first, rules[1] if first.doubt else None)


def _unique(given: dict[int, str]) -> dict[int, str]:
    names: dict[int, str] = {}
    written, used = set(given.values()), set()
    for at, name in given.items():
        base = candidate = name or f"column_{at + 1}"
        suffix = 1
        while candidate in used or (candidate != name and candidate in written):
            suffix += 1
            candidate = f"{base}_{suffix}"
        names[at] = candidate
        used.add(candidate)
    return names


def _report_names(given: dict[int, str], names: dict[int, str], unused: list[int], remarks: Remarks) -> None:
    if unused:
        remarks.note(f"Left out {count(len(unused), 'column')} with neither a name nor a value.")
    for at, name in names.items():
        if name != given[at] and at not in unused:
            remarks.note("numbered, since the name is repeated." if given[at] else "had no name in the file.", name)


def _forced_types(options: ReadOptions, names: list[str]) -> dict[str, str]:
    types = {}
    for pair in options.column_type:
        name, _, wanted = (part.strip() for part in pair.rpartition("="))
        if wanted.lower() not in TYPES:
            raise UnreadableData(f"--column-type {pair!r} must be NAME=TYPE, with a type among {', '.join(TYPES)}.")
        if name not in names:
            raise UnreadableData(f"There is no column {name!r}. Give --column-type one of {quoted(names, 20)}.")
        types[name] = wanted.lower()
    return types
