"""Which columns could be a join's two sides, judged from names and profiles before any value is read."""

from datamind.datasets.profile import Column
from datamind.datasets.profile.headings import parse_heading
from datamind.knowledge.graph.names import singulars
from datamind.methods.words import vocabulary

_NEARLY_UNIQUE = 0.95
# These say that a column is a key, but not of what.
_KEY_WORDS = vocabulary("id ids key code cd no nr num number # pk fk ref uuid guid index idx row unnamed column")


def is_key(column: Column, rows: int) -> bool:
    return can_join(column) and column.distinct >= max(2, _NEARLY_UNIQUE * (rows - column.nulls))


def can_join(column: Column) -> bool:
    is_amount = column.role == "measure" and parse_heading(column.name).names_quantity
    return column.type in ("integer", "text", "date") and column.role not in ("flag", "text") and not is_amount


def names_agree(column: Column, key: Column, key_table: str) -> bool:
    """As `billing_customer_id` does with `customer_id`, or with the `id` of customers. Two bare ids do not."""
    own, theirs, table = _subject(column.name), _subject(key.name), _subject(key_table)
    if not own:
        return False
    names_table = any(_same(own[-1], word) for word in table)
    # Small whole numbers pass for measures, and are keys only under the name of the table that lists them.
    if "measure" in (column.role, key.role) and not names_table:
        return False
    if not theirs:
        return names_table
    return len(own) >= len(theirs) and all(map(_same, reversed(own), reversed(theirs)))


def _subject(name: str) -> list[str]:
    words = [word for word in parse_heading(name).words if word not in _KEY_WORDS]
    if words and parse_heading(words[-1]).names_key:
        words[-1] = words[-1].removesuffix("id")
    return words


def _same(one: str, other: str) -> bool:
    """But for a plural or an abbreviation: cust is customers."""
    short, long = sorted((one, other), key=len)
    return short in singulars(long) or (len(short) > 2 and long.startswith(short))
