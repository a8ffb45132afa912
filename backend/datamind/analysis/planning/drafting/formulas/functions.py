"""New columns that are a function of one column, or of two dates."""

import re

from datamind.analysis.planning.drafting.calls.stages import asks_for_both_stages
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.formulas.definitions import Definitions
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_amount, is_date, is_number, is_text
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC
from datamind.analysis.planning.drafting.patterns import C, Match, N, sentence_of
from datamind.analysis.planning.drafting.periods import PARTS, PERIOD
from datamind.analysis.planning.expressions import Apply, Arithmetic, Col, Const, Duration
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_CENTRE = r"(?P<function>mean|median|average|min|max|std|standard deviation)(?:imum)?(?: value)?(?: of| \()?"
_TRANSFORMS = {
    "log1p": rf"log {N} p",
    "log10": rf"log {N}|log\w*(?=.*\bbase (?:of )?{N})",
    "log": r"(?:natural )?(?:log(?:s|arithm\w*)?|ln)",
    "sqrt": r"square root|sqrt",
    "abs": r"abs(?= of)",
    "square": r"square of|squaring|(?<=\d )squared",
}


def take_shifts(definitions: Definitions) -> None:
    constant = rf"add\w*(?: small)? (?:constant|value|offset)[a-z (]* ({N})(?: \))?"
    definitions.apply(rf"{constant} to(?: [a-z(]+){{0,3}} ({C}).*", _offset)  # add a constant of 1 to the fare
    definitions.apply(rf"subtract\w* {_CENTRE}(?: {C})? from(?: [a-z]+){{0,4}}(?: {C})?", _centred)


def take_lengths(definitions: Definitions) -> None:
    definitions.apply(rf"(?:length|number of characters)(?: of| in)? ({C})|({C}) (?:length|character count)", _length)


def take_date_subtractions(definitions: Definitions) -> None:
    definitions.apply(rf"(?P<end>{C}) (?:minus|-) (?P<start>{C})", _duration)


def take_durations(definitions: Definitions) -> None:
    span = r"(?:how many )?(?:days|hours|minutes|time|length|duration|difference|gap)(?: \S+){0,8}?"
    dates = rf"(?:between|from) (?P<start>{C})(?: [a-z]+)? (?:and|to|until) (?P<end>{C})"
    definitions.apply(rf"{span} {dates}", _duration)  # the days that pass from ordering to delivery
    definitions.apply(rf"subtract\w* (?P<start>{C}) from (?P<end>{C})", _duration)
    takes = r"(?: (?:does|do|did|it|us|they|take|takes|taken|needed))*"
    # How long it takes to deliver
    definitions.apply(rf"(?:(?:length )?time|length){takes} to (?P<end>{C})", _time_until)
    definitions.apply(rf"length (?:does|did) (?P<end>{C}) take", _time_until)  # How long does shipping take?


def take_date_parts(definitions: Definitions) -> None:
    if definitions.names:
        definitions.apply(rf"({PERIOD})(?: [a-z]+){{0,2}} (?:from|of) ({C})", _date_part)  # the month of the date


def take_transforms(definitions: Definitions) -> None:
    for function, pattern in _TRANSFORMS.items():
        if not definitions.draft.find(pattern):
            continue
        if function == "log10":
            _transform(definitions, f"log{_base(definitions.draft)}", r"log\w*")
        else:
            _transform(definitions, function, pattern)


def _offset(definitions: Definitions, match: Match) -> str | None:
    if not (column := definitions.draft.column(match[2], is_amount)):
        return None
    constant = Const(value=definitions.draft.number(match[1]))
    definitions.offsets[column.name] = Arithmetic(left=Col(column=column.name), operator="+", right=constant)
    definitions.unused_offsets.add(column.name)
    return ""


def _centred(definitions: Definitions, match: Match) -> str | None:
    draft = definitions.draft
    columns = draft.columns_in(sentence_of(match), lambda each: is_amount(each) and each.name not in definitions.names)
    if len(columns) != 1:
        return None
    function = {"average": "mean", "standard deviation": "std"}.get(match["function"], match["function"])
    source = Col(column=columns[0].name)
    return definitions.define(
        match, Arithmetic(left=source, operator="-", right=Apply(function=function, operand=source))
    )


