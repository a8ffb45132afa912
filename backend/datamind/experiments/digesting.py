"""From an experiment's results to the digest that is kept of them."""

from dataclasses import asdict

from datamind.experiments import phrases
from datamind.experiments.digest import ComparisonDigest, Digest, MetricDigest, TablePair
from datamind.experiments.paired import Difference
from datamind.experiments.results import Results


def digest_of(results: Results) -> Digest:
    design = results.design
    comparisons = [
        ComparisonDigest(
            reference=each.reference.name,
            other=each.other.name,
            conclusion=phrases.conclusion(each, design.primary),
            metrics=[_metric(difference) for difference in each.differences.values()],
        )
        for each in results.comparisons
    ]
    return Digest(
        kind=design.kind,
        primary=design.primary,
        tables=design.tested,
        recorded_at=results.recorded_at,
        finished=results.finished,
        cautions=phrases.cautions(results),
        comparisons=comparisons,
    )


def _metric(difference: Difference) -> MetricDigest:
    metric = difference.metric
    return MetricDigest(
        name=metric.name,
        label=metric.label,
        group=metric.group,
        is_percent=metric.percent,
        model_labelled=metric.model_labelled,
        reference=difference.reference,
        other=difference.other,
        difference=difference.mean,
        interval=difference.interval,
        reading=phrases.reading(difference),
        pairs=[TablePair(**asdict(pair)) for pair in difference.pairs],
    )
