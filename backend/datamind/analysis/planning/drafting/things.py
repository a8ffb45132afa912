"""Words for the things that a table is about. An "order" is a row, or the rows of one `order_id`, and never a date."""

import re
from dataclasses import replace

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import ColumnMention
from datamind.analysis.planning.catalog import MAX_GROUPS
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import (
    adds_up,
    is_a_size,
    is_amount,
    is_date,
    is_key_for,
    is_label,
    is_outlay,
    is_quantity,
    new_column,
    price_of_a_sale,
)
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC
from datamind.analysis.planning.drafting.patterns import ORDER, C, F, Match, N, after, before
from datamind.analysis.planning.drafting.periods import PERIOD, period_column
from datamind.analysis.planning.expressions import Col
from datamind.analysis.planning.steps import Group
from datamind.datasets.profile import Column
from datamind.methods.words import noun

_TIMES = {"date", "day", "time", "timestamp", "datetime", "week", "month", "quarter", "year", "period"}
_THING = rf"(?P<thing>{C}|[a-z]+)"
# After any other word, the thing only describes that one: "the highest order count".
_NOUN_ENDS = r"(?=$| (?:in|on|at|for|from|of|by|we|ever|was|is|[a-z]+ed|F\d+)\b)"


def take_things(draft: Draft) -> None:
    """After the conditions, since in "orders in May" the word does say which date is meant."""
    if not draft.is_brief:
        return
    draft.apply(rf"(which|selling|popular|common|each|by|(?:top|bottom) {N}) ([a-z]+)", _by_its_name)
    draft.rewrite("least(?= selling)", lambda _: "lowest")
    draft.apply("revenue|turnover|takings", _prices_added_up)
    draft.apply(rf"\Awhen (?:was|is) (?P<end>first|last|most recent) {_THING}(?: [a-z]+ed| made)?", _first_or_last)
    draft.apply(rf"\Awhen (?:did|was)(?: it| we)? (?P<end>first|last)(?= (?:[a-z]+ )?{F})", _first_or_last_time)
    draft.apply(rf"(?P<statistic>average|mean) {_THING}(?: value)?{_NOUN_ENDS}", _mean_size)
    draft.apply(rf"(?P<statistic>average|mean|median|typical) (?P<column>{C}) per {_THING}{_NOUN_ENDS}", _mean_for_each)
    draft.apply(rf"(?P<order>highest|lowest|top(?: {N})?) selling(?P<what> {C})?", _by_sales)
    draft.apply(rf"(?P<order>highest|lowest) {_THING}{_NOUN_ENDS}(?: by (?P<size>{C}))?", _largest)
    draft.apply(rf"(?P<word>per|each|every|which) (?P<thing>{C})", _one_of_them)


def repeated_key(draft: Draft, symbol: str) -> Column | None:
    """The identifier of things that take several rows each, as an order does with a row for each product."""
    key = _key(draft, symbol)
    return key if key and key.distinct < draft.profile.row_count - key.nulls - draft.profile.duplicate_rows else None


def _key(draft: Draft, symbol: str) -> Column | None:
    if not re.fullmatch(C, symbol):
        return None
    keys = draft.candidates(symbol, lambda each: each.role == "identifier" and is_key_for(each, draft.spelling(symbol)))
    return max(keys, key=lambda each: each.distinct, default=None)


def _is_a_thing(draft: Draft, symbol: str) -> bool:
    """Whether the word is at most a part of some columns' names, none of them a figure."""
    word = lexicon.singular(draft.spelling(symbol).casefold())
    if not re.fullmatch(C, symbol):
        return word in lexicon.THINGS & draft.row_words
    if draft.mention(symbol).firm or draft.candidates(symbol, is_amount) or word in _TIMES or lexicon.adjective(word):
        return False
    return " " not in word and bool(_key(draft, symbol) or draft.candidates(symbol, is_date))


def _first_or_last(draft: Draft, match: Match) -> str | None:
    dates = draft.candidates(match["thing"], is_date) if re.fullmatch(C, match["thing"]) else []
    if not dates and draft.is_row_word(draft.spelling(match["thing"])):
        dates = draft.columns(is_date)
    return f"what is {match['end']} {draft.symbol_for(dates[0])}" if len(dates) == 1 else None


def _first_or_last_time(draft: Draft, match: Match) -> str | None:
    dates = draft.columns(is_date)
    return f"what is {match['end']} {draft.symbol_for(dates[0])} with" if len(dates) == 1 else None


def _mean_size(draft: Draft, match: Match) -> str | None:
    word = draft.spelling(match["thing"]).casefold()
    if (
        word not in lexicon.DEALS
        or not _is_a_thing(draft, match["thing"])
        or draft.columns_in(draft.text, is_amount, 0)
    ):
        return None
    size = _sole(draft, draft.columns(is_a_size) or price_of_a_sale(draft.profile.columns), word, f"{word} value")
    if key := repeated_key(draft, match["thing"]):
        total = Group(by=_kept(draft, match, key), name=f"{noun(size.name)} per {word}", column=size.name)
        draft.steps.append(total)
        size = new_column(total.name)
    return f"{match['statistic']} {draft.symbol_for(size)}"


