"""The method calls that a question asks for."""

from datamind.analysis.planning.drafting.calls.differences import take_difference
from datamind.analysis.planning.drafting.calls.distributions import (
    take_gaps,
    take_normality,
    take_outliers,
    take_repeats,
)
from datamind.analysis.planning.drafting.calls.figures import take_figures
from datamind.analysis.planning.drafting.calls.models import asks_for_a_regression, take_drivers, take_regression
from datamind.analysis.planning.drafting.calls.qualifying import take_qualifying_groups
from datamind.analysis.planning.drafting.calls.rankings import take_ranking
from datamind.analysis.planning.drafting.calls.ratios import take_ratio
from datamind.analysis.planning.drafting.calls.relationships import names_a_test, take_comparison, take_correlation
from datamind.analysis.planning.drafting.calls.shares import take_share
from datamind.analysis.planning.drafting.calls.stages import take_stages
from datamind.analysis.planning.drafting.calls.trends import take_change, take_trend
from datamind.analysis.planning.drafting.choices import Choices
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.patterns import CORRELATION


def take_calls(draft: Draft, choices: Choices) -> None:
    """Tests and models can stand side by side. Of the plain figures, the first kind that fits takes the question."""
    if take_qualifying_groups(draft) or take_ratio(draft):
        return
    if asks_for_a_regression(draft):  # It would take the column whose outliers are to go.
        take_outliers(draft, choices)
    take_regression(draft, choices)
    take_normality(draft, choices)
    take_outliers(draft, choices)
    if not draft.calls or draft.find(CORRELATION) or names_a_test(draft):
        _take_relationship(draft, choices)
    take_repeats(draft)
    take_gaps(draft)
    kinds = (take_change, take_difference, take_share, take_ranking)
    if draft.calls or not any(take(draft) for take in kinds):
        take_figures(draft)
    take_stages(draft)


def _take_relationship(draft: Draft, choices: Choices) -> bool:
    return (
        take_drivers(draft) or take_trend(draft) or take_comparison(draft, choices) or take_correlation(draft, choices)
    )
