"""Words that link to nothing. Some are harmless, and some pick rows by something that the table does not record."""

import re

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, unknown_words
from datamind.analysis.planning.drafting.patterns import COUNT, MISSING, OUTLIERS, C, F, Q, after, before, either
from datamind.analysis.planning.expressions import Col
from datamind.methods.words import listing

_AUXILIARIES = {"got", "get", "were", "was", "are", "is", "been", "be", "not"}
_COUNTS = rf"{COUNT}|share|percent\w*|proportion"
_RESTRICTION = either(
    r"^(?:only (?:consider|include|use|count|keep)|(?:consider|include|use|count|keep|look at) only)",
    r"^(?:exclude|leave out|omit)",
    r"^(?:restrict|limit|filter)\w*(?: [a-z]+){0,2} to",  # Restrict the analysis to
)


def check_stray_words(draft: Draft) -> None:
    """One that stands where a condition would is an error. The others are ignored, and the answer says so."""
    if not draft.is_brief:
        _check_long_question(draft)
        return
    if quoted := draft.find(Q):
        raise Unlinked(draft.spelling(quoted[0]), "other")
    _check_predicates(draft)
    words = list(dict.fromkeys(unknown_words(draft)))
    counts_everything = not draft.conditions and not any(call.subjects for call in draft.calls)
    for word in words:
        if word in draft.links.proper_names or counts_everything or _may_restrict(draft, word):
            raise Unlinked(draft.links.proper_names.get(word, word), "other")
    if ignored := [f'"{word}"' for word in words if not word.endswith(("ed", "ing"))]:
        draft.assume(f"Nothing in the table matches {listing(ignored, 'or')}, so it was ignored.")


def _check_long_question(draft: Draft) -> None:
    """Its prose is free, but what picks rows must pick them by something that the table has."""
    lines, unknown = draft.with_conditions.split("\n"), set(unknown_words(draft)) - lexicon.SOUND
    for match in re.finditer(r"\b(?:of|for|among) (?=([a-z]+) ([a-z]+s)\b)", lines[0]):  # Of juvenile penguins
        if match[1] in unknown and lexicon.singular(match[2]) in draft.row_words | lexicon.THINGS:
            raise Uncovered(f'picking rows by "{match[1]}"')
    for line in lines:
        if re.search(_RESTRICTION, line) and not re.search(rf"{F}|{C}|\b(?:{MISSING}|{OUTLIERS}|columns?)\b", line):
            for word in line.split()[1:]:
                if word in unknown:
                    raise Uncovered(f'picking rows by "{word}"')


def _check_predicates(draft: Draft) -> None:
    """In "how many customers have a car", the car is not another name for the rows."""
    for match in re.finditer(r"(?<=[a-z\d] )(?:are|were|have|has|had|own|with) ([a-z]+)$", draft.text):
        word = lexicon.singular(match[1])
        if word in lexicon.THINGS - draft.row_words and draft.said(_COUNTS):
            raise Unlinked(match[1], "other")


def _may_restrict(draft: Draft, word: str) -> bool:
    if not (found := re.search(rf"\b{word}\b", draft.with_conditions)):
        return False
    earlier, later = ["", "", *before(found).split()], [*after(found).split(), ""]
    last, following = earlier[-1], later[0]
    is_participle = word.endswith(("ed", "ing"))
    if word in lexicon.PEOPLE or (word.endswith("ly") and draft.said(_COUNTS)):
        return True  # "Of women", "how many pay automatically"
    if following.startswith("C") and draft.mention(following).firm and not is_participle:
        return word in ("net", "gross")  # "Air pressure" is the pressure.
    if draft.is_row_word(draft.spelling(following)) or (following.startswith("C") and not is_participle):
        return last not in ("who", "we", "they", "you") and not last.startswith("C")  # "Juvenile penguins"
    if is_participle and following.startswith("C") and re.fullmatch(rf"{ANY_STATISTIC}|of", last):
        return True  # "The mean adjusted price"
    if is_participle:
        follows_the_rows = last in _AUXILIARIES or (draft.said(COUNT) and draft.is_row_word(draft.spelling(last)))
        return follows_the_rows and not _leads_to_a_label(draft, after(found))
    if re.search(r"\b(?:how many|number of) $", before(found)):
        return not draft.conditions  # Is each row one of these?
    describes_a_column = earlier[-2].startswith("C") and last in ("to", "from")  # "The distance to town"
    return last in lexicon.PREPOSITIONS | {"are", "were", "have", "had", "has"} and not describes_a_column


def _leads_to_a_label(draft: Draft, rest: str) -> bool:
    """The verb of "were settled in cash" only leads to its condition. That of "were returned in May" is one itself."""
    led = re.match(rf"(?: [a-z]+)? ({F})", rest)
    subject = draft.condition(led[1]).subject if led else None
    dates = {column.name for column in draft.columns(lambda column: column.role == "date")}
    return isinstance(subject, Col) and subject.column not in dates
