"""A regression with the preparation and the settings that its question gives."""

import numpy as np
import pytest
from sklearn import linear_model, metrics, pipeline, preprocessing
from sklearn.model_selection import train_test_split

from datamind.analysis.planning.drafting.gaps import Uncovered
from tests.analysis.planning.tables import penguins, staff

q1, q3 = staff.salary.quantile([0.25, 0.75])
_CODED = staff.assign(department=staff.department.map({"Legal": 0, "Support": 1, "Finance": 5}))
_KEPT = staff[(staff.department != "Legal") & (staff.age >= 30)]
_CASES = {
    "Model salary as a linear function of age and department.\nMap Legal to 0, Support to 1 and Finance to 5.": (
        _CODED[["age", "department"]],
        staff.salary,
    ),
    "Fit a linear regression for the log of salary using age.\nRemove gaps before splitting.": (
        staff[["age"]],
        np.log(staff.salary),
    ),
    "Predict sqrt(salary) from sqrt(age) and grade with a linear regression.": (
        staff[["grade"]].assign(age=np.sqrt(staff.age)),
        np.sqrt(staff.salary),
    ),
    "Predict salary from age with a linear regression.\nExclude Legal and rows with age below 30.": (
        _KEPT[["age"]],
        _KEPT.salary,
    ),
    "After removing salary outliers, fit a linear regression of age on grade.": (
        (usual := staff[staff.salary.between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))])[["grade"]],
        usual.age,
    ),
}


@pytest.mark.parametrize("task", _CASES)
async def test_a_linear_model_is_prepared_as_asked(check, task):
    x, x_test, y, y_test = train_test_split(*_CASES[task], test_size=0.25, random_state=3)
    expected = linear_model.LinearRegression().fit(x, y).score(x_test, y_test)
    text = f"{task}\nUse test_size=0.25 and random_state=3; no stratification. Report the test R-squared."
    await check("staff", text, {"r_squared": expected})


async def test_a_classifier_is_stratified_and_standardised(check):
    rows = penguins.dropna(subset=["sex"])
    features, is_female = rows[["bill_depth_mm", "body_mass_g"]], rows.sex == "female"
    x, x_test, y, y_test = train_test_split(features, is_female, test_size=0.3, random_state=5, stratify=is_female)
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression()).fit(x, y)
    text = (
        "Predict sex (female = 1) from bill_depth_mm and body_mass_g with a logistic regression. Notes: Use a "
        "stratified 70/30 split with random_state=5. Standardize the features on the training set."
    )
    expected = {"accuracy": model.score(x_test, y_test), "f1_score": metrics.f1_score(y_test, model.predict(x_test))}
    await check("penguins", text, expected)


@pytest.mark.parametrize(
    "constraint",
    ["Map Legal to 0 and Support to 1.", "Stratify the split by gender.", "Standardize age within each department."],
)
async def test_a_setting_that_no_plan_follows_is_handed_over(plan, constraint):
    with pytest.raises(Uncovered):
        await plan(
            "staff", f"Predict salary from age and department with a linear regression.\n{constraint} Use 80/20."
        )
