"""Steps that ready the table: filling or dropping gaps, dropping repeats, capping and scaling."""

import re
from functools import partial
from typing import Literal

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import YES, anything, is_amount, is_label, is_number, is_text
from datamind.analysis.planning.drafting.patterns import (
    CORRELATION,
    MISSING,
    OUTLIERS,
    REMOVE,
    SIGN,
    C,
    Match,
    N,
    Q,
    V,
    either,
    tidy,
)
from datamind.analysis.planning.expressions import Col, Condition, Const
from datamind.analysis.planning.steps import Cap, DropDuplicates, DropIncomplete, Filter, Impute, Scale
from datamind.datasets.profile import Column

Centre = Literal["mean", "median", "mode"]

_FILL = r"fill\w*|imput\w+|replac\w+|substitut\w+"
_CENTRES: dict[str, Centre] = {"mean": "mean", "average": "mean", "median": "median"}
_CENTRES |= {"mode": "mode", "most frequent": "mode", "most common": "mode"}
_CENTRE = either(*_CENTRES)
# With the median value of age
_FILLER = rf"\b(?:with|using|by|to|use) (?:[a-z]+ ){{0,2}}?({_CENTRE}|{N}|{V}|{Q})\b(?: (?:value )?(?:of )?{C})?"
# Treat blanks as 0; a missing bonus counts as zero
_COUNTS_AS = (
    rf"(?:(?:treat|count|regard|consider|tak|set)\w* )?(?:any |all )?(?:{MISSING})(?: [a-z]+){{0,2}}?"
    rf"(?: (?P<column>{C}))?(?: (?!not)[a-z]+){{0,3}} (?:as|to|means?) (?P<filler>{N})"
)
_WITHIN_GROUPS = rf" (?:[a-z]+ )?(?:each|per|within|same|respective|corresponding) (?:[a-z]+ )?({C})"

_HANDLES = rf"{REMOVE}|handl\w+|clean\w*|ensure|treat\w*|no(?= (?:{MISSING}))(?<!^no)"
_LEAVES_GAPS_OUT = either(
    rf"\b(?:{_HANDLES})\b.*\b(?:{MISSING})\b",  # ignore any nulls
    rf"\b(?:{MISSING})\b.*\b(?:{_HANDLES})\b",  # nulls should be ignored
    rf"\b(?:non|not|without) (?:{MISSING})\b",
    rf"\bexclude .*\bwithout {C}",
)
# The start of a sentence that does not ask about the gaps themselves.
_NOT_ASKING = either(
    r"\A(?!.*\b(?:how many|which)\b)",
    r"(?<=\n)(?!.*\b(?:how many|number of|count|outliers?|calculate|compute)\b)",
)
_WHOLE_ROWS = (
    r"(?:in|for|across|consider) (?:any|all|every)(?: of)? (?:columns?|fields?)|rows (?:are )?(?:remain\w*|left|kept)"
)
_CAPS = r"cap(?:ped|ping)?|clip(?:ped|ping)?|winsori[sz]\w+"
_JOINTS = either(
    r";|(?:, )?(?:and )?then",
    r"(?:, )?and(?= (?:use|run|take|apply|fit|comput\w+|calculate|drop|keep)\b)",
    r",(?= (?:omitting|ignoring|excluding|dropping)\b)",
)
_NEXT_CLAUSE = rf"( (?:{_JOINTS}) )"
_SCALES = r"normali[sz]\w+|standardi[sz]\w+|scal(?:e|ed|ing|er)(?! of)|rescal\w+"


def take_preparation(draft: Draft) -> None:
    if draft.take(rf"(?:{REMOVE}) (?:any |all )?duplicate\w*(?: (?:rows|entries|records))?|deduplicat\w+"):
        draft.steps.append(DropDuplicates())
    _take_filling(draft)
    _take_dropping(draft)
    _take_capping(draft)
    _take_scaling(draft)


