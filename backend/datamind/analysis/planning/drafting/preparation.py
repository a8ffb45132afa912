"""Steps that ready the table: filling or dropping gaps, dropping repeats, scaling and encoding."""

import re
from typing import Literal

from datamind.analysis.planning.drafting.draft import C, Draft, Match, N, Q, V, either, is_label, is_number
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.expressions import Col, Condition, Const
from datamind.analysis.planning.steps import DropDuplicates, Encode, Filter, Impute, Scale
from datamind.datasets.profile import Column

MISSING = r"missing|nulls?|nans?|na n|na|n / a|blanks?|empty|gaps"
REMOVE = either(
    r"remov\w+|drop\w*|exclud\w+|ignor\w+|omit\w*|delet\w+|discard\w*|skip\w*|prun\w+|strip\w*",
    r"left out|eliminat\w+|filter\w* out|leav\w+ out",
)

_FILL = r"fill\w*|imput\w+|replac\w+|substitut\w+"
_FILLERS: dict[str, Literal["mean", "median", "mode"]] = {
    "mean": "mean",
    "average": "mean",
    "median": "median",
    "mode": "mode",
    "most frequent": "mode",
    "most common": "mode",
}
_FILLER = "|".join(_FILLERS)


def take_preparation(draft: Draft) -> None:
    if draft.take(rf"(?:{REMOVE}) (?:any |all )?duplicate\w*(?: (?:rows|entries|records))?|deduplicat\w+"):
        draft.steps.append(DropDuplicates())
    _take_filling(draft)
    _take_dropping(draft)
    _take_scaling(draft)
    _take_encoding(draft)


def _take_filling(draft: Draft) -> None:
    if not (draft.said(MISSING) or draft.said(r"imput\w+")):
        return
    fillers: dict[str, Literal["mean", "median", "mode"] | Const] = {}
    groups: list[str] = []

    def clause(match: Match) -> str | None:
        line = match[0]
        given = rf"\b(?:with|using|by|to|use) (?:[a-z]+ ){{0,2}}?({_FILLER}|{N}|{V}|{Q})\b(?: (?:value )?(?:of )?{C})?"
        found = list(re.finditer(given, line)) or list(re.finditer(rf"\b({_FILLER}) imputation", line))
        if not found:
            return None
        if grouped := re.search(
            rf" (?:[a-z]+ )?(?:each|per|within|same|respective|corresponding) (?:[a-z]+ )?({C})", line
        ):
            groups.extend(column.name for column in draft.columns_in(grouped[1], is_label))
            line = line[: grouped.start()] + " " * len(grouped[0]) + line[grouped.end() :]
        start = 0
        for each in found:
            columns = draft.columns_in(line[start : each.start()], at_least=1)
            if not columns and len(found) == 1:
                rest = re.split(r"\b(?:then|calculate|compute|find)\b", line[each.start() :])[0]
                earlier = [each for each in match.string[: match.start()].split("\n") if re.search(C, each)]
                columns = draft.columns_in(rest) or draft.columns_in("".join(earlier[-1:]))
                start = each.start() + len(rest)
            start = max(start, each.end())
            for column in columns:
                fillers.setdefault(column.name, _filler(draft, each[1], column))
        # The columns stay in the text, since "then give its mean" is about them.
        return " ".join([*re.findall(C, line[:start]), "filled", *line[start:].split()]).strip()

    draft.rewrite(rf"^(?=.*\b(?:{_FILL})\b)(?!.*\boutliers?\b).*", clause)
    for name, filler in fillers.items():
        if name in groups:
            continue
        if filler in ("mean", "median") and not is_number(draft.profile.column(name)):
            raise Uncovered(f"the {filler} of labels")
        if filler in ("mean", "median"):
            draft.as_number(draft.profile.column(name))
        by = next((group for group in groups if group != name), None)
        if by and filler not in ("mean", "median"):
            raise Uncovered("filling gaps group by group in this way")
        draft.steps.append(Impute(column=name, filler=filler, by=by))
    if fillers:
        draft.take(rf"(?:{_FILL})|(?:{MISSING})(?: values?)?")


