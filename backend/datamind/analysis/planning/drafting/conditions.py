"""Conditions on rows. Each becomes an F symbol, which a call may take and which otherwise filters the table."""

import re
from typing import cast

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import ValueMention
from datamind.analysis.linking.tokens import squash, words_of
from datamind.analysis.planning.drafting.draft import (
    WORD,
    C,
    Draft,
    F,
    Match,
    N,
    Q,
    Reader,
    V,
    is_amount,
    is_label,
    is_number,
)
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered, Unlinked
from datamind.analysis.planning.drafting.periods import take_periods
from datamind.analysis.planning.drafting.preparation import MISSING, REMOVE
from datamind.analysis.planning.drafting.units import factor
from datamind.analysis.planning.expressions import Apply, Col, Comparison, Condition, Const, Expression, Value, equals
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_SIGN = r"[<>!]=|[<>]"
_LINK = r"(?: (?:is|are|was|were|of|that|which|has|have|had|be|being|value|score|stood|at|went|reach\w*|\())*"
_NOT = r"not|non|no|never|without|exclud\w+|except(?: for)?|other than|outside(?: of)?|apart from|besides|"
_NOT += rf"(?:{REMOVE})(?! from)"
_BETWEEN = (
    r"(?: (?:in|from|on|at|for|by|with|have|has|had|be|been|any|all|of|use|using|pay|paid|rows|those|where|whose))*"
)
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_OPPOSITES: dict[Comparison, Comparison] = {"==": "!=", "in": "not in", ">": "<=", "<": ">=", "missing": "present"}
_OPPOSITES |= {opposite: comparison for comparison, opposite in _OPPOSITES.items()}
MAX_LABELS_A_WORD = 4
_SPANS = {"tenure", "duration", "length", "seniority"}
_YES = ("yes", "y", "true", "t", "1")


def take_conditions(draft: Draft) -> None:
    _take_gaps(draft)
    _take_comparisons(draft)
    take_periods(draft)
    _take_equalities(draft)
    _take_labels(draft)
    _take_bare_comparisons(draft)

    def described(match: Match) -> str | None:
        column = draft.column(match[2], lambda each: yes_of(each) is not None)
        return f"{match[1]}{draft.symbol_if(equals(column.name, cast(Value, yes_of(column))))}" if column else None

    draft.rewrite(rf"((?:who|that|and(?= did not)) (?:(?:did|do|are|were|have|has|had|not) )*)({C})", described)

    def the_others(match: Match) -> str:
        return f"{match[1]} not {draft.symbol_if(draft.condition(match[2]))}"

    draft.rewrite(
        rf"((?<!not )({F})(?: (?!F)\S+){{1,5}} (?:who|that) (?:did|do|are|were|have)) not(?! [FC]\d)", the_others
    )


def take_flags(draft: Draft, keep: set[str]) -> None:
    """A yes-or-no column that is merely named picks its yes rows: "customers who churned"."""

    def flag(match: Match) -> str | None:
        mention, found = draft.mention(match[0]), draft.candidates(match[0], lambda each: yes_of(each) is not None)
        if len(found) != 1 or found[0].name in keep or not (mention.firm or draft.is_brief):
            return None
        if not mention.firm and (len(draft.candidates(match[0])) > 1 or draft.is_row_word(mention.text)):
            return None
        return draft.symbol_if(equals(found[0].name, cast(Value, yes_of(found[0]))))

    draft.rewrite(C, flag)
    combine(draft)


def yes_of(column: Column) -> Value | None:
    """The value that means yes, in a column that answers yes or no."""
    if column.type == "boolean":
        return True
    if column.distinct == 2 and column.numbers and (column.numbers.min, column.numbers.max) == (0, 1):
        return 1
    labels = [top.value for top in column.top_values if isinstance(top.value, str) and column.distinct <= 3]
    return next((label for label in labels if label.casefold() in _YES[:4] and column.type == "text"), None)


