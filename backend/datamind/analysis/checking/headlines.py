"""A method words its headline from its own test. The verdict is stricter, and the headline has to follow it."""

from collections.abc import Sequence

from datamind.analysis.finding import Verdict
from datamind.analysis.scan.family import FALSE_DISCOVERY_RATE, holds
from datamind.methods.outcome import Evidence, Outcome

# A replay cannot judge the whole scan again, so it takes a p-value this many times smaller as news.
_MUCH_SURER = 10


def headline_for(outcomes: Sequence[Outcome], verdict: Verdict) -> str:
    tested = _tested(outcomes)
    return tested.denial if tested and verdict == "not_supported" else outcomes[0].headline


def replayed_headline(outcomes: Sequence[Outcome], stored: str, before: Evidence | None) -> str:
    """The headline of a script that ran again. `stored` and `before` are what its report held."""
    tested = _tested(outcomes)
    if not (tested and tested.evidence and tested.denial):
        return outcomes[0].headline
    cutoff = FALSE_DISCOVERY_RATE
    if before and holds(before, cutoff) and stored.startswith(tested.denial):
        cutoff = before.p_value / _MUCH_SURER
    return headline_for(outcomes, "supported" if holds(tested.evidence, cutoff) else "not_supported")


def _tested(outcomes: Sequence[Outcome]) -> Outcome | None:
    """The one that the verdict is about."""
    return next((outcome for outcome in outcomes if outcome.evidence), None)
