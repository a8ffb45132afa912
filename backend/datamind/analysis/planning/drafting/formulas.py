"""New columns, from arithmetic that the question writes out or puts into words."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import cast

from datamind.analysis.linking.tokens import QUOTED, squash
from datamind.analysis.planning.drafting.categories import take_categories
from datamind.analysis.planning.drafting.draft import C, Draft, Match, N, is_amount, is_date, is_number, new_column
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.periods import PARTS, PERIOD
from datamind.analysis.planning.expressions import Apply, Arithmetic, Col, Const, Duration, Expression, Operator
from datamind.analysis.planning.steps import Derive
from datamind.datasets.profile import Column, Profile
from datamind.methods.words import noun

_NAMING = re.compile(
    r"(?:\bnew (?:\w+ )?(?:feature|column|variable|field),? (?:called |named )?|\b(?:called|named) )"
    rf"(?:{QUOTED.pattern})"
    r"|\b(?:feature|column|variable|field),? (?:called|named) (\w+)",
    re.IGNORECASE,
)
_TERM = rf"(?:{C}|{N})"
_TO = r"(?: [a-z]+){0,3}?"
_SERIES = rf"{_TERM}(?:(?: ,)?(?: and| with| to| by| plus)?{_TO} {_TERM})+"
_PHRASES: list[tuple[Operator, str]] = [
    ("/", rf"(?:divid\w+|division of|ratio of|ratio between){_TO} {C}{_TO} (?:by|to|and|over){_TO} {_TERM}"),
    ("/", rf"{C} to {C} ratio"),
    ("-", rf"subtract\w*{_TO} {_TERM}{_TO} from{_TO} {C}"),
    ("-", rf"(?:difference|gap|spread) (?:between|of){_TO} {C}{_TO} and{_TO} {C}"),
    ("*", rf"(?:multiply\w*|multiplication of|product of){_TO} {_SERIES}"),
    ("+", rf"(?:summing(?: up)?|adding(?: up| together)?|add(?: up)?|combining|sum of|total of){_TO} {_SERIES}"),
]
_SIGNS = {"plus": "+", "minus": "-", "less": "-", "times": "*", "×": "*", "multiplied by": "*", "divided by": "/"}
_FUNCTIONS = {
    "log10": r"log N\d+|(?:log\w*)(?=.*\bbase (?:of )?N\d+)",
    "log": r"(?:natural )?log(?:arithm\w*)?",
    "sqrt": r"square root|sqrt",
    "square": r"square of|squaring|(?<=\d )squared",
}


def new_columns(question: str, profile: Profile) -> list[Column]:
    """The columns that the question gives a name to, so that it can be linked like any other."""
    known = {squash(column.name) for column in profile.columns}
    names = (next(group for group in match.groups() if group).strip(" ,.") for match in _NAMING.finditer(question))
    return [new_column(name) for name in {squash(name): name for name in names if squash(name) not in known}.values()]


def take_formulas(draft: Draft, named: Sequence[Column]) -> None:
    formulas = _Formulas(draft, [column.name for column in named])
    draft.rewrite(
        rf"add\w*(?: small)? (?:constant|value|offset)[a-z (]* ({N})(?: \))? to(?: [a-z(]+){{0,3}} ({C}).*",
        formulas.offset,
    )
    centre = r"(?P<function>mean|median|average|min|max|std|standard deviation)(?:imum)?(?: value)?(?: of| \()?"
    draft.rewrite(rf"subtract\w* {centre}(?: {C})? from(?: [a-z]+){{0,4}}(?: {C})?", formulas.centred)
    draft.rewrite(rf"({_TERM}) \( [a-z ]+ \)(?= [-+*/] )", lambda match: match[1])
    draft.rewrite(
        rf"(?:length|number of characters)(?: of| in)? ({C})|({C}) (?:length|character count)", formulas.length
    )
    draft.rewrite(rf"({C}) (?P<unit>minus|-) ({C})", formulas.elapsed)
    for words, sign in _SIGNS.items():
        gap = "" if words == "less" else _TO
        draft.rewrite(rf"({C}|\)){gap} {words}{gap} (?={_TERM}|\()({_TERM}|\()", lambda m, s=sign: f"{m[1]} {s} {m[2]}")  # type: ignore[misc]
    draft.rewrite(rf"(?:\( )*{_TERM}(?: \))*(?: [-+*/] (?:\( )*{_TERM}(?: \))*)+", formulas.written)
    span = r"(?P<unit>days|hours|minutes|time|length|duration|difference|gap)"
    draft.rewrite(
        rf"(?:how many )?{span}(?: \S+){{0,8}}? (?:between|from) ({C})(?: [a-z]+)? (?:and|to|until) ({C})",
        formulas.duration,
    )
    draft.rewrite(rf"(?P<unit>subtract)\w* ({C}) from ({C})", formulas.duration)
    for operator, pattern in _PHRASES:
        draft.rewrite(pattern, lambda match, sign=operator: formulas.worded(match, sign))  # type: ignore[misc]
    draft.rewrite(rf"({C}) per ({C})", formulas.rate)
    if named:
        draft.rewrite(rf"({PERIOD})(?: [a-z]+){{0,2}} (?:from|of) ({C})", formulas.period)
    for function, pattern in _FUNCTIONS.items():
        formulas.transform(function, pattern)

    if formulas.offsets:
        raise Uncovered("a constant that belongs to no formula")
    take_categories(draft, formulas.unused())

    made = [step.name for step in draft.steps if isinstance(step, Derive)]
    if undefined := [name for name in formulas.names if name not in made]:
        raise Uncovered(f"the new column {undefined[0]!r}")
    if len(made) == 1:
        refers = r"(?:new|newly created|derived|engineered|this|created|resulting) (?:feature|column|variable)"
        draft.rewrite(refers, lambda _: draft.symbol_for(new_column(made[0])))
    sources = {name for step in draft.steps if isinstance(step, Derive) for name in step.reads()}
    if made and not draft.is_brief and not draft.said(r"correlat\w+|predict\w*|original"):
        # Outside its formula, a long question names a source only to explain the new column.
        draft.rewrite(C, lambda m: "" if {each.name for each in draft.candidates(m[0])} & (sources - {*made}) else None)


class _Formulas:
    def __init__(self, draft: Draft, names: list[str]) -> None:
        self.draft, self.names = draft, names
        # Constants that are added to a column wherever a formula uses it, until one has.
        self.offsets: dict[str, Expression] = {}
        self._shifted: dict[str, Expression] = {}

    def unused(self) -> list[str]:
        made = {step.name for step in self.draft.steps if isinstance(step, Derive)}
        return [name for name in self.names if name not in made]

    def offset(self, match: Match) -> str | None:
        if not (column := self.draft.column(match[2], is_amount)):
            return None
        shifted = Arithmetic(left=Col(column=column.name), operator="+", right=Const(value=self.draft.number(match[1])))
        self.offsets[column.name] = self._shifted[column.name] = shifted
        return ""

    def centred(self, match: Match) -> str | None:
        columns = self.draft.columns_in(self._line(match), lambda each: is_amount(each) and each.name not in self.names)
        if len(columns) != 1:
            return None
        function = {"average": "mean", "standard deviation": "std"}.get(match["function"], match["function"])
        source = Col(column=columns[0].name)
        return self._define(
            match, Arithmetic(left=source, operator="-", right=Apply(function=function, operand=source))
        )

    def period(self, match: Match) -> str | None:
        column = self.draft.column(match[2], lambda each: is_date(each) or (each.type == "time" and "hour" in match[1]))
        if column is None:
            return None
        function = "clock_hour" if column.type == "time" else PARTS.get(match[1], match[1])
        return self._define(match, Apply(function=function, operand=Col(column=column.name)))

    def written(self, match: Match) -> str | None:
        symbols = match[0].split()
        while symbols.count(")") > symbols.count("(") and symbols[-1] == ")":
            symbols.pop()
        while symbols.count("(") > symbols.count(")") and symbols[0] == "(":
            symbols.pop(0)
        before, after = match.string[: match.start()], match.string[match.end() :]
        is_cut_short = re.search(r"[+*/] $", before) or re.match(r" [+*/] ", after)
        if is_cut_short and any(self.draft.candidates(each, is_number) for each in re.findall(C, match[0])):
            raise Uncovered("all of this formula")
        terms = {each: self._term(each) for each in symbols if each[0] in "CN"}
        if not all(terms.values()) or not any(each and each.reads() for each in terms.values()):
            return None
        if symbols.count("(") != symbols.count(")"):
            raise Uncovered("a formula with an open bracket")
        return self._define(match, _parse(symbols, cast(dict[str, Expression], terms)))

    def worded(self, match: Match, operator: Operator) -> str | None:
        symbols = [each for each in re.findall(_TERM, match[0]) if each[0] == "N" or self.draft.candidates(each)]
        terms = [term for each in symbols if (term := self._term(each)) and not set(term.reads()) & set(self.names)]
        terms = list(dict.fromkeys(terms))
        if len(terms) < 2 or not any(term.reads() for term in terms):
            return None
        line = self._line(match)
        if match[0].startswith("combining") and self.draft.said(r"product|multipl\w+|ratio|divid\w+|times"):
            return ""
        # "The sum of sales and costs" may ask for two sums, unless it is then named or measured.
        is_measured = r"\b(?:mean|average|median|highest|lowest|correlat\w+|new|creat\w+|defin\w+|combined)\b"
        if match[0].startswith(("sum of", "total of")) and not (self.names or re.search(is_measured, line)):
            return None
        terms = terms[::-1] if match[0].startswith("subtract") else terms
        expression = reduce(lambda left, right: Arithmetic(left=left, operator=operator, right=right), terms)
        if re.search(r"\babsolute (?:value of )?difference", line):
            expression = Apply(function="abs", operand=expression)
        elif operator == "/" and re.search(r"\bas percent", line):
            expression = Arithmetic(left=expression, operator="*", right=Const(value=100))
        return self._define(match, expression)

    def rate(self, match: Match) -> str | None:
        if all(self.draft.candidates(each, lambda column: column.role == "measure") for each in match.groups()):
            return self.worded(match, "/")
        return None

    def length(self, match: Match) -> str | None:
        column = self.draft.column(match[1] or match[2], lambda each: each.type == "text")
        if column is None:
            return None
        return self._define(
            match, Apply(function="length", operand=Col(column=column.name)), f"length of {noun(column.name)}"
        )

    def elapsed(self, match: Match) -> str | None:
        return self.duration(match, backwards=True)

    def duration(self, match: Match, backwards: bool = False) -> str | None:
        start, end = (
            self.draft.column(each, is_date) for each in re.findall(C, match[0])[-2:][:: -1 if backwards else 1]
        )
        if not (start and end):
            return None
        unit = next((each for each in ("hours", "minutes") if self.draft.said(each)), "days")
        duration = Duration.model_validate({"start": start.name, "end": end.name, "unit": unit})
        return self._define(match, duration, f"{unit} from {noun(start.name)} to {noun(end.name)}")

    def transform(self, function: str, pattern: str) -> None:
        draft = self.draft
        if not draft.find(pattern):
            return
        if function == "log10":
            bases = {draft.number(each[1]) for each in re.finditer(rf"(?:log|base(?: of)?) ({N})", draft.text)}
            if bases not in ({10}, {2}):
                raise Uncovered("a logarithm to this base")
            function, pattern = f"log{bases.pop()}", r"log\w*"
        unnamed = self.unused()
        columns = draft.subjects(pattern, lambda column: is_amount(column) and column.name not in unnamed)
        if len(columns) > 1 and (nearest := draft.find(rf"(?:{pattern})(?: [a-z]+){{0,3}} ({C})")):
            columns = draft.columns_in(nearest[1], is_number)
        if len(columns) != 1:
            raise Uncovered(f"the {function} of more than one column")
        expression = Apply(function=function, operand=self._source(columns[0]))
        made = draft.derive(unnamed[0] if unnamed else f"{function} of {noun(columns[0].name)}", expression)
        if not unnamed and not draft.said("before|original"):
            draft.replaced[columns[0].name] = made
        draft.take(rf"(?:{pattern})(?: {N})?(?: scale)?|base (?:of )?(?:{N}|e)")
        draft.rewrite(rf"transformed {C}", lambda _: draft.symbol_for(made))
        draft.take(r"transform\w*")

    def _term(self, symbol: str) -> Expression | None:
        if symbol[0] == "N":
            return Const(value=self.draft.number(symbol))
        column = self.draft.column(symbol, is_number)
        return self._source(column) if column else None

    def _source(self, column: Column) -> Expression:
        self.offsets.pop(column.name, None)
        return self._shifted.get(column.name) or Col(column=self.draft.as_number(column))

    def _line(self, match: Match) -> str:
        return match.string[: match.start()].rpartition("\n")[2] + match.string[match.start() :].partition("\n")[0]

    def _define(self, match: Match, expression: Expression, name: str = "") -> str:
        """A question often gives one formula twice. The fuller telling stands."""
        draft = self.draft
        for position, step in enumerate(draft.steps):
            if isinstance(step, Derive) and set(step.reads()) == set(expression.reads()):
                first, second = step.expression.code(), expression.code()
                if sorted(first) == sorted(second) or second in first:
                    return draft.symbol_for(new_column(step.name))
                if first in second:
                    draft.steps[position] = Derive(name=step.name, expression=expression)
                    return draft.symbol_for(new_column(step.name))
        unused = self.unused()
        here = [each.name for each in draft.columns_in(self._line(match), lambda column: column.name in unused, 0)]
        return draft.symbol_for(draft.derive([*here, *unused, name or expression.words()][0], expression))


def _parse(symbols: list[str], terms: dict[str, Expression]) -> Expression:
    """Split at the last of the weakest signs outside brackets."""
    depths = [symbols[:at].count("(") - symbols[:at].count(")") for at in range(len(symbols))]
    for signs in (("+", "-"), ("*", "/")):
        if outer := [at for at, symbol in enumerate(symbols) if symbol in signs and not depths[at]]:
            at = outer[-1]
            left, right = _parse(symbols[:at], terms), _parse(symbols[at + 1 :], terms)
            return Arithmetic(left=left, operator=cast(Operator, symbols[at]), right=right)
    if len(symbols) > 1 and (symbols[0], symbols[-1]) != ("(", ")"):
        raise Uncovered("a formula with a misplaced bracket")
    return _parse(symbols[1:-1], terms) if symbols[0] == "(" else terms[symbols[0]]
