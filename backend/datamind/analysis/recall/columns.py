"""Map a past table's columns, and a question about them, onto a new table."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from statistics import fmean

from datamind.analysis.checking.numbers import unsupported_numbers
from datamind.analysis.linking import link
from datamind.analysis.linking.likeness import likeness, parts_of
from datamind.analysis.linking.tokens import squash
from datamind.analysis.recall.past import Precedent
from datamind.analysis.recall.schema import plain_name
from datamind.datasets.profile import Column, Profile
from datamind.methods.words import label, noun
from datamind.vectors import Embedder

_ALIKE = 0.5
# A table's only date or only category needs little else to stand for another's.
_ALIKE_IF_ALONE = 0.15


def map_columns(past: Profile, wanted: Collection[str], new: Profile, embed: Embedder) -> dict[str, str]:
    """For those wanted columns that have one, the new column of the same role with the most similar name."""
    namesakes = {(column.role, squash(column.name) or column.name): column.name for column in new.columns}
    mapping = {
        column.name: namesakes.pop(key)
        for column in past.columns
        if (key := (column.role, squash(column.name) or column.name)) in namesakes
    }
    sources = [column for column in past.columns if column.name in wanted and column.name not in mapping]
    taken, roles = set(mapping.values()), {column.role for column in sources}
    targets = [column for column in new.columns if column.name not in taken and column.role in roles]
    if not targets:
        return mapping

    cosines = embed([plain_name(each.name) for each in sources]) @ embed([plain_name(each.name) for each in targets]).T
    scored = (
        (max(float(cosines[row, place]), _likeness(source, target)), source, target)
        for row, source in enumerate(sources)
        for place, target in enumerate(targets)
        if source.role == target.role
    )
    of_role = Counter(column.role for column in new.columns)
    for score, source, target in sorted(scored, key=lambda each: -each[0]):
        floor = _ALIKE_IF_ALONE if of_role[target.role] == 1 else _ALIKE
        if score >= floor and source.name not in mapping and target.name not in taken:
            mapping[source.name] = target.name
            taken.add(target.name)
    return mapping


def reworded(precedent: Precedent, mapping: Mapping[str, str], new: Profile) -> str | None:
    """The past question with the new columns in it. None if it names a number or a label, or no longer fits."""
    if not precedent.columns or not all(name in mapping for name in precedent.columns):
        return None
    forms = {
        form.casefold(): noun(mapping[name]) for name in precedent.columns for form in (noun(name), label(name), name)
    }
    any_form = "|".join(map(re.escape, sorted(filter(None, forms), key=len, reverse=True)))
    mention = re.compile(rf"(?<!\w)(?:{any_form})(?!\w)", re.IGNORECASE)
    links, rest = link(precedent.question, precedent.profile), mention.sub("", precedent.question)
    if links.values or links.numbers or links.proper_names or unsupported_numbers(rest, [], ""):
        return None
    text = mention.sub(lambda match: forms.get(match[0].casefold(), match[0]), precedent.question)
    return text if set(link(text, new).columns) == {mapping[name] for name in precedent.columns} else None


def _likeness(first: Column, second: Column) -> float:
    """By their words, which catches the abbreviations and synonyms that an embedding misses: pop and population."""
    ours, theirs = parts_of(first.name), parts_of(second.name)
    if not (ours and theirs):
        return 0
    grid = [[max(likeness(word, other), likeness(other, word)) for other in theirs] for word in ours]
    return fmean([*map(max, grid), *map(max, zip(*grid, strict=True))])
