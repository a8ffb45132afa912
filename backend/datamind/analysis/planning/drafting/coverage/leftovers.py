"""Words that ask for something which the plan does not do."""

import re

from datamind.analysis.planning.drafting.calls.counts import has_a_row_a_day
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import merged
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.patterns import OUTLIERS, C, Match, N, after, before, either
from datamind.analysis.planning.steps import Derive, Filter, Scale

# Operations that no plan performs, wherever a question names them.
_BEYOND_PLANS = either(
    # Models
    r"random forest\w*|decision tree\w*|gradient boost\w+|xgboost|neural|svm|support vector|knn|nearest neighbo\w+",
    r"naive bayes|discriminant|polynomial|ridge|lasso|solver|residuals?|first coefficient|cross valid\w+|stratif\w+",
    r"k means|kmeans|cluster\w*|pca|principal component\w*|isolation forest",
    # Rows in their order
    r"forecast\w*|arima|rolling|moving average|cumulative\w*|running total|consecutive\w*|streak|lag(?:ged)?|previous",
    r"next (?:day|month|year|row)|(?:day|month|year) (?:over|on|to) (?:day|month|year)|growth|autocorrelat\w+",
    rf"(?:first|last) {N}(?! should| are| to )|(?:first|second|last) half(?! of {N})",
    r"interpolat\w+|(?:forward|backward) fill\w*|[fb]fill",
    rf"first (?:differences?|row)|(?:pct|percent\w*) change in {C}(?!.* (?:from|between))|daily returns?",
    # Statistics
    r"weighted|geometric|harmonic|trimmed|covariance|entropy|gini|modified z",
    r"(?:mean|median) absolute deviation|partial correlation|control\w* for",
    r"tertiles?|deciles?|quintiles?|boxcox|box cox|exp of|pivot",
    r"next (?:highest|lowest|most|least)",
    # Tests
    r"paired|one (?:tailed|sided|sample)|two way|levene|bartlett|wilcoxon|bonferroni|hsd|bootstrap\w*",
    r"random(?:ly)? (?:sample|select)\w*",
    # Times that have no agreed bounds
    r"spring|summer|autumn|winter|morning|afternoon|evening|night\w*",
)
# Operations that plans do perform. One that is still in the text was not understood.
_OPERATIONS = either(
    r"correlat\w+|regress\w+|anova|chi|t test|outliers?|duplicat\w+",
    r"standard deviations?|median|variance|skewness|kurtosis|percentiles?|quartiles?",
    r"(?:second|third|fourth|fifth) (?:highest|lowest|most|least)",
    r"highest|lowest|fewest|top|most (?:common|frequent)\w*",
    r"squared(?= C)|cubed|double (?:it|that)|ratio|divid\w+|subtract\w+|multipl(?:y|ied|ying)|log(?:s|arithm\w*)?",
    r"cap(?:ped|ping)|clip\w*|winsori\w+|standard error",
    r"imput\w+|normali[sz]\w+|standardi[sz]\w+|encod\w+|bins?|binning|buckets?|categori[sz]e|classify",
    rf"(?:each|every)(?: [a-z]+){{0,3}} {C}",
)
_SIGNS = {"ratio": " / ", "divid": " / ", "subtract": " - ", "multipl": " * ", "log": "np.log"}
# In a brief question these always change what is asked.
_QUALIFIERS = either(
    r"not|no|non|none|never|neither|nor|without|except|exclud\w+|unless|outside|other|others|else",
    r"most|least|more|less|fewer|than|above|below|[<>=]=?|high|low|large|small|big|positive|negative|same|only one",
    r"each|every|per|average|mean|percent\w*|share|rate|likely|half|twice|double|minus|plus|rank\w*|missing",
    r"differen\w+|chang\w+|increas\w+|decreas\w+|gain\w*|gr[oe]w\w*|ris(?:e|en)|rose|f[ae]ll|drop\w*|declin\w+|improv\w+",
    r"los(?:e|es|t|ing)",
    r"before|after|since|until|first|last|second|third|new|latest|earliest|newest|recent\w*|today|ago|always",
    r"how many [a-z]+",
    r"daily|weekly|monthly|yearly|annual\w*|why|who|when|where|will|would|if|again|once|both",
)
# Nothing else in a long question could account for these, if its plan only describes columns as they are.
_ARITHMETIC = r"absolute|differences|minus|plus|next|times|relative to|weights?(?!.* equal)|[<>]=?"


def refuse_what_is_beyond_plans(draft: Draft) -> None:
    if match := draft.find(_BEYOND_PLANS):
        raise Uncovered(f'"{re.sub(N, "n", match[0])}"')


def check_leftovers(draft: Draft) -> None:
    leftovers = _OPERATIONS
    if (
        draft.said(r"z scores?")
        and not any(isinstance(step, Scale) for step in draft.steps)
        and not draft.said(OUTLIERS)
    ):
        raise Uncovered("this use of z-scores")
    if draft.is_brief:
        leftovers = either(_OPERATIONS, _QUALIFIERS)
    elif all(call.method == "describe" for call in draft.calls) and all(isinstance(s, Filter) for s in draft.steps):
        leftovers = either(_OPERATIONS, _ARITHMETIC)
    for match in re.finditer(rf"(?<!\w)(?:{leftovers})(?!\w)", draft.text):
        if not _is_idle(draft, match):
            raise Uncovered(f'"{draft.spelled_out(match[0])}"')


def _is_idle(draft: Draft, leftover: Match) -> bool:
    words, following = leftover[0].split(), "".join(after(leftover).split()[:1])
    methods = {call.method for call in draft.calls}
    subjects = {name for call in draft.calls for name in call.subjects}
    match words:
        case ["each" | "every", first, *_]:  # For each row's age
            mention = draft.mention(words[-1])
            return first == "value" or draft.is_row_word(first) or draft.is_row_word(mention.text) or not mention.firm
        case ["per"] if following in ("head", "person", "capita"):
            return any("cap" in name.casefold() for name in subjects)
        case ["each" | "every" | "per"]:
            return draft.is_row_word(following) or following.startswith("C")
        case ["fall" | "fell"]:  # Rain falls without changing.
            return not draft.said(r"from \S+ to|between") or draft.said(rf"how much {C} fell")
        case ["how", "many", counted]:
            return not draft.is_row_word(counted) or methods != {"describe"}
        case ["differences"]:  # Those between groups show in their figures.
            return all("by" in call.columns for call in draft.calls)
        case ["daily"]:
            return has_a_row_a_day(draft)
        case ["who" | "when" | "where" as word]:
            return (
                leftover.start() > 0
                or "lookup" in methods
                or (word == "who" and bool(methods & {"aggregate", "ratio"}))
            )
        case ["both"]:  # No row is in both 2007 and 2008, so that asks about something larger than a row.
            return not any(call.options.get("statistics") == ["distinct"] or call.where for call in draft.calls) or (
                len(merged(draft.conditions)) == len(draft.conditions)
            )
        case ["if"]:  # Check if
            return bool(re.search(r"\b(?:check|test|determine|see|tell me|know|out) $", before(leftover)))
    # A long question explains its formula again, in words that its step already covers.
    formulas = " ".join(step.expression.code() for step in draft.steps if isinstance(step, Derive))
    return not draft.is_brief and any(
        leftover[0].startswith(word) and sign in formulas for word, sign in _SIGNS.items()
    )
