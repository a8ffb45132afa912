"""Words that link to nothing. Some are harmless, and some pick rows by something that the table does not record."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import values_of
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import is_number
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, unknown_words
from datamind.analysis.planning.drafting.patterns import (
    COUNT,
    MISSING,
    OUTLIERS,
    REMOVE,
    C,
    F,
    Q,
    after,
    before,
    either,
)
from datamind.analysis.planning.expressions import Col
from datamind.methods.words import listing

_AUXILIARIES = {"got", "get", "were", "was", "are", "is", "been", "be", "not"}
_COUNTS = rf"{COUNT}|share|percent\w*|proportion"
_RESTRICTION = either(
    r"^(?:only (?:consider|include|use|count|keep)|(?:consider|include|use|count|keep|look at) only)",
    r"^(?:exclude|leave out|omit)|^only(?= (?:for )?[a-z]+s\b)",
    r"^(?:restrict|limit|filter)\w*(?: [a-z]+){0,2} to",  # Restrict the analysis to
)
_HOLDS_ANYWAY = either(MISSING, OUTLIERS, r"columns?|both(?: [a-z]+){1,2} (?:present|recorded|available|observed)")
_BARE_VERB = r"(?<= )(?:who|that)(?: (?:have|has|had|did|were|not))* ([a-z]+)(?: [a-z]+)?(?=$| by | per | ,)"
_EVENTS = lexicon.VERBS - lexicon.EXISTING - {"work", "live"}
_PICKING = r"positive|negative|zeros?|first|last|latest|earliest|recent|high|low|large|small|even|odd|half"


def check_stray_words(draft: Draft) -> None:
    """One that stands where a condition would is an error. The others are ignored, and the answer says so."""
    if not draft.is_brief:
        _check_long_question(draft)
        return
    if quoted := draft.find(Q):
        raise Unlinked(draft.spelling(quoted[0]), "other")
    _check_predicates(draft)
    for label in sorted(draft.links.passed_over - lexicon.GRAMMAR):
        if draft.find(re.escape(label)) and not draft.is_row_word(label):
            raise Uncovered(f'"{label}", which may be a label or an everyday word')
    words = [word for word in dict.fromkeys(unknown_words(draft)) if not _tells_of_every_row(draft, word)]
    counts_everything = not draft.conditions and not any(call.subjects for call in draft.calls)
    for word in [*words, *(_verbs_left(draft) if counts_everything else [])]:
        if word in draft.links.proper_names:
            raise Unlinked(draft.links.proper_names[word], "other")
        if lexicon.adjective(word) and word.endswith("est"):
            raise Uncovered(f'"{word}"')
        if counts_everything or _may_restrict(draft, word):
            raise Unlinked(word, "condition" if word in lexicon.VERBS or word.endswith(("ed", "ing")) else "other")
    if counted := [word for word in words if draft.said(rf"(?:{_COUNTS})(?: of)?(?: all)? {word}")]:
        draft.assume(f'The table does not mention "{counted[0]}", so each row was counted as one of them.')
    if ignored := [f'"{word}"' for word in words if word not in counted and not word.endswith(("ed", "ing"))]:
        draft.assume(f"Nothing in the table matches {listing(ignored, 'or')}, so it was ignored.")


def _tells_of_every_row(draft: Draft, word: str) -> bool:
    """In a table of orders, everyone has "ordered". Where a column is `arr_delay`, "arrived" only helps to name it."""
    used = {name for each in [*draft.conditions, *draft.steps] for name in each.reads()}
    used |= {name for call in draft.calls for name in call.subjects}
    roots = {*draft.row_words, *(part for name in used for part in words_of(name))}
    return word.endswith(("ed", "ing")) and any(len(root) > 2 and word.startswith(root) for root in roots)


def _verbs_left(draft: Draft) -> list[str]:
    """After "how many customers", even an everyday verb such as "left" picks some of them."""
    counted = draft.original.partition("how many ")[2].split()
    return [word for word in counted[1:] if word in lexicon.VERBS - lexicon.EXISTING and draft.find(word)]


def _check_long_question(draft: Draft) -> None:
    """Its prose is free, but what picks rows must pick them by something that the table has."""
    lines, unknown = draft.with_conditions.split("\n"), set(unknown_words(draft)) - lexicon.SOUND
    for match in re.finditer(r"\b(?:of|for|among) (?=([a-z]+) ([a-z]+s)\b)", lines[0]):  # Of juvenile penguins
        is_vague = re.fullmatch(_PICKING, match[1]) and not draft.conditions
        if is_vague or (match[1] in unknown and lexicon.singular(match[2]) in draft.row_words | lexicon.THINGS):
            raise Uncovered(f'picking rows by "{match[1]}"')
    for line in lines:
        is_a_restriction = re.search(rf"{_RESTRICTION}|^(?:{REMOVE})|^keep only", line) and not re.search(F, line)
        if is_a_restriction and (picked := re.search(rf"\b(?:{_PICKING})\b(?! (?:{MISSING}|numeric))", line)):
            raise Uncovered(f'picking rows by "{picked[0]}"')
        if re.search(_RESTRICTION, line) and not re.search(rf"{F}|{C}|\b(?:{_HOLDS_ANYWAY})\b", line):
            for word in line.split()[1:]:
                if word in unknown:
                    raise Uncovered(f'picking rows by "{word}"')


def _check_predicates(draft: Draft) -> None:
    """In "how many customers have a car", the car is not another name for the rows."""
    for match in re.finditer(r"(?<=[a-z\d] )(?:are|were|have|has|had|own|with) ([a-z]+)$", draft.text):
        word = lexicon.singular(match[1])
        if word in lexicon.THINGS - draft.row_words and draft.said(_COUNTS):
            raise Unlinked(match[1], "other")
    # An everyday verb picks rows too, where nothing follows it: "the mean age of those who left".
    if (done := re.search(_BARE_VERB, draft.with_conditions)) and done[1] in _EVENTS and draft.find(done[1]):
        raise Unlinked(done[1], "condition")
    # Nor is the household of "how much does a household consume" the thing to measure.
    if doer := re.search(rf"how much(?: [a-z]+)? (?:do|does|did) ({C}) ([a-z]+)", draft.original):
        measured = {name for call in draft.calls for name in call.subjects if name != call.columns.get("by")}
        is_rows = draft.is_row_word(draft.spelling(doer[1]))
        if is_rows and doer[2] in unknown_words(draft) and measured & draft.names_in(doer[1]):
            raise Uncovered(f'what "{doer[2]}" asks for')


def _may_restrict(draft: Draft, word: str) -> bool:
    if not (found := re.search(rf"\b{word}\b", draft.with_conditions)):
        return False
    earlier, later = ["", "", *before(found).split()], [*after(found).split(), ""]
    last, following = earlier[-1], later[0]
    is_participle = word.endswith(("ed", "ing"))
    if word in lexicon.PEOPLE or (word.endswith("ly") and draft.said(_COUNTS)):
        return True  # "Of women", "how many pay automatically"
    if re.fullmatch(r"rates?|ratio|percent\w*|share", following):
        return True  # "The readmission rate" is a rate of something that the plan does not count.
    if following.startswith("C") and last in lexicon.PREPOSITIONS and not draft.candidates(following, is_number):
        return True  # "On working days"
    names_a_figure = following.startswith("C") and not draft.is_row_word(draft.spelling(following))
    if names_a_figure and draft.mention(following).firm and not word.endswith("ed"):
        return word in ("net", "gross")  # "Air pressure" is the pressure.
    if draft.is_row_word(draft.spelling(following)) or (following.startswith("C") and not is_participle):
        return last not in ("who", "we", "they", "you") and not last.startswith("C")  # "Juvenile penguins"
    if is_participle and following.startswith("C") and re.fullmatch(rf"{ANY_STATISTIC}|of", last):
        return True  # "The mean adjusted price"
    if is_participle and re.search(r"\bhow much (?:was|were|is|has been) $", before(found)):
        return False  # It asks for an amount, which another word names.
    if is_participle:
        follows_the_rows = last in _AUXILIARIES or (draft.said(COUNT) and draft.is_row_word(draft.spelling(last)))
        return follows_the_rows and not _leads_to_a_label(draft, after(found))
    if re.search(r"\b(?:how many|(?:number|percent\w*|share) of(?: all)?) $", before(found)):
        return not _are_the_rows(draft, after(found))
    describes_a_column = earlier[-2].startswith("C") and last in ("to", "from")  # "The distance to town"
    return last in lexicon.PREPOSITIONS | {"are", "were", "have", "had", "has"} and not describes_a_column


def _are_the_rows(draft: Draft, rest: str) -> bool:
    """Parcels "over 5 kg" have the rows' own measures. Trainers "at Leeds" need not be the members of that table."""
    if not draft.conditions or re.match(r" (?:do|does|did) .*\bhave\b", rest):
        return False
    return not all(map(values_of, draft.conditions))


def _leads_to_a_label(draft: Draft, rest: str) -> bool:
    """The verb of "were settled in cash" only leads to its condition. That of "were returned in May" is one itself."""
    led = re.match(rf"(?: [a-z]+)? ({F})", rest)
    subject = draft.condition(led[1]).subject if led else None
    dates = {column.name for column in draft.columns(lambda column: column.role == "date")}
    return isinstance(subject, Col) and subject.column not in dates
