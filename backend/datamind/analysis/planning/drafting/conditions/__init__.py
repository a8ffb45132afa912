"""Conditions on rows. Each becomes an F symbol, which a call may take and which otherwise filters the table."""

from datamind.analysis.planning.drafting.conditions.absences import take_absences
from datamind.analysis.planning.drafting.conditions.comparisons import take_bare_comparisons, take_comparisons
from datamind.analysis.planning.drafting.conditions.contrasts import take_contrasts
from datamind.analysis.planning.drafting.conditions.dates import keep_yearly_groups, take_last_year, take_periods
from datamind.analysis.planning.drafting.conditions.equalities import take_equalities
from datamind.analysis.planning.drafting.conditions.flags import take_described_flags
from datamind.analysis.planning.drafting.conditions.negations import take_negations
from datamind.analysis.planning.drafting.conditions.texts import take_labels
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.groups import take_least_size


def take_conditions(draft: Draft) -> None:
    """The surer readings come first, since each stage sees only what the others left."""
    take_least_size(draft)
    keep_yearly_groups(draft)
    take_absences(draft)
    take_last_year(draft)
    take_comparisons(draft)
    take_periods(draft)
    take_equalities(draft)
    take_labels(draft)
    take_bare_comparisons(draft)
    take_described_flags(draft)
    take_negations(draft)
    take_contrasts(draft)
