"""What kind of thing a column holds, as far as its profile and its name tell."""

import re
from collections.abc import Callable, Iterable, Sequence

from datamind.analysis.linking.likeness import likeness
from datamind.analysis.linking.tokens import squash, words_of
from datamind.analysis.planning.expressions import Value
from datamind.datasets.profile import Column
from datamind.datasets.profile.model import Role

Accepts = Callable[[Column], bool]

MAX_CODES = 12
YES = ("yes", "y", "true", "t")
_ADDS_UP = frozenset(
    words_of("""sales revenue total amount quantity qty units count number num population pop precipitation rainfall
    profit spend orders visits trips calls cases deaths goals points votes volume tax gross hours minutes""")
)
_RATES = {"per", "percap", "capita", "rate", "avg", "average", "mean", "percentage"}
_SIZES = ("amount", "total", "revenue", "sales", "value")
SALES = ("sales", "revenue", "turnover")
_PLAIN = {"total", "net", "gross", "amount", "value", "usd", "eur", "gbp"}
_PARTS = ("discount", "tax", "vat", "tip", "fee", "refund", "shipping", "freight", "land")
_MONEY = {"cost", "price", "charges", "fare", "fee", "expense", "value", "tip"}


def anything(column: Column) -> bool:
    return True


def is_text(column: Column) -> bool:
    return column.type == "text"


def is_date(column: Column) -> bool:
    return column.type in ("date", "datetime")


def is_date_or_year(column: Column) -> bool:
    return is_date(column) or column.is_year


def is_number(column: Column) -> bool:
    """Numbers, or text that is mostly numbers."""
    if not is_text(column):
        return column.type in ("integer", "decimal", "boolean", "time")
    figures = [bool(re.fullmatch(r" *-?\d[\d.]* *", str(top.value))) for top in column.top_values]
    return sum(figures) > 0.7 * len(figures)


def is_amount(column: Column) -> bool:
    """Numbers that measure something, unlike identifiers and years."""
    is_a_year = column.is_year or _is_a_decimal_year(column)
    return is_number(column) and not (is_text(column) or column.role == "identifier" or is_a_year)


def _is_a_decimal_year(column: Column) -> bool:
    return column.role == "date" and column.type == "decimal" and not column.is_year


def is_quantity(column: Column) -> bool:
    return is_amount(column) and not is_flag(column)


def is_label(column: Column) -> bool:
    """Whether rows can be grouped or named by it."""
    if _is_a_decimal_year(column):
        return False
    return column.role != "measure" or (column.type == "integer" and column.distinct <= MAX_CODES)


def is_flag(column: Column) -> bool:
    return yes_of(column) is not None


def yes_of(column: Column) -> Value | None:
    """The value that means yes, in a column that answers yes or no."""
    if column.type == "boolean":
        return True
    if column.distinct == 2 and column.numbers and (column.numbers.min, column.numbers.max) == (0, 1):
        return 1
    labels = [top.value for top in column.top_values if isinstance(top.value, str) and column.distinct <= 3]
    return next((label for label in labels if _means_yes(label, labels, column) and is_text(column)), None)


def _means_yes(label: str, labels: list[str], column: Column) -> bool:
    """Of two labels, the one that repeats the heading does: `smoker` holds "smoker" and "non-smoker"."""
    name, word, others = squash(column.name), squash(label), {squash(each) for each in labels if each != label}
    is_denied = others <= {f"not{word}", f"non{word}", f"no{word}"}
    return label.casefold() in YES or (column.distinct == 2 and (word == name or (is_denied and word in name)))


def is_called(column: Column, words: Iterable[str]) -> bool:
    """Whether any of the words is in the column's name."""
    return not set(words_of(column.name)).isdisjoint(words)


def is_key_for(column: Column, word: str) -> bool:
    """Whether the column has one value for each of the things: `order_id` for orders, but not `order_status`."""
    others = {part for part in words_of(column.name) if not any(likeness(each, part) for each in words_of(word))}
    return others <= {"id", "no", "number", "code", "name", "key"} and is_label(column)


def is_rate(column: Column) -> bool:
    return is_called(column, _RATES)


def is_a_size(column: Column) -> bool:
    """What an order or a sale comes to."""
    return is_quantity(column) and is_called(column, _SIZES) and not (is_rate(column) or is_called(column, _PARTS))


def plainly_called(columns: Sequence[Column], names: Sequence[str]) -> list[Column]:
    """`net_sales` are sales, and `sales_tax` is not."""
    named = [each for each in columns if is_quantity(each) and is_called(each, names) and "%" not in each.name]
    return [column for column in named if set(words_of(column.name)) <= {*names, *_PLAIN}]


def price_of_a_sale(columns: Sequence[Column]) -> list[Column]:
    """The price, in a table with a dated row for each thing sold and no other figure, such as a quantity."""
    figures = [column for column in columns if column.role == "measure"]
    is_a_price = len(figures) == 1 and words_of(figures[0].name) == ["price"]
    is_quoted = any(is_called(column, ("symbol", "ticker", "stock")) for column in columns)
    return figures if is_a_price and any(map(is_date, columns)) and not is_quoted else []


def is_money(column: Column) -> bool:
    return is_called(column, _MONEY)


def adds_up(column: Column) -> bool:
    """Whether a total of the column means something, as for sales and unlike for ages."""
    return is_called(column, _ADDS_UP) and not is_rate(column)


def is_outlay(column: Column) -> bool:
    """Money that was paid for the whole of a row, unlike a price."""
    is_paid = is_called(column, ("cost", "costs", "cogs", "expense", "expenses", "fee", "fees", "charges", "refund"))
    return is_paid and not (is_rate(column) or is_called(column, ("unit", "pct", "percent")))


def reaches(column: Column, low: float, high: float) -> bool:
    """Whether any of the column's values could lie in the range."""
    return column.numbers is not None and column.numbers.min <= high and low <= column.numbers.max


def new_column(name: str, role: Role = "measure") -> Column:
    return Column(name=name, type="decimal" if role == "measure" else "text", role=role, nulls=0, distinct=0)
