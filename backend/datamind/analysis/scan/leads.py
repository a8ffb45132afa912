"""A question that the scan has tried on its sample, and what it found."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from datamind.analysis.planning.expressions import Condition
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.steps import Filter, Step
from datamind.analysis.scan.variables import Number, Variable
from datamind.methods.outcome import Evidence


@dataclass(frozen=True, eq=False)
class Lead:
    """`roles` fills the method's parameters. `guards` names the columns that the test has to allow for.

    `weight` says how much more, or less, the lead is worth than its effect suggests. A description has no evidence.
    """

    method: str
    roles: Mapping[str, Variable | list[Variable]]
    evidence: Evidence | None = None
    guards: Mapping[str, str | list[str]] | None = None
    weight: float = 1.0
    only: Condition | None = None
    where: Condition | None = None
    follows: "Lead | None" = None
    left_out: str = ""

    @cached_property
    def variables(self) -> list[Variable]:
        return [each for role in self.roles.values() for each in (role if isinstance(role, list) else [role])]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(variable.name for variable in self.variables)

    @property
    def strength(self) -> float:
        return self.evidence.strength if self.evidence else 0.0

    @cached_property
    def plan(self) -> Plan:
        columns = {
            parameter: [each.name for each in role] if isinstance(role, list) else role.name
            for parameter, role in self.roles.items()
        }
        steps: list[Step] = [each.step for each in self.variables if isinstance(each, Number) and each.step]
        steps += [Filter(condition=self.only)] if self.only else []
        where = [self.where] if self.where else []
        return Plan(
            steps=steps, calls=[Call(method=self.method, columns={**columns, **(self.guards or {})}, where=where)]
        )
