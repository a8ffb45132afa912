"""Turn a definition into steps, by the rules that read a question. Every word of it must be accounted for."""

import re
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
from datamind.analysis.planning.drafting.gaps import Gap
from datamind.analysis.planning.drafting.kinds import is_amount, new_column
from datamind.analysis.planning.drafting.patterns import C, F
from datamind.analysis.planning.expressions import Col
from datamind.analysis.planning.steps import Derive
from datamind.datasets.store import Dataset
from datamind.knowledge.background import Note
from datamind.knowledge.background.terms import key_of

_KIND_OF = re.compile(
    r"(?:(?:an?|any|every|the) )?(?P<noun>\w+) "
    r"(?=(?P<clause>with|without|whose|where|who|that|which|having)\b|\w)",
    re.IGNORECASE,
)
_OPERATOR = r"(?:[-+*/×]|minus|plus|times|less|(?:divided|multiplied) by)"
_OPERATIONS = re.compile(r"minus|plus|times|(?:divid|multipl|subtract|add)\w*")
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
    reads = [*(name for name in _named(draft) if name not in made), *(name for each in inner for name in each.reads)]
    if not set(reads) - {own}:
        return None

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
    meaning = re.sub(r"\bnet of\b|−", "minus", meaning)
    if not (kind := _KIND_OF.match(meaning)):
        return "", meaning
    noun = key_of(kind["noun"])
    is_an_amount = any(key_of(column.name) == noun and is_amount(column) for column in dataset.profile.columns)
    is_repeated = len(key_of(note.term)) > 1 and noun == key_of(note.term)[-1:]
    if is_an_amount or not (kind["clause"] or is_repeated):
        return "", meaning
    is_a_pronoun = noun[0] in ("one", "those", "someone", "anyone")
    return key_of(note.term)[-1] if is_a_pronoun else kind["noun"], f"rows {meaning[kind.end() :]}"


def _named(draft: Draft) -> list[str]:
    """An everyday word, such as "amount", counts only if it is a column's whole name."""
    names = []
    for mention in draft.links.mentions:
        if isinstance(mention, ColumnMention) and len(mention.columns) == 1:
            name = mention.columns[0].name
            is_an_operand = is_amount(mention.columns[0]) and draft.said(rf"{C} {_OPERATOR}|{_OPERATOR} {C}")
            names += [name] if mention.firm or is_an_operand or key_of(mention.text) == key_of(name) else []
        elif isinstance(mention, ValueMention) and mention.firm:
            names.append(mention.readings[0][0])
    return names


def _missing_operand(draft: Draft) -> str:
    """No script could supply it either, and a model would compute the formula without it."""
    found = re.findall(rf"(?:^|(?<= )){_OPERATOR} ([a-z]+)(?: {_OPERATOR} |$)|^([a-z]+) {_OPERATOR} ", draft.text)
    words = (word for pair in found for word in pair if word and not draft.is_row_word(word))
    return next((word for word in words if word == "amount" or not lexicon.is_known(word)), "")


def _with_steps(defined: Defined, draft: Draft, name: str, noun: str) -> Defined | None:
    # A formula's rules step over unknown words, which in a definition may be another of its parts.
    for word in re.findall(r"\b[a-z]+\b", draft.text):
        if not (lexicon.is_everyday(word) or draft.is_row_word(word) or _OPERATIONS.fullmatch(word)):
            return None
    draft.rewrite(rf"(?:minus|less) {C}(?: (?:, and|,|and) {C})+", lambda match: _each_subtracted(match[0]))
    take_formulas(draft, [])
    is_a_formula = len(_left(draft)) == 1 and re.fullmatch(C, _left(draft)[0])
    if is_a_formula and (source := draft.column(_left(draft)[0])):
        steps = [step for step in draft.steps if isinstance(step, Derive)]
        is_new = bool(steps) and steps[-1].name == source.name
        expression = steps.pop().expression if is_new else Col(column=source.name)
        column = new_column(name, source.role) if is_new else source.model_copy(update={"name": name})
        gaps = [each for each in draft.profile.columns if is_new and each.nulls and each.name in expression.reads()]
        notes = [f"{each.name} is missing in {each.nulls:,} of the rows, and so is {name}." for each in gaps]
        steps.append(Derive(name=name, expression=expression))
        return replace(
            defined, steps=steps, column=column, assumptions=[*defined.assumptions, *draft.assumptions, *notes]
        )

    take_conditions(draft)
    take_flags(draft, keep=set())
    if draft.least_size or not all(re.fullmatch(F, each) for each in _left(draft)):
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


def _each_subtracted(listed: str) -> str:
    return " ".join(f"minus {symbol}" for symbol in re.findall(C, listed))


def _left(draft: Draft) -> list[str]:
    """What is left of the text, less the words that only join its parts or name the rows."""

    def names_rows(word: str) -> bool:
        is_a_figure = re.fullmatch(C, word) and draft.candidates(word, is_amount)
        return draft.is_row_word(draft.spelling(word)) and not is_a_figure and word[0] != "V"

    return [word for word in draft.text.split() if not (_FILLER.fullmatch(word) or names_rows(word))]