def _filler(draft: Draft, word: str, column: Column) -> Literal["mean", "median", "mode"] | Const:
    if word in _FILLERS:
        return _FILLERS[word]
    if word[0] == "N":
        return Const(value=draft.number(word))
    text = draft.mention(word).text
    if column.type == "boolean":
        return Const(value=text.casefold() in ("yes", "true", "y"))
    if column.type != "text":
        raise Uncovered(f"filling numbers with {text!r}")
    return Const(value=text)


def _take_dropping(draft: Draft) -> None:
    """Every method leaves gaps out. Only whole rows, dropped for a column that it does not read, need a step."""

    def clause(match: Match) -> str:
        line = match[0]
        if len(re.findall(rf"\b(?:{MISSING})\b", line)) > 1 and re.search(
            r"\b(?:between|separately|versus|vs)\b", line
        ):
            return line  # It compares the rows that have a gap with those that have none.
        if re.search(r"\b(?:rows?|pairs|records?|entries|observations|dropna|without)\b", line):
            for column in draft.columns_in(line, at_least=0):
                step = Filter(condition=Condition(subject=Col(column=column.name), comparison="present"))
                if column.nulls and step not in draft.steps:
                    draft.steps.append(step)
        if not match.start():
            return " ".join(re.sub(rf"\b(?:{MISSING}|{REMOVE}|non|not|without)\b", "", line).split())
        draft.excused |= {column.name for column in draft.columns_in(line, at_least=0)}
        return " ".join(re.findall(rf"{V}|{N}|{C}", line))

    handles = rf"{REMOVE}|handl\w+|clean\w*|ensure|treat\w*|no(?= (?:{MISSING}))(?<!^no)"
    leaves_out = rf"\b(?:{handles})\b.*\b(?:{MISSING})\b|\b(?:{MISSING})\b.*\b(?:{handles})\b"
    others = rf"\b(?:non|not|without) (?:{MISSING})\b|\bexclude .*\bwithout {C}"
    asks = r"how many|number of|count|outliers?|calculate|compute"
    draft.rewrite(
        rf"(?:\A(?!.*\b(?:how many|which)\b)|(?<=\n)(?!.*\b(?:{asks})\b))(?=.*(?:{leaves_out}|{others})).*", clause
    )
    draft.take(rf"(?:{REMOVE})(?: (?!outlier)[a-z]+){{0,3}} (?:{MISSING})(?: values?)?|non (?:{MISSING})(?! {C})")


def _take_scaling(draft: Draft) -> None:
    scales = r"normali[sz]\w+|standardi[sz]\w+|scal(?:e|ed|ing|er)(?! of)|rescal\w+"
    if not draft.find(scales) or draft.said(r"log\w* scale"):
        return
    by_range = draft.take(rf"min max|minmax|(?:(?:range|between|from|to) (?:of )?)?{N} (?:and|to|,) {N}")
    bounds = [draft.number(each) for match in by_range for each in re.findall(N, match[0])]
    by_score = draft.said(r"standardi[sz]\w+|z scores?|standard scal\w+")
    columns = draft.subjects(scales)
    if not columns or not set(bounds) <= {0, 1} or bool(by_range and by_score):
        raise Uncovered("this scaling")
    draft.steps += [Scale(column=each.name, to="standard" if by_score else "range") for each in columns]
    draft.take(rf"{scales}|z scores?")


def _take_encoding(draft: Draft) -> None:
    if draft.find(r"label encod\w+"):
        columns = draft.subjects(r"label encod\w+", lambda column: not is_number(column))
        draft.steps += [Encode(column=column.name) for column in columns]
        draft.replaced |= {each.name: each.model_copy(update={"type": "integer"}) for each in columns}
        draft.take(r"(?:label )?encod\w+")
