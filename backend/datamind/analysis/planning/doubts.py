"""A word that links to nothing need not name something that the table lacks. Where it may not, nothing is declined."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import is_called, is_date, is_money, is_quantity
from datamind.analysis.planning.drafting.patterns import either
from datamind.datasets.profile import Column, Profile
from datamind.methods.words import listing

MAX_NAMED_COLUMNS = 4


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(lexicon.stem, text.split()))


# Everyday words, by the kind of column that could answer for them.
_ANY_FIGURE = _stems("usage consumption consume reading measurement output throughput utilisation utilization")
_SPAN = _stems("length duration speed turnaround resolution wait delay lag take took")
_PAYMENT = _stems("bill invoice payment spending outlay expenditure cost price charge fee takings revenue owe")
_ENERGY = _stems("energy electricity power")
_STAGE = _stems("resolve solve fix close complete finish raise open create submit file start outstanding unresolved")
_CASE = _stems("issue problem request ticket incident enquiry inquiry job task")

_TIME_NAMES = words_of("time duration wait elapsed ms sec secs seconds mins minutes hrs hours days weeks")
_MONEY_NAMES = words_of("amount amt total due owed paid payment balance charge sales revenue spend usd eur gbp")
_ENERGY_NAMES = words_of("wh kwh mwh kw mw watts usage consumption")


def doubt_about(gap: Unlinked, question: str, profile: Profile) -> Uncovered | None:
    """Why free-form code may answer after all. A name, a quotation and a word with several columns leave no doubt."""
    if gap.candidates or not gap.word.islower() or re.search(rf"[\"'“‘`]{re.escape(gap.word)}", question):
        return None
    text = " ".join(re.findall(r"\w+", question.casefold()))
    # In "how much do tenants owe", the verb says what to measure, and the tenants are only the rows.
    doing = re.search(rf"\bhow much (?:do|does|did)(?: an?| the)? {re.escape(gap.word)} (\w+)", text)
    word = doing[1] if doing else gap.word
    if names := [column.name for column in _possible_columns(word, text, profile)]:
        shown = names if len(names) <= MAX_NAMED_COLUMNS else [*names[: MAX_NAMED_COLUMNS - 1], "another column"]
        return Uncovered(f'"{word}", which may have to do with {listing(shown, "or")}')
    # The verb of "how many left" picks rows, and needs a column as much as a noun does.
    if gap.role != "condition" and _is_a_verb(gap.word, text):
        return Uncovered(f'what "{gap.word}" asks for')
    return None


def _possible_columns(word: str, text: str, profile: Profile) -> list[Column]:
    stem, columns = lexicon.stem(word), profile.columns
    amounts, dates = list(filter(is_quantity, columns)), list(filter(is_date, columns))
    if stem in _SPAN or re.search(rf"\b{re.escape(word)} times?\b", text):
        return [each for each in amounts if is_called(each, _TIME_NAMES)] + (dates if len(dates) > 1 else [])
    if re.search(r"\b(?:sold|sells?)\b", text) and lexicon.singular(word) in lexicon.THINGS:
        return [each for each in amounts if is_called(each, ("sales", "sold"))]
    if stem in _ANY_FIGURE:
        return list(filter(is_measure, columns))
    if stem in _PAYMENT:
        return [each for each in amounts if is_money(each) or is_called(each, _MONEY_NAMES)]
    if stem in _ENERGY:
        return [each for each in amounts if is_called(each, _ENERGY_NAMES) or "kwh" in each.name.casefold()]
    if stem in _STAGE:
        return [each for each in columns if _shares_a_stem(each, _STAGE) or is_called(each, ("status", "state"))]
    if stem in _CASE:
        return [each for each in columns if each.role == "identifier" and _shares_a_stem(each, _CASE)]
    return [each for each in columns if word == "age" and is_called(each, ("birth", "born", "dob", "birthdate"))]


def _shares_a_stem(column: Column, stems: frozenset[str]) -> bool:
    return not stems.isdisjoint(map(lexicon.stem, words_of(column.name)))


def _is_a_verb(word: str, text: str) -> bool:
    """Going by where it stands, since no list holds them all."""
    verb = rf"{re.escape(word)}\b"
    places = either(
        rf"\b(?:takes?|took|taken|needs?|needed|time|[a-z]{{3,}}est)(?: \w+){{0,2}} to {verb}",  # takes us to mend
        rf"\b(?:we|they|you|i) {verb}",
        rf"^which \w+ (?=\w+s\b){verb}(?: with| in| on| up| out)?(?: the)? (?:most|least|fewest)\b",  # deals with most
    )
    # A verb follows its subject: "how much do cows graze", but not "how much does the wind vary".
    asked = re.search(rf"\bhow \w+(?: \w+)? (?:do|does|did)(?: \w+){{0,2}} (\w+) {verb}", text)
    has_a_subject = asked and (not lexicon.is_known(asked[1]) or lexicon.singular(asked[1]) in lexicon.ROW_NOUNS)
    return bool(has_a_subject or re.search(places, text))
