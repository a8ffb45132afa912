import numpy as np
import pytest

from datamind.experiments.metrics import METRICS
from datamind.experiments.paired import bootstrap_interval, pair_up


def difference(gaps, metric="supported_findings"):
    return pair_up(METRICS[metric], [(f"table {place}", 10, 10 + gap) for place, gap in enumerate(gaps)])


@pytest.mark.parametrize(
    ("gaps", "metric", "reading"),
    [
        ([1, 2, 3, 2, 1, 2], "supported_findings", "better"),
        ([1, 2, 3, 2, 1, 2], "tokens", "worse"),
        ([-1, -2, -3, -2, -1], "cached", "lower"),
        ([1, -2, 3, 0, 1, -1], "tokens", "unclear"),
        ([0, 0, 0, 0, 0, 4], "tokens", "unclear"),
        ([0] * 6, "tokens", "identical"),
        ([2] * 6, "tokens", "constant"),
        ([5, 6, 7, 8], "tokens", "too_few"),
        ([], "tokens", "undefined"),
    ],
)
def test_a_difference_is_read_no_further_than_it_goes(gaps, metric, reading):
    assert difference(gaps, metric).reading == reading


def test_more_seeds_are_not_more_tables():
    seeds = [(table, 0, gap) for table in "ab" for gap in range(1, 20)]

    paired = pair_up(METRICS["tokens"], seeds)

    assert (paired.values, paired.interval) == ([10, 10], None)


def test_a_pair_needs_both_of_its_values():
    paired = pair_up(METRICS["cost"], [("a", 1, 3), ("a", None, 100), ("b", 100, None)])

    assert (paired.reference, paired.other, len(paired.pairs)) == (1, 3, 1)


def test_six_tables_of_noise_seldom_show_a_difference():
    samples = np.random.default_rng(1).normal(size=(300, 6))

    intervals = [bootstrap_interval(list(sample)) for sample in samples]

    assert sum(not low <= 0 <= high for low, high in intervals) / len(intervals) < 0.1
