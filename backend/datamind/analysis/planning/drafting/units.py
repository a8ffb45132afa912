"""A figure in one unit, held against a column in another: "5 kg" of `body_mass_g` is 5,000."""

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.datasets.profile import Column

_SIZES: dict[str, dict[str, float]] = {
    "mass": {"mg milligram": 0.001, "g gram": 1, "kg kilo kilogram": 1000, "lb pound": 453.59237, "tonne": 1e6},
    "length": {
        "mm millimetre millimeter": 1,
        "cm centimetre centimeter": 10,
        "m metre meter": 1000,
        "km kilometre kilometer": 1e6,
        "inch": 25.4,
        "mile": 1_609_344,
    },
    "time": {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800},
    "age": {"month": 1, "year": 12},
}
_UNITS = {
    word: (kind, size) for kind, sizes in _SIZES.items() for words, size in sizes.items() for word in words.split()
}


def factor(word: str, column: Column) -> float:
    """How many of the column's unit make one `word`. It is 1 unless both are units."""
    given = _UNITS.get(lexicon.singular(word))
    own = [_UNITS[each] for each in map(lexicon.singular, words_of(column.name)) if each in _UNITS]
    if not (given and own) or given in own:
        return 1
    if given[0] != own[-1][0]:
        raise Uncovered(f"a figure in {word} for {column.name!r}")
    return given[1] / own[-1][1]
