"""Turn a definition into steps, by the rules that read a question. Every word of it must be accounted for."""

import re
from collections.abc import Iterator
from dataclasses import replace

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import ColumnMention, ValueMention
from datamind.analysis.linking.values import Labels
from datamind.analysis.meanings.meanings import Defined, Meanings
from datamind.analysis.planning.drafting.conditions import take_conditions
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.draft import Draft, row_words_of
from datamind.analysis.planning.drafting.filters import take_filters
from datamind.analysis.planning.drafting.formulas import take_formulas
from datamind.analysis.planning.drafting.formulas.arithmetic import SIGNS
from datamind.analysis.planning.drafting.gaps import Gap
from datamind.analysis.planning.drafting.kinds import is_amount, new_column
from datamind.analysis.planning.drafting.patterns import SIGN, C, F, N
from datamind.analysis.planning.drafting.units import unit_after
from datamind.analysis.planning.expressions import Col, Expression
from datamind.analysis.planning.steps import Derive
from datamind.datasets.profile import Column
from datamind.datasets.store import Dataset
from datamind.knowledge.background import Note
from datamind.knowledge.background.terms import key_of

_KIND_OF = re.compile(
    r"(?:(?:an?|any|every|the) )?(?P<noun>\w+) "
    r"(?=(?P<clause>with|without|whose|where|who|that|which|having)\b|\w)",
    re.IGNORECASE,
)
_OPERATOR = r"(?:[-+*/×]|minus|plus|times|(?:divided|multiplied) by)"
_OPERATIONS = re.compile(r"minus|plus|times|(?:divid|multipl|subtract|add)\w*")
_CURRENCIES = {"euros", "dollars", "eur", "usd", "gbp"}
_FILLER = re.compile(
    r"[(),]|an[dy]|or|of|in|from|for|each|per|with|where|when|wh(?:ose|o|ich)|that|ha(?:s|ve|ving)|is|are"
)


def compile_definition(note: Note, known: Meanings, dataset: Dataset, labels: Labels) -> Defined | None:
    """None for a definition that has nothing to do with this table. `known` holds the terms that it builds on."""
    own = next((each.name for each in dataset.profile.columns if key_of(each.name) == key_of(note.term)), None)
    noun, meaning = _split(note, dataset)
    profile = known.profile(dataset.profile)
    draft = Draft(profile, known.link(meaning, profile, labels, {}), "", row_words_of(dataset), is_brief=True)
    inner = [each for _, each in known.places(meaning, profile)]
    made = {each.column.name for each in inner if each.column}
    named = list(_named(draft))
    if not inner and all(names == [own] for names in named):
        return None
    reads = [name for name, *others in named if not others and name not in made]
    reads += [name for each in inner for name in each.reads]

    assumptions = [f"The table has its own column {own}, but the definition was used instead."] if own else []
    defined = Defined(note.term, note, list(dict.fromkeys(reads)), draft.links.numbers, assumptions=assumptions)
    known.put_conditions(draft)
    if lacking := _missing_operand(draft):
        return replace(defined, lacks=lacking)
    try:
        compiled = _with_steps(defined, draft, own or note.term, noun)
    except Gap:
        return defined
    if not (compiled and all(each.is_plannable for each in inner)):
        return defined
    # A step holds a figure in its column's unit, which may not be the definition's.
    code = " ".join([*(step.code() for step in compiled.steps), *(each.code() for each in compiled.conditions)])
    return replace(compiled, figures=[figure for figure in defined.figures if str(figure) in code])


def _split(note: Note, dataset: Dataset) -> tuple[str, str]:
    """The noun that a meaning opens with, which only names the rows, and the rest in the words that rules read."""
    meaning = f"{note.term} {note.meaning}" if note.meaning.startswith("net of ") else note.meaning
    meaning = re.sub(r"\bnet of\b|−|\bless\b(?! than|$)", "minus", meaning)
    # Adding the rows up is left to the question, which a ratio of sums would not allow.
    meaning = re.sub(r"^(?:the )?(?:sum|total) of (?!.*(?:/|divided| and ))(?=.* (?:[-*]|minus|times) )", "", meaning)
    if not (kind := _KIND_OF.match(meaning)):
        return "", meaning
    noun = key_of(kind["noun"])
    is_an_amount = any(key_of(column.name) == noun and is_amount(column) for column in dataset.profile.columns)
    is_repeated = len(key_of(note.term)) > 1 and noun == key_of(note.term)[-1:]
    if is_an_amount or not (kind["clause"] or is_repeated):
        return "", meaning
    is_a_pronoun = noun[0] in ("one", "those", "someone", "anyone")
    return key_of(note.term)[-1] if is_a_pronoun else kind["noun"], f"rows {meaning[kind.end() :]}"


