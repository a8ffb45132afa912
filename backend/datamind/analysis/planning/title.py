"""A question may call the rows by a phrase of the file's name: "use of force", for `police_use_of_force.csv`."""

import re
from pathlib import PurePath

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import squash, words_of
from datamind.datasets.profile import Profile

MIN_WORDS = 3


def with_rows_for_the_title(question: str, filename: str, profile: Profile) -> str:
    """A phrase that names a column, as "sales by region" does, stays."""
    names = {squash(column.name) for column in profile.columns}
    names |= {word for column in profile.columns if column.role == "measure" for word in words_of(column.name)}
    title = words_of(PurePath(filename).stem)
    for length in range(len(title), MIN_WORDS - 1, -1):
        for phrase in (title[start : start + length] for start in range(len(title) - length + 1)):
            has_ends = lexicon.GRAMMAR.isdisjoint((phrase[0], phrase[-1]))
            if has_ends and "of" in phrase and names.isdisjoint([*phrase, "".join(phrase)]):
                pattern = "s?[ -]".join(map(re.escape, phrase))
                question = re.sub(rf"\b{pattern}\b", "rows", question, flags=re.IGNORECASE)
    return question
