"""Notice a query that would run, and answer another question than the one that was asked."""

import re
from collections.abc import Iterator
from decimal import Decimal

from rapidfuzz import fuzz
from sqlglot import exp

from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.repairs import compared_labels
from datamind.knowledge.sql.asking.sources import origin_of
from datamind.knowledge.sql.asking.words import PLAIN, months_in, numbers_in, numbers_within, stems_of

_DATE = re.compile(r"(\d{4})(-\d\d){1,2}([ T][\d:.]+|%)?")
_PERIOD = re.compile(r"\b(q[1-4]|quarter|half|week\w*|\w+day|last|this|past)\b", re.IGNORECASE)


def left_out(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    """What the question names and the query does not use."""
    words, literals = links.words, [each.name for each in tree.find_all(exp.Literal)]
    in_literals = {stem for literal in literals for stem in stems_of(literal)}
    names = [each.name for each in tree.find_all(exp.Column) if origin_of(each) or tree.find(exp.Subquery, exp.CTE)]
    in_names = {stem for name in [*names, *(each.name for each in tree.find_all(exp.Table))] for stem in stems_of(name)}
    groups = {each.name for group in tree.find_all(exp.Group) for each in group.find_all(exp.Column)}

    for places in dict.fromkeys(cell.places for cell in links.cells):
        cells = [cell for cell in links.cells if cell.places == places]
        is_used = any(in_literals.issuperset(stems_of(cell.value)) for cell in cells)
        is_compared = cells[0].column.name in groups and sum(c.column == cells[0].column for c in links.cells) > 1
        if not (is_used or is_compared or in_names.issuperset(words[at].stem for at in places)):
            said = links.question[words[places[0]].start : words[places[-1]].end]
            yield Doubt(f"The query ignores '{said}', which is a value of {cells[0].column.name}.")

    figures = {number for text in [*literals, *in_names] for number in numbers_within(text)}
    for number in numbers_in(links.question):
        # A rise of 10% is a factor of 1.1.
        factors = {1 + sign * reading for reading in number.readings if 0 < reading < 1 for sign in (1, -1)}
        if not (number.readings | factors) & figures:
            yield Doubt(f"The query ignores the number {number.text}.")
    for name, month in months_in(links.question).items():
        if month not in figures and not {stems_of(name)[0], name[:3].lower()} & (in_literals | in_names):
            yield Doubt(f"The query ignores the month {name}.")

    for mention in links.mentions:
        is_shown = mention.column and tree.is_star
        if (
            mention.is_whole
            and not is_shown
            and not (in_names | in_literals) & {words[at].stem for at in mention.places}
        ):
            yield Doubt(f"The query does not use {mention.column or mention.table}, which the question names.")

    linked = links.places
    known = PLAIN | in_literals | set(stems_of(" ".join([*months_in(links.question), links.tables[0].database or ""])))
    for at, word in enumerate(words):
        is_a_name = word.text.istitle() and word.text.isalpha() and re.search(r"\w,? $", links.question[: word.start])
        if (
            is_a_name
            and at not in linked
            and word.stem not in known
            and not any(_is_like(word.text, x) for x in literals)
        ):
            yield Doubt(f"The query ignores '{word.text}', and no table has such a value.")


def made_up(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    for test in _unasked(tree, links):
        # Without its value, which a repair may have taken from a private column.
        about = ", ".join(each.name for each in test.find_all(exp.Column)) or "a count"
        yield Doubt(f"The question does not ask for the condition on {about}.", "Leave it out.")
    for step in tree.find_all(exp.Sub, exp.Add):
        columns = [each.name for each in (step.left, step.right) if origin_of(each) and not _is_date(each)]
        if len(columns) == 2 and len(unnamed := [name for name in columns if not links.mentions_column(name)]) == 1:
            yield Doubt(f"The question says nothing of {unnamed[0]}.", "Leave it out.")
    for column, literal in compared_labels(tree):
        if (origin := origin_of(column)) and origin[1].has_all_labels and literal.name not in origin[1].labels:
            yield Doubt(f"No row has that {column.name}. Its values are: {', '.join(origin[1].labels)}.")


def drop_made_up(tree: exp.Query, links: Links) -> None:
    """Only if every word of the question is understood, since the condition may stand for one that is not."""
    if _PERIOD.search(links.question) or not links.is_understood:
        return
    for test in list(dict.fromkeys(_unasked(tree, links))):
        # A list or a range may be partly right, and a column that the question names is there for a reason.
        if isinstance(test, exp.EQ) and not any(links.mentions_column(each.name) for each in test.find_all(exp.Column)):
            if isinstance(parent := test.parent, exp.And):
                parent.replace(parent.left if parent.right is test else parent.right)
            elif isinstance(parent, exp.Where):
                parent.pop()


def _unasked(tree: exp.Query, links: Links) -> Iterator[exp.Expr]:
    """Conditions that the question does not set."""
    said = {reading for number in numbers_in(links.question) for reading in number.readings}
    said |= {*numbers_within(links.question), *map(Decimal, months_in(links.question).values())}
    has_period = bool(_PERIOD.search(links.question))
    for node in tree.find_all(exp.Literal, exp.Boolean):
        test = node.find_ancestor(exp.Predicate, exp.Select)
        if not isinstance(test, exp.Predicate) or node.find_ancestor(exp.TimeToStr, exp.Round, exp.Substring):
            continue
        about = any(links.mentions_column(each.name) for each in test.find_all(exp.Column)) or test.find(exp.AggFunc)
        if isinstance(node, exp.Boolean) or node.name in ("0", "1"):
            is_asked = bool(about) or Decimal(node.name if isinstance(node, exp.Literal) else -1) in said
        elif date := _DATE.fullmatch(node.name):
            is_asked = bool({Decimal(date[1]), Decimal(date[1]) - 1} & said)
            # "June 2023" is not its first day.
            is_asked &= not isinstance(test, exp.EQ) or numbers_within(node.name) <= said
        elif node.is_number or node.name.isdigit():
            is_asked = Decimal(node.name) in said or (has_period and Decimal(node.name) <= 31)
        else:
            is_asked = _is_said(node.name, links)
        if not is_asked:
            yield test


def _is_date(column: exp.Expr) -> bool:
    return bool((origin := origin_of(column)) and origin[1].is_date)


def _is_said(literal: str, links: Links) -> bool:
    stems, words = stems_of(literal), links.possible_values
    if set(stems) <= {word.stem for word in words} or any(stems == stems_of(cell.value) for cell in links.cells):
        return True
    return any(_is_like(word.text, literal) for word in words if word.stem not in PLAIN)


def _is_like(word: str, literal: str) -> bool:
    """French for France, or female for F."""
    word, literal = word.casefold(), literal.casefold()
    return word[:1] == literal if len(literal) == 1 else word[:2] == literal[:2] and fuzz.ratio(word, literal) >= 60
