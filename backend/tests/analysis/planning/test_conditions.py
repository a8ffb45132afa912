from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import orders, penguins, staff, towns

mass, placed = penguins.body_mass_g, orders.order_date.dt


@cases(
    penguins={
        "How many penguins live on Dream?": (penguins.island == "Dream").sum(),
        "Mean body mass of female Gentoos": mass[(penguins.sex == "female") & (penguins.species == "Gentoo")].mean(),
        "How many penguins are on Dream or Biscoe?": penguins.island.isin(["Dream", "Biscoe"]).sum(),
        "How many penguins live on Torgerson?": (penguins.island == "Torgersen").sum(),
    },
    orders={
        "Total revenue in NYC": orders.revenue[orders.city == "New York"].sum(),
        "How many orders were paid by card?": (orders.payment == "Credit card").sum(),
        "How many orders were returned?": (orders.returned == "yes").sum(),
        "What is the price of order 1010?": orders.price[9],
        "How many orders had a discount of 5%?": (orders.discount == 0.05).sum(),
    },
    staff={
        "What is the average salary of women?": staff.salary[staff.gender == "F"].mean(),
        "Average age in grade 2": staff.age[staff.grade == 2].mean(),
        "How many employees are remote?": staff.remote.sum(),
        'How many employees have a name that contains "Bal"?': staff.name.str.contains("Bal").sum(),
    },
)
async def test_labels_codes_and_flags(check, table, text, expected):
    await check(table, text, expected)


@cases(
    penguins={
        "How many penguins weigh more than 5 kg?": (mass > 5000).sum(),
        "How many penguins weigh between 3 and 4 kg?": mass.between(3000, 4000).sum(),
        "How many penguins have a body mass above the average?": (mass > mass.mean()).sum(),
    },
    orders={
        "How many orders have a quantity of at least 20?": (orders.quantity >= 20).sum(),
        "How many orders have a quantity of no more than 5?": (orders.quantity <= 5).sum(),
        "How many orders have a quantity of 10 or more?": (orders.quantity >= 10).sum(),
        "How many orders have a price above the quantity?": (orders.price > orders.quantity).sum(),
        "How many orders got a discount?": (orders.discount > 0).sum(),
    },
    staff={
        "How many employees are over 60?": (staff.age > 60).sum(),
        "How many employees are older than 30 but under 40?": staff.age.between(31, 39).sum(),
        "How many employees have a salary over 50k?": (staff.salary > 50_000).sum(),
    },
)
async def test_comparisons(check, table, text, expected):
    await check(table, text, expected)


@cases(
    penguins={
        "How many penguins are not Adelie?": (penguins.species != "Adelie").sum(),
        "How many penguins are not male?": (penguins.sex == "female").sum(),
        "Mean body mass, excluding Gentoo and Adelie": mass[penguins.species == "Chinstrap"].mean(),
        "How many penguins have no recorded sex?": penguins.sex.isna().sum(),
    },
    orders={
        "Total revenue outside Leeds": orders.revenue[orders.city != "Leeds"].sum(),
        "How many orders were not returned?": (orders.returned == "no").sum(),
        "How many orders had no discount?": (orders.discount == 0).sum(),
    },
    staff={"Average age of employees whose bonus is missing": staff.age[staff.bonus.isna()].mean()},
)
async def test_negations_and_absences(check, table, text, expected):
    await check(table, text, expected)


@cases(
    orders={
        "Total revenue in 2022": orders.revenue[placed.year == 2022].sum(),
        "How many orders were placed in March 2022?": ((placed.year == 2022) & (placed.month == 3)).sum(),
        "How many orders were placed before 15 June 2021?": (orders.order_date < "2021-06-15").sum(),
        "How many orders since 2022?": (placed.year >= 2022).sum(),
        "Total quantity from November to February": orders.quantity[placed.month.isin([11, 12, 1, 2])].sum(),
        "How many orders from March through May 2022?": orders.order_date.between("2022-03-01", "2022-05-31").sum(),
        "How many orders from March 2021 to May 2022?": orders.order_date.between("2021-03-01", "2022-05-31").sum(),
        "Average price on weekends": orders.price[placed.weekday > 4].mean(),
        "How many orders were placed on Mondays?": (placed.weekday == 0).sum(),
        "Total revenue in the second quarter": orders.revenue[placed.quarter == 2].sum(),
    },
    towns={
        "What was the population of Corby in 2010?": 4100,
        "Average rainfall in the 2010s": towns.rainfall[towns.year == 2010].mean(),
    },
)
async def test_times(check, table, text, expected):
    await check(table, text, expected)
