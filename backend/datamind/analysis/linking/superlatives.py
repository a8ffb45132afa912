"""Say which column a superlative is about, for a reader that knows only the columns' own words."""

import re
from collections.abc import Sequence

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of

_SUPERLATIVE = re.compile(
    r"\b(?P<verb>(?:is|are|was|were) (?=(?:the )?(?:(?:most|least) \w+|\w+est)\W*$)(?:the )?)?"
    r"(?:(?P<degree>most|least) (?P<plain>\w+)|(?P<inflected>\w+est))\b(?: (?P<noun>\w+))?",
    re.IGNORECASE,
)


def with_measures(question: str, columns: Sequence[str]) -> str:
    """ "The heaviest parcel" becomes "the parcel with the highest weight_kg", if only that column is a weight."""

    def spell_out(found: re.Match[str]) -> str:
        if not (adjective := lexicon.adjective((found["plain"] or found["inflected"]).lower())):
            return found[0]
        fitting = {name for name in columns if set(adjective.nouns) & set(words_of(name))}
        degree = {"most": "highest", "least": "lowest"}.get((found["degree"] or "").lower(), adjective.degree)
        noun = found["noun"] or ""
        # In "the longest delivery time" and "the latest date", the question names its measure itself.
        is_measure = noun.lower() in lexicon.DIMENSIONS | lexicon.ANALYSIS - {"order", "model", "category", "month"}
        if len(fitting) != 1 or is_measure or noun.lower() in lexicon.GRAMMAR or not (noun or found["verb"]):
            return found[0]
        return f"{f'{noun} with' if noun else 'has'} the {degree} {fitting.pop()}"

    return _SUPERLATIVE.sub(spell_out, question)
