"""What "how many" and "the most" count: rows, things, an amount, or the groups that pass a bound."""

import pytest

from datamind.analysis.planning.drafting.gaps import Gap
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import accounts, flights, orders, pizzaplace, players, use_of_force, weather

totals, prices = players.groupby("team").HR.sum(), orders.groupby("city").price.mean()
injured = use_of_force.subject_injury == "yes"
riga = weather[weather.city == "Riga"]


@cases(
    flights={
        "How many flights left from Oslo?": (flights.origin == "Oslo").sum(),
        "How many different flights are there?": flights.flight.nunique(),
        "Which month had the most flights?": flights.month.value_counts().idxmax(),
        "How many flights had a delay of more than 15 minutes?": (flights.delay > 15).sum(),
    },
    accounts={
        "How many districts have a balance above 50000?": (accounts.balance > 50_000).sum(),
        "How many customers churned?": (accounts.churn == "Yes").sum(),
    },
    weather={
        "How many days in Riga had a high above 15?": (riga.high > 15).sum(),
        "How many days in Riga had snow?": riga.events.str.contains("Snow").sum(),
        "How many rows are there where events is Snow?": (weather.events == "Snow").sum(),
        "How many rows are there from March 5 to April 2, 2023?": 5 * 29,
    },
    players={
        "Which team hit the most home runs?": totals.idxmax(),
        "Which team ranks third by total HR?": totals.nlargest(3).index[-1],
        "How many teams hit over 250 HR in total?": (totals > 250).sum(),
        "How many players are retired?": (players.retired == "retired").sum(),
    },
    use_of_force={"Which area had the most use of force?": use_of_force.area.value_counts().idxmax()},
    pizzaplace={
        "How many orders were placed in July?": pizzaplace.id[pizzaplace.date.dt.month == 7].nunique(),
        "What is the average order value?": pizzaplace.groupby("id").price.sum().mean(),
        "Which pizza brings in the most revenue?": pizzaplace.groupby("name").price.sum().idxmax(),
        "Top 2 pizzas by revenue": ", ".join(pizzaplace.groupby("name").price.sum().nlargest(2).index),
        "What is our least selling pizza?": pizzaplace.name.value_counts().idxmin(),
        "What is our best selling pizza?": pizzaplace.name.value_counts().idxmax(),
        "What is the total revenue in 2022?": pizzaplace.price[pizzaplace.date.dt.year == 2022].sum(),
    },
    orders={
        "How many cities have an average price between 20 and 24?": prices.between(20, 24).sum(),
        "How many orders were between December 15 and January 15, 2022?": (
            orders.order_date.between("2021-12-15", "2022-01-15").sum()
        ),
        "How many cities have an average price above 24?": (prices > 24).sum(),
        "Which cities have an average price above 24?": ", ".join(prices.index[prices > 24]),
    },
)
async def test_the_right_thing_is_counted(check, table, text, expected):
    await check(table, text, expected)


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("players", "Who is the highest paid player?"),
        ("players", "Who has the most homes?"),
        ("towns", "Which town sold the most homes?"),
        ("towns", "By how much did the number of homes rise from 2000 to 2020?"),
        ("staff", "Which department has the highest total sales value?"),
        ("weather", "How many days in Riga had rain or snow?"),
        ("flights", "On how many days was the origin Oslo?"),
    ],
)
async def test_rows_are_not_counted_in_place_of_what_the_table_lacks(plan, table, text):
    with pytest.raises(Gap):
        await plan(table, text)


async def test_the_reading_of_initials_is_stated(plan):
    made = await plan("players", "Which team hit the most home runs?")
    assert '"home runs" was taken to mean HR.' in made.assumptions


async def test_the_reading_of_a_bare_id_is_stated(plan):
    made = await plan("pizzaplace", "How many orders were placed in July?")
    assert made.assumptions == ['"orders" was taken to mean the rows that share a value of id.']


@pytest.mark.parametrize(
    ("text", "expected", "fate"),
    [
        ("What is the injury rate?", 100 * injured.sum() / use_of_force.subject_injury.count(), "were left out"),
        ("What percentage of subjects were injured?", 100 * injured.mean(), "count towards the whole"),
    ],
)
async def test_a_share_says_what_became_of_the_gaps(check, plan, text, expected, fate):
    await check("use_of_force", text, expected)
    assert f"160 rows without a value for subject injury {fate}" in (await plan("use_of_force", text)).assumptions[0]


async def test_who_is_more_likely_is_told_by_rates_and_not_by_counts(plan):
    (call,) = (await plan("use_of_force", "Are Oslo subjects more likely to be injured than Leeds subjects?")).calls
    assert (call.method, call.where[0].reads()) == ("share", ["subject_injury"])
