"""Each instruction of a long question must have become a step. Its prose is free, but its commands are not."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.patterns import REMOVE, C, N
from datamind.analysis.planning.drafting.units import unlike_units
from datamind.analysis.planning.expressions import Apply, Arithmetic, Bins, Cases
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.steps import Cap, Derive, Encode, Scale

# A word that opens a clause and has the table's data as its object.
_COMMAND = re.compile(
    r"(?:^|; |\bthen |\b(?:first|next|finally|also) (?:, )?|\band (?=[a-z]+ (?:it|them|each|every)\b))(?=([a-z]+) "
    rf"(?:(?:all|any|each|every|both|by|to|at) )?(?:{C}|{N}|values?|rows?|data|it|them|results?)\b)",
    re.MULTILINE,
)
_NEW_COLUMN = (
    r"(?:creat|deriv|defin|engineer|construct|generat)\w*(?: (?!and|of|for)\w+){0,3}"
    r" (?:features?|flags?|indicators?|index|column|variable|bands)"
)
# What a field's name may say of its figure, and what the script must then contain. A column's name can be that too.
_SAID_OF_A_FIELD = {
    r"imputed|filled": r"fillna",
    r"capped|clipped|winsori[sz]ed": r"\.clip\(",
    r"scaled|normali[sz]ed|standardi[sz]ed": r"\] = ",
    r"transformed|log": r"\] = ",
    r"(?:without|no|excluding) outliers?": r"without_outliers",
    r"abs|absolute(?! err)": r"abs\(|drivers|regression",
    r"change|diff|difference|gap|growth|increase|decrease": r"\] = |difference|compare_groups|trend|levels",
    r"ratio|per": r" / |groupby|by=|difference|share|ratio",
    r"daily|weekly|monthly|yearly": r" / | \* |groupby|by=",
    r"adj|adjusted|weighted|partial|predicted|cumulative|trimmed|train|training": r"(?!)",
}


def check_instructions(draft: Draft, plan: Plan) -> None:
    _check_new_columns(draft, plan)
    script = plan.script()
    for words, sign in _SAID_OF_A_FIELD.items():
        for said in re.findall(rf"\b(?:{words})\b", draft.field_words):
            if not (re.search(sign, script) or any(said in name.casefold() for name in plan.columns)):
                raise Uncovered(f'the "{said}" that a field asks for')
    if not draft.is_brief:
        _check_commands(draft)


def _check_commands(draft: Draft) -> None:
    for verb in _COMMAND.findall(draft.original):
        is_a_verb = not verb.endswith(("ed", "ing", "ly")) and verb == lexicon.singular(verb)
        is_left = draft.find(verb) and not (re.fullmatch(REMOVE, verb) and draft.conditions)
        if is_a_verb and is_left and not (lexicon.is_known(verb) or verb in lexicon.HARMLESS):
            raise Uncovered(f'the step "{verb}"')


def _check_new_columns(draft: Draft, plan: Plan) -> None:
    made = [step for step in plan.steps if isinstance(step, Derive)]
    if not made and not any(isinstance(step, Scale | Encode | Cap) for step in plan.steps) and draft.said(_NEW_COLUMN):
        raise Uncovered("this new column")
    if draft.said(rf"(?={_NEW_COLUMN}).*(?:flag|indicator|bands)") and not any(
        isinstance(step.expression, Cases | Bins) for step in made
    ):
        raise Uncovered("this new column of labels")
    read = {name for call in plan.calls for name in call.subjects}
    read |= {name for step in plan.steps for name in step.reads()}
    for step in made:
        formula = step.expression
        is_a_transform = isinstance(formula, Apply) and formula.function.startswith(("log", "sq"))
        if (is_a_transform or isinstance(formula, Arithmetic)) and step.name not in read:
            raise Uncovered(f"the formula {formula.words()}")
        units = unlike_units(draft) if isinstance(formula, Arithmetic) else []
        if units and not re.search(r"[*/] \d", formula.words()):
            raise Uncovered(f"a change of unit between {' and '.join(units)}")