def _take_filling(draft: Draft) -> None:
    if not draft.said(rf"{MISSING}|imput\w+"):
        return
    draft.rewrite(_COUNTS_AS, lambda match: f"fill missing {match['column'] or ''} with {match['filler']}")
    fillers: dict[str, Centre | Const] = {}
    groups: list[str] = []
    draft.rewrite(rf"^(?=.*\b(?:{_FILL})\b)(?!.*\boutliers?\b).*", partial(_read_filling, draft, fillers, groups))
    for name, filler in fillers.items():
        if name not in groups:
            draft.steps.append(_impute(draft, draft.profile.column(name), filler, next(iter(groups), None)))
    if fillers and groups and draft.said("overall"):  # The groups are only those of the filling.
        draft.rewrite(rf"(?:each|per) ({C})", lambda match: "" if draft.names_in(match[1]) <= set(groups) else None)
    if fillers:
        draft.take(rf"{_FILL}|(?:{MISSING})(?: values?)?")


def _read_filling(draft: Draft, fillers: dict[str, Centre | Const], groups: list[str], sentence: Match) -> str | None:
    """Add what fills each column to `fillers`, and the columns that it is computed within to `groups`."""
    line = sentence[0]
    found = list(re.finditer(_FILLER, line)) or list(re.finditer(rf"\b({_CENTRE}) imputation", line))
    if not found:
        return None
    if "imputation" in found[0][0] and re.search(rf"\b(?:{_FILL})\b.*{_FILLER}", sentence.string[sentence.end() :]):
        return tidy(line.replace(found[0][0], ""))  # A later sentence says of what.
    if grouped := re.search(_WITHIN_GROUPS, line):
        groups.extend(column.name for column in draft.columns_in(grouped[1], is_label))
        # Blanked, not cut, so that the places of the fillers stay true.
        line = line[: grouped.start()] + " " * len(grouped[0]) + line[grouped.end() :]
    verb = re.search(rf"\b(?:{_FILL})\b", line)
    # What comes before "then fill the gaps in age" is another request.
    start = opening = verb.start() if verb and re.search(C, line[verb.start() : found[0].start()]) else 0
    for filler in found:
        columns = draft.columns_in(line[start : filler.start()])
        if not columns and len(found) == 1:
            rest = re.split(r"\b(?:then|calculate|compute|find)\b", line[filler.start() :])[0]
            earlier = [each for each in sentence.string[: sentence.start()].split("\n") if re.search(C, each)]
            fits = is_number if re.fullmatch(rf"{N}|mean|average|median", filler[1]) else anything
            columns = draft.columns_in(rest) or draft.columns_in("".join(earlier[-1:]), fits)
            start = filler.start() + len(rest)
        start = max(start, filler.end())
        for column in columns:
            fillers.setdefault(column.name, _filler(draft, filler[1], column))
    # The columns stay in the text, since "then give its mean" is about them.
    asked = re.findall(rf"{C}|\b(?:{CORRELATION})\b", line[opening:start])
    return " ".join([*line[:opening].split(), *asked, "filled", *line[start:].split()])


def _filler(draft: Draft, word: str, column: Column) -> Centre | Const:
    if word in _CENTRES:
        return _CENTRES[word]
    if word[0] == "N":
        return Const(value=draft.number(word))
    text = draft.spelling(word)
    if column.type == "boolean":
        return Const(value=text.casefold() in YES)
    if not is_text(column):
        raise Uncovered(f"filling numbers with {text!r}")
    return Const(value=text)


def _impute(draft: Draft, column: Column, filler: Centre | Const, by: str | None) -> Impute:
    if filler in ("mean", "median"):
        if not is_number(column):
            raise Uncovered(f"the {filler} of labels")
        draft.as_number(column)
    elif by:
        raise Uncovered("filling gaps group by group in this way")
    return Impute(column=column.name, filler=filler, by=by)


def _take_dropping(draft: Draft) -> None:
    """Every method leaves gaps out. Only whole rows, dropped for a column that it does not read, need a step."""
    draft.apply(rf"(?:{_NOT_ASKING})(?=.*(?:{_LEAVES_GAPS_OUT})).*", _dropping)
    draft.take(rf"(?:{REMOVE})(?: (?!outlier)[a-z]+){{0,3}} (?:{MISSING})(?: values?)?|non (?:{MISSING})(?! {C})")


def _dropping(draft: Draft, sentence: Match) -> str:
    """The sentence's other clauses stay as they are."""
    clauses = re.split(_NEXT_CLAUSE, sentence[0]) if sentence.start() else [sentence[0]]
    return "".join(
        _drop(draft, each, is_the_task=not sentence.start()) if re.search(_LEAVES_GAPS_OUT, each) else each
        for each in clauses
    ).strip()