def _length(definitions: Definitions, match: Match) -> str | None:
    if not (column := definitions.draft.column(match[1] or match[2], is_text)):
        return None
    length = Apply(function="length", operand=Col(column=column.name))
    return definitions.define(match, length, f"length of {noun(column.name)}")


def _duration(definitions: Definitions, match: Match) -> str | None:
    draft = definitions.draft
    start, end = draft.column(match["start"], is_date), draft.column(match["end"], is_date)
    return _define_duration(definitions, match, start, end) if start and end else None


def _time_until(definitions: Definitions, match: Match) -> str | None:
    """The question names only the end. The start is the table's other date, if it has just one and that comes first."""
    draft = definitions.draft
    if not (end := draft.column(match["end"], is_date)):
        return None
    match [each for each in draft.columns(is_date) if each.name != end.name]:
        case [start] if start.dates and end.dates and start.dates.first <= end.dates.first:
            # A column of hours or minutes would be added up, where this asks for the usual time.
            if not draft.said("hours|minutes"):
                draft.assume(f"The time was counted from {start.name}.")
                return _define_duration(definitions, match, start, end)
    raise Uncovered(f"the time until {noun(end.name)}")


def _define_duration(definitions: Definitions, match: Match, start: Column, end: Column) -> str:
    draft = definitions.draft
    if draft.said("(?:in|many) (?:seconds|weeks|months|years)|(?:business|working) days"):
        raise Uncovered("a duration in this unit")
    unit = draft.first_said({"hours": "hours", "minutes": "minutes"}) or "days"
    duration = Duration.model_validate({"start": start.name, "end": end.name, "unit": unit})
    return definitions.define(match, duration, f"{unit} from {noun(start.name)} to {noun(end.name)}")


def _date_part(definitions: Definitions, match: Match) -> str | None:
    column = definitions.draft.column(
        match[2], lambda each: is_date(each) or (each.type == "time" and "hour" in match[1])
    )
    if column is None:
        return None
    function = "clock_hour" if column.type == "time" else PARTS.get(match[1], match[1])
    return definitions.define(match, Apply(function=function, operand=Col(column=column.name)))


def _base(draft: Draft) -> int:
    bases = {draft.number(each[1]) for each in re.finditer(rf"(?:log|base(?: of)?) ({N})", draft.text)}
    if bases not in ({10}, {2}):
        raise Uncovered("a logarithm to this base")
    return int(bases.pop())


def _governed(draft: Draft, pattern: str, undefined: list[str]) -> list[Column]:
    """The columns of "log price against log area" and of "the logs of price and area"."""
    phrases = re.findall(rf"\b(?:{pattern})(?: of)?(?: both)? {C}", draft.text)
    phrases += re.findall(
        rf"\b(?:logs|logarithms|(?:{pattern})(?= of both)) of(?: both)? {C}(?:(?: ,)?(?: and| ,) {C})+", draft.text
    )
    found = (draft.column(each, is_amount) for each in re.findall(C, " ".join(phrases)))
    return list({each.name: each for each in found if each and each.name not in undefined}.values())


def _transform(definitions: Definitions, function: str, pattern: str) -> None:
    draft, undefined = definitions.draft, definitions.undefined()
    columns = draft.subjects(pattern, lambda column: is_amount(column) and column.name not in undefined)
    if governed := _governed(draft, pattern, undefined):
        columns = governed
    elif len(columns) > 1 and (nearest := draft.find(rf"(?:{pattern})(?: [a-z]+){{0,3}} ({C})")):
        columns = draft.columns_in(nearest[1], is_number)
    if not columns or (len(columns) > 1 and (undefined or not governed)):
        raise Uncovered(f"the {function} of more than one column")
    if draft.find(rf"(?:{pattern}) of (?:{ANY_STATISTIC})"):
        raise Uncovered("arithmetic on statistics")
    for column in columns:
        expression = Apply(function=function, operand=definitions.source(column))
        made = draft.derive(undefined[0] if undefined else f"{function} of {noun(column.name)}", expression)
        if not undefined and (asks_for_both_stages(draft) or not draft.said(r"before(?! \w+ing)|original")):
            draft.replaced[column.name] = made
    draft.take(rf"(?:{pattern})(?: {N})?(?: scale)?|base (?:of )?(?:{N}|e)")
    draft.rewrite(rf"transformed {C}", lambda _: draft.symbol_for(made))
    draft.take(r"transform\w*|log" if function == "log1p" else r"transform\w*")
