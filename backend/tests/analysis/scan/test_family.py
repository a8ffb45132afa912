import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.scan import Family
from datamind.analysis.scan.family import family_of
from datamind.methods.stats.evidence import evidence


def plan(x, y="y"):
    return Plan(calls=[Call(method="correlation", columns={"x": str(x), "y": str(y)})])


def found(p, r=0.4):
    return evidence("test", p, "r", r, r)


@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(st.integers(0, 10_000), st.integers(1, 30), st.integers(0, 20))
def test_verdicts_match_scipys_benjamini_hochberg(seed, tests, room):
    ps = np.random.default_rng(seed).random(tests) ** 5
    family = family_of([(plan(at), found(p)) for at, p in enumerate(ps)], 0).with_room_for(room)
    expected = stats.false_discovery_control([*ps, *[1] * room])[:tests] <= 0.05
    assert [family.judge(plan(at), found(p)) == "supported" for at, p in enumerate(ps)] == list(expected)


def test_a_single_question_is_judged_alone_and_a_batch_together():
    assert Family().judge(plan("x"), found(0.04)) == "supported"
    assert Family().with_room_for(10).judge(plan("x"), found(0.04)) == "not_supported"


def test_a_negligible_effect_is_not_supported():
    assert Family().judge(plan("x"), found(1e-9, r=0.02)) == "not_supported"


def test_a_test_cannot_vouch_for_itself_with_its_columns_swapped():
    family = family_of([(plan("a", "b"), found(0.001))], 9)
    assert family.judge(plan("b", "a"), found(0.009)) == "not_supported"
    assert family.judge(plan("b", "c"), found(0.009)) == "supported"