def _drop(draft: Draft, line: str, is_the_task: bool) -> str:
    if len(re.findall(rf"\b(?:{MISSING})\b", line)) > 1 and re.search(r"\b(?:between|separately|versus|vs)\b", line):
        return line  # It compares the rows that have a gap with those that have none.
    named, draft.skips_gaps = draft.columns_in(line, at_least=0), True
    if re.search(r"\b(?:rows?|pairs|records?|entries|observations|dropna|without)\b", line):
        for column in named:
            step = Filter(condition=Condition(subject=Col(column=column.name), comparison="present"))
            if column.nulls and step not in draft.steps:
                draft.steps.append(step)
    if (
        not named
        and (draft.said(_WHOLE_ROWS) or draft.wants(r"rows? (?:after|left|kept|remaining)|(?:remaining|complete) rows"))
        and DropIncomplete() not in draft.steps
    ):
        draft.steps.append(DropIncomplete())
    if is_the_task:
        # A "not" that stands apart from the gaps belongs to another condition.
        dropping = rf"\b(?:(?:non|not|without|{REMOVE})(?! (?:[a-z]+ )?{V})|{MISSING})\b"
        return tidy(re.sub(dropping, "", line))
    draft.excused |= {column.name for column in named}
    # "Drop the gaps, and leave out Gentoos" has more to say than its symbols.
    if re.search(rf"{V}|{C} (?:is )?(?:{SIGN}) {N}", line) and draft.said(REMOVE):
        raise Uncovered("leaving out these rows")
    return " ".join(re.findall(rf"{V}|{N}|{C}", line))


def _take_capping(draft: Draft) -> None:
    """At two percentiles or two figures, or at an upper one alone."""
    bound = rf"({N})(?: (?:th|st|nd|rd))?"
    bounds = rf"(?:at|to|between) (?:range )?{bound}(?:(?: percentile)? (?:and|to) {bound})?( percentiles?)?"
    found = draft.find(rf"(?:{_CAPS})(?: (?:[a-z]+|{C}))*? {bounds}")
    if not found or (draft.said(rf"{OUTLIERS}|quantiles?|%") and not found[3]):
        return
    figures = sorted(draft.number(each) for each in found.groups()[:2] if each)
    columns = draft.columns_in(found[0], is_amount) or draft.columns_in(draft.text[: found.start()], is_amount)
    is_one_sided = len(figures) == 1 and (draft.said(r"floor|less|below|bottom|both") or (found[3] and figures[0] < 50))
    if len(columns) != 1 or is_one_sided or (found[3] and not 0 <= figures[0] <= figures[-1] <= 100):
        raise Uncovered("this capping")
    lower = figures[0] if len(figures) == 2 else None
    draft.steps.append(Cap(column=columns[0].name, lower=lower, upper=figures[-1], percentiles=bool(found[3])))
    draft.text = draft.text.replace(found[0], draft.symbol_for(columns[0]))
    if draft.wants(OUTLIERS):
        raise Uncovered("counting the values that are capped")
    draft.take(rf"(?:after )?(?:{_CAPS})|{OUTLIERS}")


def _take_scaling(draft: Draft) -> None:
    if not draft.find(_SCALES) or draft.said(r"log\w* scale"):
        return
    by_range = draft.take(rf"min max|minmax|(?:(?:range|between|from|to) (?:of )?)?{N} (?:and|to|,) {N}")
    bounds = {draft.number(each) for match in by_range for each in re.findall(N, match[0])}
    by_score = draft.said(r"standardi[sz]\w+|z scores?|standard scal\w+")
    columns = draft.subjects(_SCALES)
    groups = re.findall(rf"\b(?:within|each|per) ({C})", "\n".join(draft.lines(_SCALES)))
    is_by_group = any(draft.candidates(symbol, is_text) for symbol in groups)
    if not columns or not bounds <= {0, 1} or (by_range and by_score) or is_by_group:
        raise Uncovered("this scaling")
    population = draft.conventions.get("population_spread", True)
    draft.steps += [
        Scale(column=each.name, to="standard" if by_score else "range", population=population) for each in columns
    ]
    draft.take(rf"{_SCALES}|z scores?")