def _mean_for_each(draft: Draft, match: Match) -> str | None:
    """The "average discount per order" is one figure, in which each order counts once."""
    key, column = repeated_key(draft, match["thing"]), draft.column(match["column"], is_quantity)
    word, rest = draft.spelling(match["thing"]).casefold(), f"{before(match)} {after(match)}"
    if not key or not column or re.search(rf"\b(?:{ANY_STATISTIC})\b", rest):
        return None
    # A few stores are better listed, and a customer may belong to several of the other groups.
    if word not in lexicon.DEALS and (key.distinct <= MAX_GROUPS or re.search(rf"{C}|\b(?:{PERIOD}|{ORDER})\b", rest)):
        return None
    is_added = adds_up(column) or is_outlay(column)
    name, by = f"{noun(column.name)} per {word}", _kept(draft, match, key)
    draft.steps.append(Group(by=by, name=name, column=column.name, statistic="sum" if is_added else "mean"))
    if not adds_up(column):
        draft.assume(
            f"Each {word}'s {noun(column.name)} was taken to be the {'sum' if is_added else 'mean'} of its rows."
        )
    return f"{match['statistic']} {draft.symbol_for(new_column(name))}"


def _kept(draft: Draft, match: Match, key: Column) -> tuple[str, ...]:
    """Whatever else the question divides by has to outlast the grouping by `key`."""
    kept = [key, *draft.columns_in(f"{before(match)} {after(match)}", is_label, at_least=0)]
    kept += [period_column(draft, period[0])] if (period := draft.find(PERIOD)) else []
    return tuple(dict.fromkeys(each.name for each in kept))


def _largest(draft: Draft, match: Match) -> str | None:
    word, earlier = draft.spelling(match["thing"]), before(match)
    is_asked_for = re.fullmatch(rf"(?:(?:what|which|who|is|was|are|were|show|list|find|me|our|my|top|{N}) )*", earlier)
    # "The city with the highest orders" has the most of them.
    if not _is_a_thing(draft, match["thing"]) or (word != lexicon.singular(word) and not is_asked_for):
        return None
    size = draft.column(match["size"], is_amount) if match["size"] else None
    if match["size"] and not size:
        raise Uncovered("the highest row of each group")
    if not size and draft.columns_in(after(match), is_amount, at_least=0):
        return None
    phrase = f"{'largest' if match['order'] == 'highest' else 'smallest'} {word}"
    measure = draft.symbol_for(
        size or _sole(draft, draft.columns(is_a_size) or draft.columns(is_quantity), word, phrase)
    )
    key = _key(draft, match["thing"])
    if key and is_asked_for:
        total = "total " if repeated_key(draft, match["thing"]) else ""
        shown = draft.column(match["thing"], lambda each: is_key_for(each, word)) or key
        return f"{match['order']} {total}{measure} which {draft.symbol_for(shown)}"
    if repeated_key(draft, match["thing"]):
        raise Uncovered(f"this about the {phrase}, which takes several rows")
    return f"{match['order']} {measure} row"


def _by_its_name(draft: Draft, match: Match) -> str | None:
    """In a file of pizzas, the column `name` says which pizza."""
    names = draft.columns(lambda each: each.role == "category" and each.name.casefold() == "name")
    return f"{match[1]} {draft.symbol_for(names[0])}" if names and draft.is_in_the_title(match[2]) else None


def _prices_added_up(draft: Draft, match: Match) -> str | None:
    if not (prices := price_of_a_sale(draft.profile.columns)):
        return None
    draft.assume(f"Each row was taken to be one sale, so the {match[0]} is the total of {prices[0].name}.")
    return draft.symbol_for(draft.derive("revenue", Col(column=prices[0].name)))


def _by_sales(draft: Draft, match: Match) -> str | None:
    """The best-selling product brings in most, where the table says how much and the question names no figure."""
    sizes = draft.columns(is_a_size)
    if draft.columns_in(draft.text, is_amount):
        if not re.search(rf"\bby (?:total )?{C}", after(match)):
            raise Uncovered("a figure of the best-selling one")
        return f"{match['order']}{match['what'] or ''}"
    if len(sizes) != 1:
        return f"{match['order']}{match['what']} by number of rows" if match["what"] and not sizes else None
    draft.assume(f'"Selling" was measured by {noun(sizes[0].name)}.')
    return f"{match['order']}{match['what'] or ''} by total {draft.symbol_for(sizes[0])}"


def _sole(draft: Draft, sizes: list[Column], word: str, phrase: str) -> Column:
    if not sizes:
        raise Unlinked(phrase, "number")
    if len(sizes) > 1:
        raise Unlinked(phrase, "other", tuple(each.name for each in sizes))
    draft.assume(f"Each {lexicon.singular(word)} was measured by {noun(sizes[0].name)}.")
    return sizes[0]


def _one_of_them(draft: Draft, match: Match) -> str | None:
    """A figure "per order" is one for each row, unless an order has several."""
    symbol = match["thing"]
    mention, key = draft.mention(symbol), _key(draft, symbol)
    if not _is_a_thing(draft, symbol) or not isinstance(mention, ColumnMention) or re.match(rf" {C}", after(match)):
        return None
    if key and (match["word"] == "which" or repeated_key(draft, symbol)):
        others = tuple(each for each in mention.columns if not is_date(each))
        draft.links.mentions[int(symbol[1:])] = replace(mention, columns=others)
        return None
    if match["word"] == "which" and draft.is_row_word(mention.text):
        return "what"  # Nothing names it, so its figure is the answer.
    return f"{match['word']} {'row' if key else mention.text.casefold()}"
