"""Give each formula a column, under the name that the question has for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.kinds import is_number, new_column
from datamind.analysis.planning.drafting.patterns import Match, sentence_of
from datamind.analysis.planning.expressions import Col, Const, Expression
from datamind.analysis.planning.steps import Derive
from datamind.datasets.profile import Column


@dataclass
class Definitions:
    draft: Draft
    # What the question calls its new columns.
    names: list[str]
    # A constant that is added to a column wherever a formula uses it, as before a logarithm.
    offsets: dict[str, Expression] = field(default_factory=dict)
    unused_offsets: set[str] = field(default_factory=set)

    def apply(self, pattern: str, rule: Callable[[Self, Match], str | None]) -> None:
        self.draft.rewrite(pattern, partial(rule, self))

    def undefined(self) -> list[str]:
        made = {step.name for step in self.draft.steps if isinstance(step, Derive)}
        return [name for name in self.names if name not in made]

    def term(self, symbol: str) -> Expression | None:
        if symbol[0] == "N":
            return Const(value=self.draft.number(symbol))
        column = self.draft.column(symbol, is_number)
        return self.source(column) if column else None

    def source(self, column: Column) -> Expression:
        self.unused_offsets.discard(column.name)
        return self.offsets.get(column.name) or Col(column=self.draft.as_number(column))

    def define(self, match: Match, expression: Expression, default_name: str = "") -> str:
        """The symbol of the formula's column."""
        if name := self._retold(expression):
            return self.draft.symbol_for(new_column(name))
        undefined = self.undefined()
        nearby = self.draft.columns_in(sentence_of(match), lambda column: column.name in undefined, at_least=0)
        name = [*(each.name for each in nearby), *undefined, default_name or expression.words()][0]
        return self.draft.symbol_for(self.draft.derive(name, expression))

    def _retold(self, expression: Expression) -> str | None:
        """A question often gives one formula twice. The fuller telling stands."""
        for position, step in enumerate(self.draft.steps):
            if isinstance(step, Derive) and set(step.reads()) == set(expression.reads()):
                first, second = step.expression.code(), expression.code()
                if sorted(first) == sorted(second) or second in first:
                    return step.name
                if first in second:
                    self.draft.steps[position] = Derive(name=step.name, expression=expression)
                    return step.name
        return None
