import pytest

from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from tests.analysis.planning.conftest import cases


@cases(
    penguins={
        "What is the average wingspan?": "wingspan",
        "How many penguins live on Anvers?": "Anvers",
        "Mean body mass of juvenile penguins": "juvenile",
        "Mean body mass by colony": "colony",
        "How many penguins were seen in 2015?": "2007 to 2009",
        "What is the average length?": "bill_length_mm or flipper_length_mm",
    },
    orders={"Which courier has the most orders?": "courier", 'How many orders have a city of "Paris"?': "Paris"},
    staff={"How many employees joined in March?": "no dates", "Which department has the highest rating?": "rating"},
    towns={"What is the total population?": "which year"},
)
async def test_what_the_table_lacks_is_named(plan, table, text, expected):
    with pytest.raises(Lacking) as gap:
        await plan(table, text)
    assert expected in gap.value.reason


@cases(
    penguins={
        "Cluster the penguins by body mass.": "cluster",
        'Create a new column "shape" as bill_length_mm divided by bill_depth_mm. Fill missing values in shape with '
        "the mean. What is the median shape?": "before it has been computed",
        "What is the geometric mean of body mass?": "geometric",
        "How many penguins are male or live on Dream?": "either of two",
        "Mean body mass of Adelie males and Gentoo females": "two columns",
        "What is the mean body mass in pounds?": "pounds",
        "What is the mean body mass of the most common species?": "highest group",
        "Mean body mass, except male Gentoos": "two conditions",
        "Drop everyone whose island starts with Dream. What is the mean body mass?": "leaving out",
    },
    orders={
        "What is the 7-day rolling average of revenue?": "rolling",
        "Forecast revenue for next year.": "forecast",
        "Which cities have a median price above 20?": "each group",
        "Total revenue in the summer": "summer",
    },
    staff={
        "Predict salary from age with a random forest.": "random forest",
        "Run a one-sided t-test of salary by gender.": "one sided",
        "What is the mean salary of men, and the median age of women?": "different rows",
    },
)
async def test_what_no_plan_covers_is_handed_over(plan, table, text, expected):
    with pytest.raises(Uncovered) as gap:
        await plan(table, text)
    assert expected in gap.value.what


async def test_an_assumed_unit_is_stated(plan):
    made = await plan("towns", "How many rows have rainfall above 60 mm?")
    assert made.assumptions == ["The table gives no unit for rainfall, so it was taken to be in mm."]
