"""What a question says around its task. It is followed, or holds anyway, or else the question is handed over."""

from datamind.analysis.planning.drafting.asides.conventions import take_conventions
from datamind.analysis.planning.drafting.asides.departures import refuse_departures
from datamind.analysis.planning.drafting.asides.remarks import take_remarks, take_rounding
from datamind.analysis.planning.drafting.asides.restatements import take_restatements
from datamind.analysis.planning.drafting.draft import Draft


def take_asides(draft: Draft) -> None:
    """Remarks go last, since a "do not" is only idle once it is known to change no convention."""
    refuse_departures(draft)
    take_conventions(draft)
    take_rounding(draft)
    take_restatements(draft)
    take_remarks(draft)
