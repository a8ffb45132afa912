import pytest
from scipy import stats

from datamind.analysis.checking.fields import answer_fields
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.request import Request, split_request
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import orders, staff

salary, bonus = staff.salary, staff.bonus
_RELATE = "Calculate the correlation between age and salary."


@cases(
    staff={
        "Give the mean and standard deviation of salary.": {"avg_salary": salary.mean(), "sd": salary.std()},
        "Give the mean of age and of bonus.": {"mean_bonus": bonus.mean(), "mean_age": staff.age.mean()},
        "What is the median salary in each department?": {
            f"median_{name.lower()}": value for name, value in salary.groupby(staff.department).median().items()
        },
        "Fill missing bonus with 0. Give the mean bonus before and after.": {
            "mean_before": bonus.mean(),
            "mean_after": bonus.fillna(0).mean(),
        },
        _RELATE: dict(zip(["correlation_coefficient", "p_val"], stats.pearsonr(staff.age, salary), strict=True)),
    },
    orders={
        "Which city has the highest mean price?": {
            "city": orders.groupby("city").price.mean().idxmax(),
            "mean_price": orders.groupby("city").price.mean().max(),
        }
    },
)
async def test_each_field_gets_its_fact(check, table, text, expected):
    await check(table, text, expected)


@cases(
    staff={
        f'{_RELATE}\nCall it "strong" if r is above 0.99, "moderate" if r is above 0.3, and "weak" otherwise.': {
            "strength": "moderate"
        },
        f'{_RELATE}\nSay "linked" if the p-value is below 0.05, and "not linked" otherwise.': {"verdict": "linked"},
        f'{_RELATE}\nsign = value, where "sign" is either "positive" or "negative".': {"sign": "positive"},
    },
    orders={'Is price normally distributed?\nAnswer "yes" if so, or "no" otherwise.': {"normal": "no"}},
)
async def test_the_askers_own_words_label_a_result(check, table, text, expected):
    await check(table, text, expected)


@pytest.mark.parametrize("field", ["mean_bonus", "mean_salary_legal"])
async def test_a_field_about_something_else_is_handed_over(plan, field):
    with pytest.raises(Uncovered, match=field):
        await plan("staff", "What is the mean salary in Finance?", [field])


async def test_a_field_that_could_be_two_facts_is_left_unanswered(answer):
    assert await answer("staff", "Give the mean of age and of bonus.", ["mean"]) == {}


@pytest.mark.parametrize(
    ("text", "field"),
    [("Is price normally distributed?", "normality_rejected"), ("Which city has the highest price?", "order_count")],
)
async def test_a_field_is_not_given_its_opposite_or_another_kind_of_value(answer, text, field):
    assert await answer("orders", text, [field]) == {}


def test_a_script_without_a_plan_must_name_its_fields():
    facts, request = {"Mean age": 41.5, "top": 9}, Request("", "")
    assert answer_fields(["mean_age", "max_age"], facts, None, request) == {"mean_age": 41.5}
    assert answer_fields(["anything"], {"value": 3}, None, request) == {"anything": 3}


def test_the_layout_of_the_answer_is_no_part_of_the_task():
    request = split_request('Give the mean age.\nmean_age = x\nwhere "x" is a float.', ["mean_age"])
    assert request.task == "Give the mean age.\n"
    assert "float" in request.about("mean_age")