def combine(draft: Draft) -> None:
    """Apply "not" to the conditions after it."""

    def negate(match: Match) -> str:
        for symbol in re.findall(F, match[0]):
            condition = draft.condition(symbol)
            if condition.comparison not in _OPPOSITES:
                raise Uncovered(f"the opposite of {condition.words()}")
            opposite = condition.model_copy(update={"comparison": _OPPOSITES[condition.comparison]})
            draft.conditions[int(symbol[1:])] = opposite
        return match[1]

    draft.rewrite(
        rf"(?:{_NOT}){_BETWEEN}(?: [a-z]+(?= (?:with|in|from|who|that|where|whose) ))?"
        rf"{_BETWEEN} ({F}(?: (?:or|nor) {F})*)",
        negate,
    )
    draft.rewrite(rf"({F})(?: [a-z]+)? (?:are|is|should be|must be|to be|being) (?:{REMOVE})", negate)


def _compare(draft: Draft, column: Column, sign: str, target: Expression) -> str:
    subject = Col(column=draft.as_number(column))
    return draft.symbol_if(Condition(subject=subject, comparison=cast(Comparison, sign), target=target))


def _take_gaps(draft: Draft) -> None:
    def gap_in(symbol: str) -> str:
        return draft.symbol_if(Condition(subject=Col(column=draft.columns_in(symbol)[0].name), comparison="missing"))

    def gap(match: Match) -> str | None:
        symbol = next(group for group in match.groups() if group)
        column = draft.column(symbol)
        says_so = re.search(rf"\b(?:{MISSING}|recorded|given|listed|known|unknown)\b", match[0])
        if not column or not (says_so or (column.nulls and yes_of(column) is None)):
            return None
        return gap_in(symbol)

    draft.rewrite(
        rf"({C})(?: values?)? (?:is|are) (?:not (?:{MISSING})|present|recorded|known)", lambda m: f"not {gap_in(m[1])}"
    )
    if not draft.is_brief:
        draft.rewrite(rf"(?<=where )({C}) (?:is|are) (?:{MISSING})", lambda match: gap_in(match[1]))
        draft.rewrite(
            rf"(?:(?<=rows with )|(?<=without ))(?:{MISSING})(?: values?)?(?: in)? ({C})", lambda m: gap_in(m[1])
        )
    elif len(re.findall(C, draft.text)) < 4 and not draft.find(r"which column\w*|each column"):
        absent = rf"{MISSING}|unknown|unrecorded"
        draft.rewrite(
            rf"(?:no|without|lack\w*|not have) (?:recorded |known )?({C})(?: (?:recorded|given|listed|known))?"
            rf"|(?:{absent})(?: values?| entries| data)?(?: are there| are| does)?(?: in| for| from)? ({C})"
            rf"|({C})(?: entries| cells)?(?: is| are| was| were| has| have| left)? (?:{absent}|not recorded)",
            gap,
        )


