import pandas as pd
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import orders, penguins, staff

mass, salary = penguins.body_mass_g, staff.salary
by_species, by_sex, by_city = mass.groupby(penguins.species), mass.groupby(penguins.sex), orders.groupby("city")
women, men = (salary[staff.gender == each] for each in "FM")


@cases(
    staff={
        "What is the standard deviation of salary?": salary.std(),
        "What is the population standard deviation of salary?": salary.std(ddof=0),
        "What is the 90th percentile of salary?": salary.quantile(0.9),
        "Interquartile range of age": stats.iqr(staff.age),
        "What is the skewness of salary?": salary.skew(),
        "What is the highest bonus?": staff.bonus.max(),
        "How many different departments are there?": 3,
        "How many employees are there?": len(staff),
        "How many bonus values are missing?": staff.bonus.isna().sum(),
        "Which column has the most missing values?": "bonus",
        "How many duplicate rows are there?": 0,
        "How many outliers does salary have, by a z-score above 2?": (abs(stats.zscore(salary)) > 2).sum(),
    },
)
async def test_figures(check, table, text, expected):
    await check(table, text, expected)


@cases(
    penguins={
        "Which species is the heaviest?": by_species.mean().idxmax(),
        "Which island has the fewest penguins?": penguins.island.value_counts().idxmin(),
        "What is the most common species?": penguins.species.mode()[0],
        "Are males or females heavier?": "male",
        "What is the species of the lightest penguin?": penguins.species[mass.idxmin()],
    },
    orders={
        "Which city has the most revenue?": by_city.revenue.sum().idxmax(),
        "Which city has the second highest total revenue?": by_city.revenue.sum().nlargest(2).index[1],
        "Top 2 cities by total quantity": ", ".join(by_city.quantity.sum().nlargest(2).index),
        "Which month had the most orders?": orders.order_date.dt.month_name().mode()[0],
    },
    staff={"Who has the highest salary?": staff.name[salary.idxmax()]},
)
async def test_rankings(check, table, text, expected):
    await check(table, text, expected)


@cases(
    penguins={
        "What percentage of Gentoos are female?": 100 * (penguins.sex[penguins.species == "Gentoo"] == "female").mean(),
        "What proportion of penguins live on Dream?": (penguins.island == "Dream").mean(),
        "How much heavier are males than females on average?": by_sex.mean()["male"] - by_sex.mean()["female"],
    },
    orders={
        "What share of revenue comes from Oslo?": 100 * by_city.revenue.sum()["Oslo"] / orders.revenue.sum(),
        "How many more orders are there in Leeds than in Porto?": by_city.size()["Leeds"] - by_city.size()["Porto"],
    },
    towns={"By what percentage did the population of Alden grow from 2000 to 2020?": 10},
)
async def test_shares_and_differences(check, table, text, expected):
    await check(table, text, expected)


@cases(
    towns={
        "Which town's population rose most from 2000 to 2020?": "Alden",
        "Which town's population fell the most between 2000 and 2020?": "Corby",
        "Which town had the largest percentage increase in population from 2000 to 2020?": "Brill",
        "Which town had the biggest drop in rainfall from 2010 to 2020?": "Dunn",
    }
)
async def test_the_group_that_changed_most(check, table, text, expected):
    await check(table, text, expected)


def _held_out_r_squared():
    x_train, x_test, y_train, y_test = train_test_split(staff[["age"]], salary, test_size=0.3, random_state=1)
    return LinearRegression().fit(x_train, y_train).score(x_test, y_test)


@cases(
    staff={
        "What is the correlation between age and salary?": stats.pearsonr(staff.age, salary)[0],
        "Spearman correlation of age and salary": stats.spearmanr(staff.age, salary)[0],
        "Is salary normally distributed?": {"p_value": stats.shapiro(salary).pvalue, "is_normal": False},
        "Run a t-test of salary between men and women.": {"p_value": stats.ttest_ind(women, men).pvalue},
        "Compare salary by gender with a Mann-Whitney test.": {"p_value": stats.mannwhitneyu(women, men).pvalue},
        "Run an ANOVA of age across departments.": {
            "f_statistic": stats.f_oneway(*(ages for _, ages in staff.age.groupby(staff.department))).statistic
        },
        "Run a chi-square test of department and gender.": {
            "p_value": stats.chi2_contingency(pd.crosstab(staff.department, staff.gender)).pvalue
        },
        "Fit a linear regression to predict salary from age. What is the slope?": stats.linregress(staff.age, salary)[
            0
        ],
        "Predict salary from age by linear regression. Use a 70/30 split with random state 1.": {
            "r_squared": _held_out_r_squared()
        },
        "Which column is most correlated with salary?": "age",
    },
    penguins={"Does body mass differ between species?": True},
)
async def test_tests_and_models(check, table, text, expected):
    await check(table, text, expected)


@cases(
    orders={
        "How has revenue changed over time?": "trend",
        "Is revenue seasonal?": "seasonality",
        "How is price distributed?": "summary",
        "Breakdown of payment": "counts",
    }
)
async def test_an_open_question_gets_its_method(plan, table, text, expected):
    assert [call.method for call in (await plan(table, text)).calls] == [expected]
