"""What is wrong with a script that runs."""

import pytest

from datamind.analysis.checking.code import code_problems

QUESTION = "What is the median body mass of Gentoo with a flipper length over 215?"
ROWS = "rows = df[(df['species'] == 'Gentoo') & (df['flipper_length_mm'] > 215)]\n"
RIGHT = ROWS + "answer = rows['body_mass_g'].median()"


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("answer = 5000", "does not use the table"),
        ("df = pd.DataFrame({'body_mass_g': [1, 2, 3, 4, 5]})\n" + RIGHT, "makes up data"),
        ("df['body_mass_g'] = np.random.normal(size=344)\n" + RIGHT, "makes up data"),
        (RIGHT + "\nanswer = 5300.0", "types answer in"),
        (RIGHT.replace("body_mass_g", "bill_depth_mm"), "about 'body_mass_g'"),
        (RIGHT.replace("Gentoo", "Adelie"), "'Gentoo'"),
        (RIGHT.replace("median", "mean"), "asks for the median"),
        (RIGHT.replace("215", "200"), "215"),
        (RIGHT + "\np_value, w = stats.shapiro(rows['body_mass_g'])", "p_value is not the p-value"),
    ],
)
def test_each_fault_is_named(penguins, code, problem):
    assert problem in " ".join(code_problems(code, QUESTION, ["answer"], penguins.profile))


def test_a_script_that_covers_the_question_passes(penguins):
    assert list(code_problems(RIGHT, QUESTION, ["answer"], penguins.profile)) == []


@pytest.mark.parametrize(("line", "passes"), [("p = model.intercept_", False), ("w, p = stats.shapiro(rows)", True)])
def test_a_p_value_must_come_from_a_test(penguins, line, passes):
    problems = code_problems(f"{RIGHT}\n{line}", f"{QUESTION}\nGive the p-value too.", [], penguins.profile)
    assert (list(problems) == []) == passes


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [("'male'", "'female'", False), (".mean()", ".sum()", False), ("\n", "\nmake_pipeline(scaler)\n", True)],
)
def test_a_likeness_in_spelling_decides_nothing(penguins, old, new, passes):
    code = "rows = df[df['sex'] == 'male']\nprint(rows['body_mass_g'].mean())".replace(old, new)
    assert (list(code_problems(code, "What is the mean body mass of males?", [], penguins.profile)) == []) == passes