def _take_comparisons(draft: Draft) -> None:
    def target_of(match: Match, column: Column) -> Expression | None:
        if match["number"]:
            return Const(value=_amount(draft, match["number"], column))
        other = draft.column(match["other"], is_number) if match["other"] else column
        if match["centre"] and other:
            return Apply(function=match["centre"].replace("average", "mean"), operand=Col(column=other.name))
        return Col(column=other.name) if other and other != column else None

    def compared(match: Match) -> str | None:
        column = draft.column(match["column"], is_number)
        target = target_of(match, column) if column else None
        if not (column and target):
            return None
        # "The mean price above 100" still needs its column, where it names no other.
        return f"{_spare(draft, match['column'])}{_compare(draft, column, match['sign'], target)}"

    def ranged(match: Match) -> str | None:
        column = draft.column(match["column"], is_number)
        if not column or (column.is_year != (1800 <= draft.number(match["low"]) <= 2100) and column.is_year):
            return None
        if draft.find(r"chang\w+|ris(?:e|en)|rose|gr[oe]w\w*|increas\w+|f[ae]ll\w*|decreas\w+") or _are_years(match):
            return None
        low, high = _ends(draft, match, column)
        spare = _spare(draft, match["column"])
        return f"{spare}{_compare(draft, column, '>=', low)} and {_compare(draft, column, '<=', high)}"

    def _are_years(match: Match) -> bool:
        column = draft.column(match["column"], is_number)
        low, high = (draft.number(match[end]) for end in ("low", "high"))
        reaches = column and column.numbers and column.numbers.min <= high and low <= column.numbers.max
        return 1800 <= low <= high <= 2100 and not reaches

    number = rf"(?P<number>{N})(?P<percent> %| percent)?"
    target = (
        rf"(?:{number}|(?:overall )?(?P<centre>mean|average|median)|(?=C))(?:(?(number)|(?: of)? ?(?P<other>{C})?))"
    )
    bounds = rf"(?:between|from) (?P<low>{N})(?: {WORD})? (?:and|to) (?P<high>{N})"
    draft.rewrite(rf"(?P<column>{C}){_LINK} {bounds}", ranged)
    draft.rewrite(rf"{bounds}(?: {WORD}){{0,2}} (?P<column>{C})", ranged)
    # "Orders of more than 5 items": the column after the figure is the one that it counts.
    draft.rewrite(
        rf"(?P<sign>{_SIGN}) {number}(?: (?:from|years?|met[er]+s|[a-z]{{1,2}})){{0,2}} (?P<column>{C})",
        _unless_led(draft, compared),
    )
    draft.rewrite(rf"(?P<column>{C}){_LINK} (?P<sign>{_SIGN}) {target}(?<! )", compared)
    draft.rewrite(rf"(?P<sign>[<>]) (?P<centre>mean|average|median) (?P<column>{C})(?P<number>)(?P<other>)", compared)
    zero = Const(value=0)
    signed = {
        "positive": ">",
        "negative": "<",
        "non zero": "!=",
        "nonzero": "!=",
        "any": ">",
        "some": ">",
        "no": "==",
        "without": "==",
    }

    def by_sign(match: Match) -> str | None:
        column = draft.column(match[2], lambda each: is_amount(each) and yes_of(each) is None)
        return _compare(draft, column, signed[match[1]], zero) if column and draft.is_brief else None

    draft.rewrite(rf"({'|'.join(signed)}) ({C})", by_sign)
    if draft.find(r"how many|number of|percent\w*|share|proportion|fraction|how often") and not draft.find(
        "highest|lowest|most"
    ):
        signed |= dict.fromkeys(("got", "get", "had", "have", "has", "with", "received", "saw"), ">")
        draft.rewrite(
            rf"({'|'.join(signed)}) ({C})(?! (?:of|is|=|[<>]=?|between|{N}))",
            lambda match: by_sign(match) if _has_zeros(draft, match[2]) else None,
        )


def _has_zeros(draft: Draft, symbol: str) -> bool:
    return any(column.numbers and column.numbers.min == 0 for column in draft.candidates(symbol, is_amount))


def _unless_led(draft: Draft, read: Reader) -> Reader:
    def guarded(match: Match) -> str | None:
        leading = re.search(rf"({C}){_LINK} $", match.string[: match.start()])
        is_led = leading and draft.mention(leading[1]).firm and draft.candidates(leading[1], is_amount)
        return None if is_led else read(match)

    return guarded


def _spare(draft: Draft, symbol: str) -> str:
    others = [each for each in re.findall(C, draft.text) if each != symbol and draft.candidates(each, is_amount)]
    is_measured = draft.find(rf"(?:mean|average|median|sum|total|highest|lowest)(?: of)? {symbol}")
    return f"{symbol} " if is_measured and not others else ""


def _ends(draft: Draft, match: Match, column: Column) -> tuple[Const, Const]:
    """In "between 3 and 4 kg", the unit of the second end is that of the first too."""
    high = _amount(draft, match["high"], column)
    scale = high / draft.number(match["high"]) if high else 1
    return Const(value=draft.number(match["low"]) * scale if scale != 1 else draft.number(match["low"])), Const(
        value=high
    )


def _amount(draft: Draft, symbol: str, column: Column) -> int | float:
    """A figure in the column's own unit. A percentage of a column that holds fractions is a fraction."""
    unit = re.search(rf"\b{symbol} (%|[a-z]+)", draft.original)
    value = draft.number(symbol) * (factor(unit[1], column) if unit else 1)
    if unit and unit[1] in ("%", "percent") and column.numbers and column.numbers.max <= 1:
        value /= 100
    return int(value) if value % 1 == 0 else round(value, 9)