def _named(draft: Draft) -> Iterator[list[str]]:
    """The columns that each mention could mean. An everyday word counts only as a whole name, or beside a figure."""
    for at, mention in enumerate(draft.links.mentions):
        if isinstance(mention, ColumnMention):
            names = [column.name for column in mention.columns]
            is_computed_with = draft.said(rf"C{at} (?:{_OPERATOR}|{SIGN}) \w+|(?:\w+ {_OPERATOR}|{N}) C{at}")
            if mention.firm or is_computed_with or key_of(mention.text) in map(key_of, names):
                yield names
        elif isinstance(mention, ValueMention) and mention.firm:
            yield list(dict.fromkeys(column for column, _ in mention.readings))


def _missing_operand(draft: Draft) -> str:
    """No script could supply it either, and a model would compute the formula without it."""
    found = re.findall(rf"(?:^|(?<= )){_OPERATOR} ([a-z]+)(?: {_OPERATOR} |$)|^([a-z]+) {_OPERATOR} ", draft.text)
    words = (word for pair in found for word in pair if word and not draft.is_row_word(word))
    return next((word for word in words if word == "amount" or not lexicon.is_known(word)), "")


def _with_steps(defined: Defined, draft: Draft, name: str, noun: str) -> Defined | None:
    units = {unit_after(draft, figure) for figure in re.findall(N, draft.text)} | _CURRENCIES
    # A formula's rules step over unknown words, which in a definition may be another of its parts.
    for word in re.findall(r"\b[a-z]+\b", draft.text):
        if not (lexicon.is_everyday(word) or draft.is_row_word(word) or word in units or _OPERATIONS.fullmatch(word)):
            return None
    draft.rewrite(rf"minus {C}(?: (?:, and|,|and) {C})+", lambda match: _each_subtracted(match[0]))
    draft.rewrite(rf"(?<=[\d)] )(?:{'|'.join(SIGNS)})(?= [CN(])", lambda match: SIGNS[match[0]])
    take_formulas(draft, [])
    left = _left(draft)
    if len(left) == 1 and re.fullmatch(C, left[0]) and (source := draft.column(left[0])):
        return _as_formula(defined, draft, source, name)

    take_conditions(draft)
    take_flags(draft, keep=set())
    if draft.least_size or not all(re.fullmatch(F, each) or each in units for each in _left(draft)):
        return None
    conditions = [each.condition for each in take_filters(draft)]
    identifiers = {column.name for column in draft.profile.columns if column.role == "identifier"}
    # "More than 5 orders" counts rows. It does not compare order numbers.
    if not conditions or any(identifiers.intersection(each.reads()) for each in conditions):
        return None
    return replace(
        defined,
        steps=[step for step in draft.steps if isinstance(step, Derive)],
        conditions=conditions,
        noun=noun,
        assumptions=[*defined.assumptions, *draft.assumptions],
    )


def _as_formula(defined: Defined, draft: Draft, source: Column, name: str) -> Defined:
    """`source` is the column that the draft's last step made, or one that the term is only another name for."""
    steps = [step for step in draft.steps if isinstance(step, Derive)]
    assumptions = [*defined.assumptions, *draft.assumptions]
    expression: Expression = Col(column=source.name)
    if steps and steps[-1].name == source.name:
        expression, source = steps.pop().expression, new_column(name, source.role)
        gaps = draft.columns(lambda column: bool(column.nulls) and column.name in expression.reads())
        assumptions += [f"In {each.nulls:,} of the rows, {each.name} is missing, and so is {name}." for each in gaps]
    steps.append(Derive(name=name, expression=expression))
    return replace(defined, steps=steps, column=source.model_copy(update={"name": name}), assumptions=assumptions)


def _each_subtracted(listed: str) -> str:
    return " ".join(f"minus {symbol}" for symbol in re.findall(C, listed))


def _left(draft: Draft) -> list[str]:
    """What is left of the text, less the words that only join its parts or name the rows."""

    def names_rows(word: str) -> bool:
        is_a_figure = re.fullmatch(C, word) and draft.candidates(word, is_amount)
        return draft.is_row_word(draft.spelling(word)) and not is_a_figure and word[0] != "V"

    return [word for word in draft.text.split() if not (_FILLER.fullmatch(word) or names_rows(word))]
