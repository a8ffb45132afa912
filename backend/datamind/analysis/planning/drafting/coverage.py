"""Check that a plan leaves out nothing that the question asks for. One that does would answer an easier question."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import ColumnMention, Quotation
from datamind.analysis.linking.tokens import squash
from datamind.analysis.planning.drafting.draft import C, Draft, F, Q, is_amount
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.measures import unknown_words
from datamind.analysis.planning.drafting.preparation import REMOVE
from datamind.analysis.planning.drafting.units import factor
from datamind.analysis.planning.expressions import Col
from datamind.analysis.planning.plan import Plan

# Operations that no plan performs, wherever a question names them.
_BEYOND_PLANS = r"""
    random\ forest\w* | decision\ tree\w* | gradient\ boost\w+ | xgboost | neural | svm | support\ vector | knn
    | nearest\ neighbo\w+ | k\ means | kmeans | cluster\w* | pca | principal\ component\w* | polynomial | ridge | lasso
    | cross\ valid\w+ | forecast\w* | arima | rolling | moving\ average | cumulative\w* | running\ total | consecutive\w*
    | streak | lag(?:ged)? | previous | next\ (?:day|month|year|row)
    | weighted | geometric | harmonic | trimmed
    | bootstrap\w* | covariance | entropy | gini | autocorrelat\w+ | partial\ correlation | paired
    | one\ (?:tailed|sided)
    | levene | bartlett | wilcoxon | bonferroni | naive\ bayes | discriminant | residuals? | boxcox
    | box\ cox | interpolat\w+ | (?:forward|backward)\ fill\w* | [fb]fill | coefficient\ of\ variation
    | standard\ error
    | (?:mean|median)\ absolute\ deviation | (?:third|next)\ (?:highest|lowest|most|least) | modified\ z
    | isolation\ forest | pivot | growth | first\ coefficient | tertiles?
    | deciles? | quintiles? | (?:first|last)\ N\d+ | random(?:ly)?\ (?:sample|select)\w* | stratif\w+ | solver | hsd
    | (?:day|month|year)\ (?:over|on|to)\ (?:day|month|year) | spring | summer | autumn | winter | morning | afternoon
    | evening | night\w*
"""
# Operations that plans do perform. One that is still in the text was not understood.
_LEFT_OVER = r"""
    second\ (?:highest|lowest|most|least) |
    correlat\w+ | regress\w+ | outliers? | imput\w+ | standard\ deviations? | median | variance | skewness | kurtosis
    | percentiles? | quartiles? | highest | lowest | fewest | ratio | divid\w+ | subtract\w+ | multipl(?:y|ied|ying)
    | log(?:arithm\w*)? | normali[sz]\w+ | standardi[sz]\w+ | encod\w+ | duplicat\w+ | anova | chi | t\ test | top
    | bins? | binning | buckets? | categori[sz]e | classify
    | most\ (?:common|frequent)\w* | (?:each|every)(?:\ [a-z]+){0,3}\ C\d+
"""
# In a brief question these always change what is asked.
_LEFT_OVER_IF_BRIEF = r"""
    most | least | more | less | not | no | non | never | without | except | exclud\w+ | than | each | every | per
    | average | mean | percent\w* | share | rate | differen\w+ | chang\w+ | increas\w+ | decreas\w+ | before | after
    | since | until | first | last | second | above | below | between | same | both | only\ one | missing | [<>=]=?
    | daily | weekly | monthly | yearly | annual\w* | half | why | high | low | large | small | big | new | other
    | gain\w* | gr[oe]w\w* | ris(?:e|en) | rose | f[ae]ll | drop\w* | declin\w+ | improv\w+
    | positive | negative | who | when | where
