"""Check that a plan leaves out nothing that the question asks for. One that does would answer an easier question."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import ColumnMention, Mention, NumberMention, ValueMention
from datamind.analysis.linking.tokens import squash, words_of
from datamind.analysis.planning.drafting.coverage.instructions import check_instructions
from datamind.analysis.planning.drafting.coverage.leftovers import check_leftovers
from datamind.analysis.planning.drafting.coverage.misreadings import check_reading
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_amount
from datamind.analysis.planning.drafting.patterns import REMOVE, C, F
from datamind.analysis.planning.drafting.units import factor, is_measured_in
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.steps import Derive, Group


def check_coverage(draft: Draft, plan: Plan) -> None:
    _check_units(draft, plan)
    if draft.least_size:
        raise Uncovered("a least size of group here")
    _check_mentions(draft, plan)
    if re.search(
        rf"\b(?:{REMOVE})(?! from| in)(?: (?!outlier|then|and)(?:[a-z]+|{C})){{0,5}} {F}", draft.with_conditions
    ):
        raise Uncovered("leaving out these rows")
    check_leftovers(draft)
    check_instructions(draft, plan)
    check_reading(draft, plan)


def _check_units(draft: Draft, plan: Plan) -> None:
    """Plans convert a question's figures, but not their own answers."""
    measured = [column for column in draft.profile.columns if any(column.name in call.subjects for call in plan.calls)]
    formulas = [step.expression for step in plan.steps if isinstance(step, Derive)]
    unscaled = {name for each in formulas if not re.search(r"[*/] \d", each.words()) for name in each.reads()}
    for unit in re.findall(r"\b(?:in(?: degrees)?|many(?! days| hours)) (?=([a-z]+))", draft.text):
        if any(factor(draft, unit, column) != 1 for column in measured):
            raise Uncovered(f"an answer in {unit}")
        sources = draft.columns(lambda column: column.name in unscaled)
        if any(is_measured_in(column, unit) and factor(draft, unit, column) != 1 for column in sources):
            raise Uncovered(f"a formula in {unit}")


def _check_mentions(draft: Draft, plan: Plan) -> None:
    used = {*plan.columns, *(name for call in plan.calls for name in call.subjects), *draft.replaced, *draft.excused}
    used |= {step.name for step in plan.steps if isinstance(step, Derive | Group)}
    script = plan.script()
    for mention in map(draft.mention, re.findall(r"\b[CVND]\d+\b", draft.text)):
        if not (mention.firm or (draft.is_brief and _is_telling(draft, mention))):
            continue
        if not isinstance(mention, ColumnMention):
            if not re.search(rf"(?<![\w.]){re.escape(mention.text)}(?![\w.])", script):
                raise Uncovered(f'"{mention.text}"')
        elif used.isdisjoint(column.name for column in mention.columns) and not _only_names_the_rows(draft, mention):
            raise Uncovered(f"the column {mention.columns[0].name!r}")


def _is_telling(draft: Draft, mention: Mention) -> bool:
    """A loose mention matters all the same, if it has no everyday sense: the "dry" of "on dry days"."""
    if isinstance(mention, ValueMention):
        return mention.text.casefold() not in lexicon.GRAMMAR
    if isinstance(mention, NumberMention):
        return mention.value > 1 and not any(column.distinct == mention.value for column in draft.profile.columns)
    is_an_amount = isinstance(mention, ColumnMention) and all(map(is_amount, mention.columns))
    return is_an_amount and not any(
        lexicon.is_known(word) or word in lexicon.PREPOSITIONS for word in words_of(mention.text)
    )


def _only_names_the_rows(draft: Draft, mention: ColumnMention) -> bool:
    """In a long question, "for the recorded countries" only says what the table is about."""
    text, column = mention.text, mention.columns[0]
    is_plural = text.islower() and text != lexicon.singular(text) and squash(text) != squash(column.name)
    return draft.is_row_word(text) or (is_plural and not draft.is_brief and not is_amount(column))
