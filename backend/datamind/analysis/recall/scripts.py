"""A script that answered a like question, as a worked example. A small model copies it, so it holds no past value."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from datamind.analysis.checking.code import code_problems, names_assigned
from datamind.analysis.linking import link
from datamind.analysis.planning.catalog import question_for
from datamind.analysis.planning.plan import Plan
from datamind.analysis.question import Question
from datamind.analysis.recall.columns import reworded
from datamind.analysis.recall.past import Precedent
from datamind.analysis.recall.questions import mapped_call
from datamind.datasets.profile import Profile
from datamind.methods.words import vocabulary

MAX_EXAMPLE_CHARACTERS = 500
_ALIKE = 75
# Constants that belong to a method, and say nothing about a table.
_PLAIN_NUMBERS = {0, 1, 2, 100, 0.25, 0.5, 0.75, 1.5}
_PLAIN_WORDS = vocabulary(
    "all any bar barh box coerce columns count first hist index kendall last line max mean median min nunique "
    "pearson pie scatter size spearman std sum var"
)
_DECORATION = re.compile(r"(?:plt|ax|fig)\.(?:set_)?(?:title|[xy]label|[xy]ticks|legend|figure|grid|savefig|show)")


@dataclass(frozen=True)
class Example:
    question: str
    code: str
    source: Precedent


def worked_example(
    precedents: Sequence[Precedent], question: Question, profile: Profile, *, from_plans: bool
) -> Example | None:
    """The script of the past question that reads most like this one, put onto the columns that this one names.

    Plans are no example where the planner has just found that none covers the question.
    """
    links = link(question.text, profile)
    candidates = []
    for precedent in precedents:
        if from_plans or not precedent.plan:
            past = link(precedent.question, precedent.profile)
            likeness = fuzz.token_sort_ratio(_shape(links.sentences), _shape(past.sentences))
            mapping = _by_role(past.columns, precedent.profile, links.columns, profile)
            if likeness >= _ALIKE and mapping and (example := _example(precedent, mapping, profile)):
                candidates.append((precedent.plan is not None, likeness, example))
    for *_, example in sorted(candidates, key=lambda each: each[:2], reverse=True):
        # Copied as it stands, it has to pass the checks of both questions.
        problems = (code_problems(example.code, text, [], profile) for text in (example.question, question.text))
        if len(example.code) <= MAX_EXAMPLE_CHARACTERS and not any(map(any, problems)):
            return example
    return None


def _shape(sentences: list[str]) -> str:
    """A question's words, with every column as the same symbol."""
    return re.sub(r"\d+", "", " ".join(sentences))


def _by_role(names: list[str], past: Profile, asked: list[str], new: Profile) -> dict[str, str]:
    sources = sorted(map(past.column, names), key=lambda column: column.role)
    targets = sorted(map(new.column, asked), key=lambda column: column.role)
    if [column.role for column in sources] != [column.role for column in targets]:
        return {}
    return {source.name: target.name for source, target in zip(sources, targets, strict=True)}


def _example(precedent: Precedent, mapping: Mapping[str, str], profile: Profile) -> Example | None:
    if precedent.plan:
        if not (call := mapped_call(precedent.plan, mapping, profile)):
            return None
        bare = call.but(columns={parameter: name for parameter, name in call.columns.items() if name in call.subjects})
        return Example(question_for(bare, "scan").text, Plan(calls=[bare]).script(), precedent)
    text, code = reworded(precedent, mapping, profile), mapped_script(precedent.code, mapping, precedent.profile)
    return Example(text, code, precedent) if text and code else None


def mapped_script(code: str, mapping: Mapping[str, str], past: Profile) -> str | None:
    """The script with new columns and plain variable names, and without its captions and comments.

    None if it has any other constant, since that may be a cell or a threshold of the past table.
    """
    tree = ast.parse(code)
    tree.body = [kept for statement in tree.body for kept in _without_captions(statement)]
    assigned = names_assigned(ast.unparse(tree)) - {"df", "fig", "ax"}
    columns = {column.name for column in past.columns}
    variables: dict[str, str] = {}

    def renamed(name: str) -> str:
        return variables.setdefault(name, f"result_{len(variables) + 1}" if variables else "result")

    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) if name in assigned:
                node.id = renamed(name)
            case ast.arg(arg=name) if name in assigned:
                node.arg = renamed(name)
            case ast.Attribute(value=ast.Name(id="df"), attr=name) if mapping.get(name, "").isidentifier():
                node.attr = mapping[name]
            case ast.Attribute(attr=name) if name in columns:
                return None
            case ast.Constant(value=str(text)) if text in mapping:
                node.value = mapping[text]
            case ast.Constant(value=value) if value in columns or value not in {None, *_PLAIN_NUMBERS, *_PLAIN_WORDS}:
                return None
            case ast.FunctionDef() | ast.ClassDef():
                return None
    return ast.unparse(tree) + "\n"


def _without_captions(statement: ast.stmt) -> list[ast.stmt]:
    """A printed expression becomes an assignment, as in the prompt's first example. DataMind adds the printing."""
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=arguments)):
            parts = [
                part for each in arguments for part in (each.values if isinstance(each, ast.JoinedStr) else [each])
            ]
            values = [part.value if isinstance(part, ast.FormattedValue) else part for part in parts]
            computed = [value for value in values if not isinstance(value, ast.Constant | ast.Name)]
            return [
                ast.parse(f"printed_{each.lineno}_{each.col_offset} = {ast.unparse(each)}").body[0] for each in computed
            ]
        case ast.Expr(value=ast.Call(func=function)) if _DECORATION.fullmatch(ast.unparse(function)):
            return []
    return [statement]
