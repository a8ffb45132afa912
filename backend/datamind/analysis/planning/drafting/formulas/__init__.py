"""New columns, from arithmetic that the question writes out or puts into words."""

import re
from collections.abc import Sequence

from datamind.analysis.linking.tokens import QUOTED, squash
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.formulas.arithmetic import take_worded_formulas, take_written_formulas
from datamind.analysis.planning.drafting.formulas.categories import take_categories
from datamind.analysis.planning.drafting.formulas.definitions import Definitions
from datamind.analysis.planning.drafting.formulas.functions import (
    take_date_parts,
    take_date_subtractions,
    take_durations,
    take_lengths,
    take_shifts,
    take_transforms,
)
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import new_column
from datamind.analysis.planning.drafting.patterns import SIGN, C, Match, N, after, before, either
from datamind.analysis.planning.steps import Derive
from datamind.datasets.profile import Column, Profile

_MAKE = "define|create|derive|compute|calculate|add|let|construct|build|form|make|engineer|generate"
_NAMING = re.compile(
    either(
        # A new feature called "FamilySize"
        r"(?:\bnew (?:\w+ )?(?:feature|column|variable|field),? (?:called |named )?|\b(?:called|named) )"
        rf"(?:{QUOTED.pattern})",
        r"\b(?:feature|column|variable|field),? (?:called|named) (\w+)",  # a column named margin
        rf"\b(?:{_MAKE}) (?:(?:an?|the) )?(?:new )?(?:feature |column |variable )?(\w+) = ",
        r"\b([a-z]\w*_\w+) = (?=[^.,;=]* [-+*/] )",  # net_pay = pay - tax, whatever the verb
        rf"\b(?:{_MAKE}) ((?-i:[A-Za-z]+(?:_|[a-z][A-Z]))\w+) (?:as|=|be|by) ",
    ),
    re.IGNORECASE,
)
_THE_NEW_COLUMN = r"(?:new|newly created|derived|engineered|this|created|resulting) (?:feature|column|variable)"


def new_columns(question: str, profile: Profile) -> list[Column]:
    """The columns that the question gives a name to, so that they can be linked like any other."""
    known = {squash(column.name) for column in profile.columns}
    written = (next(filter(None, match.groups())).strip(" ,.") for match in _NAMING.finditer(question))
    return [new_column(name) for name in {squash(name): name for name in written if squash(name) not in known}.values()]


def take_formulas(draft: Draft, named: Sequence[Column]) -> None:
    definitions = Definitions(draft, [column.name for column in named])
    take_shifts(definitions)
    take_lengths(definitions)
    take_date_subtractions(definitions)
    take_written_formulas(definitions)
    take_durations(definitions)
    take_worded_formulas(definitions)
    take_date_parts(definitions)
    take_transforms(definitions)
    if definitions.unused_offsets:
        raise Uncovered("a constant that belongs to no formula")
    take_categories(draft, definitions.undefined())
    if undefined := definitions.undefined():
        raise Uncovered(f"the new column {undefined[0]!r}")
    _point_to_the_new_columns(draft)


def _point_to_the_new_columns(draft: Draft) -> None:
    steps = [step for step in draft.steps if isinstance(step, Derive)]
    if len(steps) == 1:
        draft.rewrite(_THE_NEW_COLUMN, lambda _: draft.symbol_for(new_column(steps[0].name)))
    # Outside its formula, a long question names a source only to explain the new column.
    if not (draft.is_brief or draft.said(r"correlat\w+|predict\w*|regress\w*|original")):
        sources = {name for step in steps for name in step.reads()} - {step.name for step in steps}
        draft.rewrite(C, lambda match: "" if draft.names_in(match[0]) & sources and not _is_compared(match) else None)


def _is_compared(match: Match) -> bool:
    return bool(
        re.match(rf"(?: is| are)?(?: (?:{SIGN}|=|of))? {N}", after(match)) or re.search(rf"with {N} $", before(match))
    )
