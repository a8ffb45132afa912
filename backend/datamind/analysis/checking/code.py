"""Read a model-written script without running it."""

import ast
import re
from collections.abc import Iterator

from datamind.analysis.linking import link
from datamind.analysis.meanings.meanings import Meanings
from datamind.datasets.profile import Profile
from datamind.methods.words import listing, noun

MAX_LITERAL_VALUES = 4
# What a question may ask for, and what a script that does it must then contain.
_OPERATIONS = {
    "mean|average": "mean|average|describe|rolling|stats|/",
    "median": "median|quantile|percentile|describe",
    "standard deviation": "std|stdev|describe|zscore|Scaler",
    "variance": "var",
    "correlation": "corr|pearson|spearman|kendall",
    "skewness": "skew",
    "kurtosis": "kurt",
    "outliers": "quantile|percentile|zscore|std|iqr",
    "percentile": "quantile|percentile",
    "regression": "regress|ols|polyfit|logit",
    "cumulative": "cum",
    "rolling|moving average": "rolling",
    "logarithm": "log",
}
_SAMPLE_SPREAD = re.compile(r"sample (?:standard deviation|variance)")
_NUMPY_SPREAD = re.compile(r"np\.(?:std|var)\((?!.*ddof)")
_DATA_MAKER = re.compile(
    r"\brandom\.(?:rand\w*|normal|uniform)$|\.load_dataset$"
    r"|^(?:(?:load|fetch)_\w+|make_(?:classification|regression|blobs|moons|circles))$"
)
_P_VALUE = re.compile(r"\bp[-_ ]?val(?:ue)?s?\b", re.IGNORECASE)
_RUNS_A_TEST = re.compile(r"stats\b|statsmodels|methods\.|f_regression")
_P_VALUE_FIRST = re.compile(r"^ *(p|p_?val\w*), *\w+ *= *(?:scipy\.)?stats\.", re.MULTILINE)


def columns_used(code: str, profile: Profile) -> list[str]:
    """The table's columns that the script names, as strings or as attributes."""
    nodes = _nodes(code)
    named = {node.value for node in nodes if isinstance(node, ast.Constant)}
    named |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and _is_name(node.value, "df")}
    return [column.name for column in profile.columns if column.name in named]


def names_assigned(code: str) -> set[str]:
    return {node.id for node in _nodes(code) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def last_value(code: str) -> str | None:
    """The variable that the last statement sets, or its expression if it is no more than one."""
    match next((node.body[-1] for node in _nodes(code) if isinstance(node, ast.Module) and node.body), None):
        case ast.Assign(targets=[ast.Name(id=name)]) if name != "df":
            return name
        case ast.Expr(value=value) if not re.search(r"\b(?:plt|sns|ax|plot|methods)\b", ast.unparse(value)):
            return ast.unparse(value)
    return None


def code_problems(code: str, question: str, fields: list[str], profile: Profile) -> Iterator[str]:
    """Why a script that ran cannot have answered the question, in words that its writer can act on."""
    nodes = _nodes(code)
    if not any(_is_name(node, "df") and isinstance(getattr(node, "ctx", None), ast.Load) for node in nodes):
        yield "The script does not use the table. Compute the answer from `df`."
    if any(_makes_up_data(node) for node in nodes):
        yield "The script makes up data. Use only `df`, which is already loaded."
    for node in nodes:
        if typed := _typed_in(node, fields):
            yield f"The script types {typed} in as a number. Compute it from `df`."

    # Later paragraphs explain and restate, so only the first is held against the script.
    task = question.strip().partition("\n")[0]
    links, used = link(task, profile), columns_used(code, profile)
    for name in links.columns:
        # "Revenue before discounts" names a column in order to leave it out.
        left_out = rf"\b(?:before|without|ignoring|excluding) {re.escape(noun(name))}"
        if used and name not in used and not re.search(left_out, task, re.IGNORECASE):
            yield f"The question is about {name!r}, which the script does not use."
    for name, value in links.values:
        is_named = re.search(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])", code, re.IGNORECASE)
        if not is_named and not (name in used and "groupby" in code):
            yield f"The question is about the rows where {name!r} is {value!r}, which the script does not pick."
    for asked, needed in _OPERATIONS.items():
        named = re.search(rf"\b(?:{asked})\b", "\n".join(links.sentences))
        if named and not re.search(needed, code, re.IGNORECASE):
            yield f"The question asks for the {named[0]}, which the script does not compute."
    if _SAMPLE_SPREAD.search(question) and _NUMPY_SPREAD.search(code):
        yield "The question asks for the sample estimate, and NumPy's default is the population's. Use pandas."
    if _P_VALUE.search(question) and not _RUNS_A_TEST.search(code):
        yield "The question needs a p-value, and the script runs no test. Use scipy.stats or statsmodels."
    if swapped := _P_VALUE_FIRST.search(code):
        yield f"SciPy returns the statistic first and the p-value second, so {swapped[1]} is not the p-value."
    for number in links.numbers:
        is_rounding = re.search(rf"{number} (?:decimal|d\.?p)", task)
        if not (_uses_figure(code, number) or is_rounding):
            yield f"The question names the figure {number}, which the script does not use."


def definition_problems(code: str, meanings: Meanings, profile: Profile) -> Iterator[str]:
    """Why a script cannot have followed the definitions of the question's terms."""
    used = columns_used(code, profile)
    for defined in meanings.defined:
        unused = [repr(name) for name in defined.reads if name not in used]
        unused += [str(figure) for figure in defined.figures if not _uses_figure(code, figure)]
        if unused:
            yield f"The meaning of {defined.term!r} needs {listing(unused)}, which the script does not use."


def _uses_figure(code: str, number: float) -> bool:
    constants = (node.value for node in _nodes(code) if isinstance(node, ast.Constant))
    written = {abs(value) for value in constants if isinstance(value, int | float)}
    forms = {abs(number), number / 100, round(1 - number / 100, 6), number - 1, number + 1}
    return not written.isdisjoint(forms) or str(number) in code


def _nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _makes_up_data(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    called = ast.unparse(node.func)
    if _DATA_MAKER.search(called):
        return True
    if not called.endswith(("DataFrame", "Series", "array")) or not node.args:
        return False
    source = list(ast.walk(node.args[0]))
    is_literal = not any(isinstance(each, ast.Name) for each in source)
    return is_literal and sum(isinstance(each, ast.Constant) for each in source) > MAX_LITERAL_VALUES


def _typed_in(node: ast.AST, fields: list[str]) -> str | None:
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, float):
        return next((field for field in fields if any(_is_name(each, field) for each in node.targets)), None)
    return None