def _take_bare_comparisons(draft: Draft) -> None:
    """A comparison that stands apart from its column: "passengers over 60", "between 5 and 10"."""

    def bare(match: Match) -> str | None:
        line = match.string[: match.start()].rpartition("\n")[2]
        earlier = [draft.condition(each).subject for each in re.findall(rf"({F}) (?:and|but) $", line)]
        columns = [
            draft.profile.column(each.column) for each in earlier if isinstance(each, Col) and each.column in names
        ]
        ages = [column for column in draft.profile.columns if noun(column.name).lower() == "age"]
        if (
            not columns
            and ages
            and (match["years"] or re.search(r"\b(?:aged|those|people|[a-z]+s|F\d+)( who)?( are| were)? $", line))
        ):
            columns = ages
        listed = [draft.condition(each).subject for each in re.findall(rf"({F})(?: ,)?(?: and| or)? $", line)]
        columns = columns or [
            draft.profile.column(each.column)
            for each in listed
            if isinstance(each, Col) and each.column in names and is_amount(draft.profile.column(each.column))
        ]
        columns = columns or draft.columns_in(line, is_amount)[-1:]
        if not columns and re.match(r" (?:months|years|days)\b", match["years"] or match.string[match.end() :]):
            columns = [each for each in draft.profile.columns if is_amount(each) and _SPANS & set(words_of(each.name))][
                :1
            ]
        if not columns:
            return None
        if match["low"]:
            low, high = _ends(draft, match, columns[0])
            return f"{_compare(draft, columns[0], '>=', low)} and {_compare(draft, columns[0], '<=', high)}"
        return _compare(draft, columns[0], match["sign"], Const(value=_amount(draft, match["number"], columns[0])))

    names = {column.name for column in draft.profile.columns}
    draft.rewrite(
        rf"(?:(?P<sign>{_SIGN}) (?P<number>{N})|between (?P<low>{N}) and (?P<high>{N}))"
        r"(?P<years> years(?: age| of age| C\d+)?)?",
        bare,
    )


def _take_equalities(draft: Draft) -> None:
    def equal(match: Match) -> str | None:
        written = re.findall(rf"{N}|{'|'.join(_ORDINALS)}", match["values"])
        explicit = (
            re.search(r"=| is | of | in ", match[0])
            or (written[0][0] == "N" and draft.number(written[0]) == 0)
            or (re.match(rf"{N} {C}$", match[0]) and _is_had(match))
        )
        column = draft.column(match["column"], is_number if explicit else _takes_few_values)
        if not column or not (explicit or draft.is_brief or written[0] in _ORDINALS or draft.mention(written[0]).firm):
            return None
        values = [
            _ORDINALS.get(each) or draft.number(each) / (100 if _is_fraction(column, match) else 1) for each in written
        ]
        values = [int(value) if value % 1 == 0 else value for value in values]
        outside = column.numbers and not all(column.numbers.min <= value <= column.numbers.max for value in values)
        if outside and (column.role == "measure" or not explicit):
            return None
        return " and ".join(draft.symbol_if(equals(column.name, value)) for value in values)

    one = rf"(?:{N}(?: (?:st|nd|rd|th))?|{'|'.join(_ORDINALS)})"
    values = rf"(?P<values>{one}(?:(?: ,)?(?: and| or| ,) {one})*)"
    draft.rewrite(rf"(?P<column>{C})(?: (?:is|of|=|was|equal|number|no))* (?!first|second|third){values}(?: %)?", equal)
    draft.rewrite(rf"(?<![<>=] )(?<!top ){values}(?: %)? (?P<column>{C})", equal)

    draft.rewrite(rf"(?:coded|value of|marked)(?: as)? {values} in (?P<column>{C})", equal)

    def numbered(match: Match) -> str | None:
        """ "House no. 25", in a table whose identifier has another name."""
        numbers = [each for each in draft.profile.columns if each.role == "identifier" and each.type == "integer"]
        return draft.symbol_if(equals(numbers[0].name, draft.number(match[1]))) if len(numbers) == 1 else None

    draft.rewrite(rf"(?:{C} )?(?:no|number|id) ({N})", numbered)


def _is_had(match: Match) -> bool:
    return bool(re.search(r"\b(?:with|have|has|had|got|bought) $", match.string[: match.start()]))


def _is_fraction(column: Column, match: Match) -> bool:
    return "%" in match[0] and column.numbers is not None and column.numbers.max <= 1