"""
_PREPOSITIONS = {"in", "on", "at", "for", "from", "with", "without", "among", "by", "of", "to", "during", "near"}


def refuse_what_is_beyond_plans(draft: Draft) -> None:
    if match := re.search(rf"\b(?:{_BEYOND_PLANS})\b", draft.text, re.VERBOSE):
        raise Uncovered(f'"{re.sub(r"N[0-9]+", "n", match[0])}"')


def unmatched_words(draft: Draft) -> list[str]:
    """The words of a brief question that link to nothing. One that stands where a condition would is an error."""
    if not draft.is_brief:
        return []
    for symbol in re.findall(Q, draft.text):
        raise Unlinked(draft.mention(symbol).text, "other")
    words = list(dict.fromkeys(unknown_words(draft)))
    for word in words:
        counts_everything = not draft.conditions and not any(call.subjects for call in draft.calls)
        if word in draft.links.proper_names or counts_everything or _may_restrict(word, draft):
            raise Unlinked(draft.links.proper_names.get(word, word), "other")
    return [word for word in words if not word.endswith(("ed", "ing", "ly"))]


def _may_restrict(word: str, draft: Draft) -> bool:
    if not re.search(rf"\b{word}\b", draft.with_conditions):
        return False
    before, _, after = (part.split() for part in re.split(rf"\b({word})\b", draft.with_conditions, maxsplit=1))
    last, following = "".join(before[-1:]), "".join(after[:1])
    text_after = draft.mention(following).text if re.fullmatch(C, following) else following
    is_participle = word.endswith(("ed", "ing"))
    if re.fullmatch(C, following) and draft.mention(following).firm and not is_participle:
        return word in ("net", "gross")  # "Air pressure" is the pressure.
    if following and (draft.is_row_word(text_after) or (following[0] == "C" and not is_participle)):
        return last not in ("who", "we", "they", "you") and not re.fullmatch(C, last)  # "Juvenile penguins"
    if is_participle:
        # "Were settled in cash" only leads to its condition. "Were returned in May" is one itself.
        led = re.match(rf"(?:[a-z]+ )?({F})", " ".join(after))
        leads_on = (
            led
            and isinstance(subject := draft.condition(led[1]).subject, Col)
            and draft.profile.column(subject.column).role != "date"
        )
        return last in ("got", "get", "were", "was", "are", "is", "been", "be", "not") and not leads_on
    if last in ("many", "of") and re.search(r"\b(?:how many|number of)$", " ".join(before)):
        return not draft.conditions  # Is each row one of these?
    describes_a_column = len(before) > 1 and before[-2][0] == "C" and last in ("to", "from")
    return last in _PREPOSITIONS | {"are", "were", "have", "had", "has"} and not describes_a_column


def check_coverage(draft: Draft, plan: Plan) -> None:
    used = {*plan.columns, *(name for call in plan.calls for name in call.subjects), *draft.replaced, *draft.excused}
    used |= {getattr(step, "name", "") for step in plan.steps}
    script = plan.script()
    for unit in re.findall(r"\b(?:in|many) ([a-z]+)", draft.text):
        if any(factor(unit, draft.profile.column(name)) != 1 for name in plan.columns):
            raise Uncovered(f"an answer in {unit}")
    if draft.least_size:
        raise Uncovered("a least size of group here")
    for symbol in re.findall(r"\b[CVND]\d+\b", draft.text):
        mention = draft.mention(symbol)
        if isinstance(mention, ColumnMention):
            is_used = any(column.name in used for column in mention.columns)
            # In a long question, "for the recorded countries" only says what the table is about.
            is_aside = not draft.is_brief and mention.text.islower() and mention.text != lexicon.singular(mention.text)
            is_aside = (
                is_aside
                and squash(mention.text) != squash(mention.columns[0].name)
                and not is_amount(mention.columns[0])
            )
            if mention.firm and not (is_used or is_aside or draft.is_row_word(mention.text)):
                raise Uncovered(f"the column {mention.columns[0].name!r}")
        elif mention.firm and not isinstance(mention, Quotation) and not _is_in(mention.text, script):
            raise Uncovered(f'"{mention.text}"')
    if re.search(rf"\b(?:{REMOVE})(?! from)(?: (?!outlier|then|and)[a-z]+){{0,5}} {F}", draft.with_conditions):
        raise Uncovered("leaving out these rows")
    leftovers = rf"{_LEFT_OVER}|{_LEFT_OVER_IF_BRIEF}" if draft.is_brief else _LEFT_OVER
    for match in re.finditer(rf"(?<!\w)(?:{leftovers})(?!\w)", draft.text, re.VERBOSE):
        if not _is_idle(match, draft):
            raise Uncovered(f'"{match[0]}"')


def _is_in(text: str, script: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(text)}(?![\w.])", script))


def _is_idle(match: re.Match[str], draft: Draft) -> bool:
    word, after = match[0], match.string[match.end() :].split()[:1]
    if word[-1].isdigit():
        mention = draft.mention(word.split()[-1])
        return (
            word.split()[1] == "value"
            or draft.is_row_word(word.split()[1])
            or draft.is_row_word(mention.text)
            or not mention.firm
        )
    if word == "per" and after and after[0] in ("head", "person", "capita"):
        return any("cap" in name.casefold() for call in draft.calls for name in call.subjects)
    if word in ("each", "every", "per"):
        return bool(after) and (draft.is_row_word(after[0]) or after[0][0] == "C")
    if word in ("fall", "fell"):
        return not draft.said(r"from \S+ to|between")  # Rain falls without changing.
    if word == "daily":
        return any(
            column.type == "date" and column.distinct * 4 > draft.profile.row_count for column in draft.profile.columns
        )
    if word == "who" and any(call.method == "aggregate" for call in draft.calls):
        return True
    if word in ("between", "both"):
        return True
    if word in ("who", "when", "where"):
        return match.start() > 0 or any(call.method == "lookup" for call in draft.calls)
    # A long question explains its formula again, in words that its step already covers.
    is_arithmetic = re.fullmatch(r"ratio|divid\w+|subtract\w+|multipl\w+|log\w*", word)
    return bool(is_arithmetic) and not draft.is_brief and any(step.kind == "derive" for step in draft.steps)
