"""Set aside what a question says around its task: how to round, what not to do, and how to judge a result."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import NumberMention, ValueMention
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.kinds import adds_up, is_quantity
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC
from datamind.analysis.planning.drafting.patterns import (
    MISSING,
    MOVE,
    ORDER,
    OUTLIERS,
    SIGN,
    C,
    Match,
    N,
    Q,
    V,
    before,
    either,
    tidy,
)

MAX_PLACES = 8

_RESULT = r"p value|p|r|\| r \||skew\w*|kurtosis|correlations?|coefficient|statistic"
_DIGITS = r"decimals?(?: places?| points?| digits?)?|d p|dp|digits?|places|significant (?:figures?|digits?)|s f"
_FORM = r"units?|signs?|symbols?|separators?|commas?|text|words?|code|explanations?|working|steps?|index|header|quotes"
_PROHIBITIONS = (
    r"(?:^|(?<=[,;] )|(?<=and )|(?<=but ))(?:do not|never|avoid|no need|there is no need)\b[^;\n]*(?<! )",
    r"(?:should|must|shall) not be \w+ed\b.*",  # should not be rounded
    r", not (?!(?:missing|null)).*",  # the sample variance, not the population's
    r"(?:without|with no) (?:any )?(?:\w+ing|filter\w*|modif\w+|transform\w+)\b.*",  # without rounding first
    r"(?:(?<=\n)|(?<=[,;] )|(?<=and ))no (?!missing)(?:[a-z]+ )?[a-z]+(?:ing|ation)(?: or [a-z]+)?(?=$| [,;]| and )",
    r"^note that\b.*",
    r"(?:rather than|instead of) .*",
    r"(?<=\n)no .*\b(?:needed|necessary|required|applied|wanted)\b.*",  # no scaling is needed
    r"(?<=\n)[^,;\n]* (?:is|are) (?:not (?:needed|necessary|required)|unnecessary)",
    rf"(?<=\n)(?:keep|retain|include|leave)(?: any| all)? (?:duplicate\w*|{OUTLIERS})(?: (?!but)[a-z]+)*$",
)


def take_rounding(draft: Draft) -> None:
    places = rf"(?:{N}|first|second|third|fourth) (?:{_DIGITS})(?: after decimal(?: point)?)?"
    draft.apply(rf"(?<=\n)(?=.*{N} (?:{_DIGITS})).*", _more_places)
    draft.take(rf"(?:(?:up )?to |with |at |in )?(?:[<>]?= )?{places}")  # to 2 decimal places
    draft.take(rf"(?:to )?nearest (?:{N}|\w+)|round(?:ed|ing)?(?: off)?")


def take_remarks(draft: Draft) -> None:
    draft.apply(rf"(?P<sign>{SIGN}) minus (?P<number>{N})", _below_zero)

    leaves_out = rf"(?:do|should|must) not (?:include|count|consider|use)(?=.*(?:{V}|without {C}|{C} [<>=]))"
    draft.rewrite(leaves_out, lambda _: "exclude")
    draft.rewrite(rf"(?<=\n)do not (?:include|count)(?!.*\b(?:{_FORM})\b)", lambda _: "exclude")
    for pattern in _PROHIBITIONS:
        draft.apply(pattern, _prohibition)
    _take_idle_figures(draft)
    _take_idle_names(draft)
    draft.apply(rf"({C})(?: ([a-z]+))? rates?", _named_as_a_rate)
    if draft.is_brief:
        draft.take(r"\A(?:plot|chart|graph|draw|visuali[sz]e)(?! of)")  # An answer comes with its chart.
        draft.rewrite("headcount", lambda _: "number of rows")
    # The scan's own wordings, which a follow-up starts from.
    draft.rewrite(r"how are rows (?:divided|split) by", lambda _: "how many rows by")
    draft.rewrite(r"go(?:es)? most closely with", lambda _: "are most related to")


def _more_places(draft: Draft, sentence: Match) -> str:
    """In "p to 4 decimals and the rest to 2", the second figure is a number of decimals too."""
    first, decimals, rest = re.split(rf"({N} (?:{_DIGITS}))", sentence[0], maxsplit=1)
    places = draft.figure(*range(MAX_PLACES + 1))
    return first + decimals + re.sub(rf" (?:to|with|at) {places}(?=$| [,;)]| and )| {places}(?= for )", "", rest)


def _below_zero(draft: Draft, match: Match) -> str:
    """The "minus" of "below minus 5" subtracts nothing."""
    symbol = match["number"]
    draft.links.mentions[int(symbol[1:])] = NumberMention(f"-{draft.spelling(symbol)}", -draft.number(symbol), True)
    return f"{match['sign']} {symbol}"


def _prohibition(draft: Draft, match: Match) -> str | None:
    """A plan does nothing unasked, so most prohibitions hold already. One with a label or a figure may not."""
    if match[0].startswith(("should", "must", "shall")) and re.search(V, before(match)):
        return None  # Gentoos should not be counted.
    # In a brief question, "but do not stream" and "without streaming" describe the rows.
    symbols = either(V, N, C) if draft.is_brief else either(V, N)
    if any(draft.mention(each).firm for each in re.findall(symbols, match[0])):
        return None
    return None if draft.is_brief and re.match(r"do not|never", match[0]) and before(match) else ""


def _take_idle_figures(draft: Draft) -> None:
    """The size of the table, and the range that an answer will have anyway."""
    size = draft.figure(draft.profile.row_count)
    draft.take(rf"(?<=all ){size}|n = {size}|(?<![<>=] ){size}(?= (?:rows|records|observations))")
    ends = rf"(?:between |from |in range )?{draft.figure(0, -1)} (?:and|to) {draft.figure(1, 100)}"
    draft.rewrite(rf"(fraction|number|proportion|float|percentage|decimal|value)(?: \()? {ends}", lambda kind: kind[1])
    draft.take(rf"(?:on|in|using) {draft.figure(0)} to {draft.figure(1)} (?:scale|range)(?=$| [,;])|python {N}")
    draft.take(rf"{N} x {N}(?= (?:contingency )?table)|(?<=all ){N}(?= (?:features|predictors|groups))")
    draft.rewrite("first and third quartiles", lambda _: "q 1 and q 3")
    draft.rewrite(rf"f {draft.figure(1)}", lambda _: "f score")
    draft.rewrite(rf"chi {draft.figure(2)}", lambda _: "chi square")
    draft.rewrite(rf"r {draft.figure(2)}", lambda _: "r squared")
    # A column is read as numbers wherever numbers are needed.
    draft.take(r"(?:convert|transform|cast)(?=.* (?:in)?to (?:integer|float|numeric|number|datetime|date)s?\b)")
    if draft.columns(lambda column: column.type == "time"):
        draft.take(r"(?:convert|transform)(?=.* (?:in)?to seconds\b)")
    draft.take(r"(?<=\n)(?:keep|leave|give|report|express) (?:it|result) as (?:plain )?ratio")
    draft.rewrite(rf"(?:like|e g|for example|such as)(?: ,)? {N}(?: %)?", lambda match: None if _opens(match) else "")
    draft.take(rf"(?:(?<=hour )|(?<=month )|(?<=day ))\( (?:in )?{N} (?:to {N}|hour format) \)")  # the hour (0 to 23)


def _take_idle_names(draft: Draft) -> None:
    """Columns that make no difference, and the labels that the answer is to be one of."""
    draft.apply(rf"(?<=\n)(?:treat|count) {V} (?:as|like)(?: any other)? ([a-z]+|{C})$", _like_the_rest)
    if draft.said(ANY_STATISTIC) and not draft.said(rf"{ORDER}|compar\w+|differ\w*|var(?:y|ies)|anova|test"):
        draft.take(rf"(?:across|over) all {C}")
    # These rows are in the table anyway.
    draft.take(rf"(?<=\n)(?:include|keep|retain)(?: [a-z]+){{1,2}} with (?:{draft.figure(0)}|no|{MISSING}) {C}$")
    draft.take(rf"(?:regardless|irrespective) of {C}(?:(?: ,)?(?: or| and| ,) {C})*")
    draft.apply(
        rf"(?<=\n)(?:answer|reply|respond|choose|report|give)[a-z\dN :(]* ({V}(?: , {V})*(?: ,)? or {V})", _offered
    )


def _named_as_a_rate(draft: Draft, match: Match) -> str | None:
    """A column of decimals that do not add up, such as `murder`, is the rate already."""
    columns = draft.candidates(match[1])
    is_a_rate = all(each.type == "decimal" and is_quantity(each) and not adds_up(each) for each in columns)
    return (
        match[1] if is_a_rate and not (match[2] and (lexicon.is_known(match[2]) or re.match(MOVE, match[2]))) else None
    )


def _like_the_rest(draft: Draft, match: Match) -> str | None:
    return "" if draft.is_row_word(match[1]) or draft.names_in(match[1]) else None


def _offered(draft: Draft, match: Match) -> str | None:
    """Fewer labels than the column has would narrow the choice."""
    mentions = [draft.mention(each) for each in re.findall(V, match[1])]
    holders = {name for each in mentions if isinstance(each, ValueMention) for name, _ in each.readings}
    return "" if any(draft.profile.column(name).distinct == len(mentions) for name in holders) else None


def _opens(match: Match) -> bool:
    """Whether it is in the first sentence, which is the question itself."""
    return "\n" not in match.string[: match.start()]


def take_rules_for_judging(draft: Draft) -> None:
    """Such as "call it strong if r is above 0.7". `labels` reads them from the question itself."""
    offers = rf"(?:answer|say|reply|call it|label it|state)\b(?=.*{Q})(?!.*{C})"
    draft.take(rf"(?<=\n){offers}(?:(?=.*\b(?:{_RESULT})\b)|(?!.*(?:{N}|{SIGN}))).*")
    draft.take(r"(?<=\n)(?:answer|say|reply)\b.* if (?:so|true|it is)\b.*\b(?:otherwise|if not)$")
    bounded = r"[<>]|\b(?:between|close to|around|about|near|ranges?)\b"
    draft.apply(rf"^(?=.*(?<!\w)(?:{_RESULT})(?!\w)).*(?:{bounded}).*", _rule_for_judging)
    results = r"(?:absolute value of )?(?:r|p)|coefficient|correlation|it is|they are|there is (?:no )?tie"
    draft.take(rf"(?<=\n)if (?:{results})\b.*")
    draft.take(r"(?<=\n).*\b(?:null|alternative) hypothesis (?:is|states|for|that)\b[^CVN\n]*$")


def _rule_for_judging(draft: Draft, match: Match) -> str | None:
    line, limit = match[0], 3 if re.search("skew|kurtosis", match[0]) else 1

    def is_a_threshold(symbol: str) -> bool:
        return abs(draft.number(symbol)) <= limit

    if not any(
        is_a_threshold(each) for column, each in re.findall(rf"({C} (?:[<>]?=|[<>]) )?({N})", line) if not column
    ):
        return None
    if match.start() and re.match(r"(?:if|consider|assume|when|otherwise|report|for)\b", line):
        return " ".join(re.findall(V, line))
    return tidy(re.sub(N, lambda each: "" if is_a_threshold(each[0]) else each[0], line))