def _takes_few_values(column: Column) -> bool:
    return column.type == "integer" and (is_label(column) or column.role == "identifier")


def _take_labels(draft: Draft) -> None:
    def label(match: Match) -> str | None:
        mention = draft.mention(match["value"])
        assert isinstance(mention, ValueMention)
        line = match.string[: match.start()].rpartition("\n")[2] + match.string[match.start() :].partition("\n")[0]
        beside = {each.name for side in ("before", "after") if match[side] for each in draft.candidates(match[side])}
        in_line = {each.name for symbol in re.findall(C, line) for each in draft.candidates(symbol)}
        in_use = {name for condition in draft.conditions for name in condition.reads()}
        readings = list(mention.readings)
        if not mention.firm and not any(column in beside | in_line for column, _ in readings):
            return None
        if lexicon.singular(mention.text.casefold()) in draft.row_words & lexicon.THINGS and beside.isdisjoint(
            dict(readings)
        ):
            return f"{match['before_all'] or ''}{mention.text.casefold()}{match['after_all'] or ''}"
        for preferred in (beside, in_line, set(draft.links.columns), in_use):
            readings = [each for each in readings if each[0] in preferred] or readings
        # Among equals, the column with the fewest labels is the one that the word is a kind of.
        column, value = min(readings, key=lambda each: draft.profile.column(each[0]).distinct)
        values = tuple(label for name, label in readings if name == column)
        if len({squash(label) for label in values}) < len(values) or len(values) > MAX_LABELS_A_WORD:
            raise Unlinked(mention.text, "other", values)
        among = Condition(subject=Col(column=column), comparison="in", target=Const(value=values))
        symbol = draft.symbol_if(among if len(values) > 1 else equals(column, value))
        before, after = (
            ""
            if match[side] and column in {each.name for each in draft.candidates(match[side])}
            else match[f"{side}_all"]
            for side in ("before", "after")
        )
        return f"{'not ' if match['not'] and not before else ''}{before or ''}{symbol}{after or ''}"

    before = (
        rf"(?P<before_all>(?<!which )(?<!each )(?P<before>{C}) (?:(?:is|are|was|of|as|=|:|\() )*(?P<not>not |!= )?)?"
    )
    draft.rewrite(rf"{before}(?P<value>{V})(?P<after_all> (?P<after>{C}))?", label)

    def flag(match: Match) -> str | None:
        column = draft.column(match[1], lambda each: yes_of(each) is not None)
        word = draft.mention(match[2]).text.casefold() if match[2][0] in "QV" else match[2]
        if not column or word not in (*_YES, "no", "false"):
            return None
        return f"{'' if word in _YES else 'not '}{draft.symbol_if(equals(column.name, cast(Value, yes_of(column))))}"

    def lacks(match: Match) -> str | None:
        """ "Without internet", of a column whose labels are kinds of internet and "No"."""
        none = {
            (each.name, top.value)
            for each in draft.candidates(match[1])
            for top in each.top_values
            if str(top.value).casefold() in ("no", "none")
        }
        return draft.symbol_if(equals(*none.pop())) if len(none) == 1 else None  # type: ignore[arg-type]

    draft.rewrite(rf"(?:no|without|not have|not use)(?: any)? ({C})", lacks)

    def unknown(match: Match) -> str | None:
        column, text = draft.column(match[1], lambda each: each.type == "text"), draft.mention(match[3]).text
        if column and match[2].startswith(("contain", "includ", "mention")):
            return _compare(draft, column, "contains", Const(value=text))
        if column:
            raise Lacking(f'No row has "{text}" as its {noun(column.name)}.')
        return None

    draft.rewrite(rf"({C}) (?:is|=|was|of) (yes|no|true|false|{Q})", flag)

    def holding(match: Match) -> str | None:
        column = draft.column(match[1], lambda each: each.type == "text")
        word = draft.mention(match[2]).text if match[2][0] in "VC" else match[2]
        return _compare(draft, column, "contains", Const(value=word)) if column and draft.is_brief else None

    draft.rewrite(rf"({C})(?: that)? (?:contain|mention)\w*(?: word)? ([a-z]+|{V}|{C})", holding)
    draft.rewrite(rf"({C}) (is|=|of|contain\w*|includ\w+|mention\w*) ({Q})", unknown)
