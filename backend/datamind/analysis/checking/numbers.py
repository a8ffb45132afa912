"""Find the numbers in a text that no execution produced."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_SCALES = {"k": 1e3, "thousand": 1e3, "M": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9, "trillion": 1e12}
_NUMBER = re.compile(
    r"""
    (?<![A-Za-z_\d]) (?<!\d\.)                       # not the tail of a name such as CO2 or PM2.5
    (?P<minus> (?<![\w%)]) [-−] )? [$€£¥]?           # a hyphen between two numbers is a range
    (?P<digits> (?: \d{1,3} (?:,\d{3})+ (?!\d) | \d+ ) (?:\.\d+)? | \.\d+ )
    (?: [eE] (?P<exponent> [-+]?\d{1,3} ) )?
    (?: \s? (?P<percent> % | per\s?cent ) | \s? (?P<scale> k | M | bn | thousand | million | billion | trillion ) \b )?
    """,
    re.VERBOSE,
)
_COUNT_WORDS = (
    "two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: float(value) for value, word in enumerate(_COUNT_WORDS.split(), 2)} | {
    word: 10.0 * value for value, word in enumerate(_TENS_WORDS.split(), 2)
}
# These claim a ratio or a size without a figure that could be checked.
_VAGUE = re.compile(r"half|twice|thrice|(doubl|tripl)(e[sd]?|ing)|thirds?|quarters?|dozens?|hundreds?|\w+fold")


@dataclass(frozen=True)
class Written:
    text: str
    value: float
    tolerance: float
    is_percent: bool
    start: int

    def matches(self, computed: float) -> bool:
        # "Fell by 3" may word -3, but "-3" never words 3.
        candidates = [computed] if self.value < 0 else [computed, -computed]
        if self.is_percent:
            candidates += [100 * candidate for candidate in candidates]
        return any(abs(self.value - candidate) <= self.tolerance for candidate in candidates)


def numbers_in(text: str) -> Iterator[Written]:
    for match in _NUMBER.finditer(text):
        digits = match["digits"].replace(",", "")
        scale = _SCALES.get(match["scale"], 1) * 10.0 ** min(int(match["exponent"] or 0), 300)
        value = float(digits) * scale * (-1 if match["minus"] else 1)
        tolerance = 0.500001 * _last_place(match["digits"]) * scale
        yield Written(match[0], value, tolerance, bool(match["percent"]), match.start())


def unsupported_numbers(text: str, computed: Iterable[float], printed: str) -> list[str]:
    """The numbers in `text` that are neither a computed value nor in `printed`, allowing for rounding."""
    known = [*computed, *(number.value for number in numbers_in(printed))]
    wrong = [number.text for number in numbers_in(text) if not any(map(number.matches, known))]
    printed_words = set(re.findall(r"[a-z]+", printed.lower()))
    for word in re.findall(r"[a-z]+", text.lower()):
        if word not in printed_words and (_VAGUE.fullmatch(word) or (word in _SPELLED and _SPELLED[word] not in known)):
            wrong.append(word)
    return list(dict.fromkeys(wrong))


def _last_place(digits: str) -> float:
    """The size of the last digit that the writer vouches for."""
    whole, _, decimals = digits.replace(",", "").partition(".")
    if decimals:
        return 10.0 ** -len(decimals)
    if re.fullmatch(r"(19|20)\d\d", digits):
        return 1  # A year is never rounded.
    # "5,100" may round 5,076, but at least two figures must be right.
    return 10.0 ** max(0, min(len(whole) - len(whole.rstrip("0")), len(whole) - 2))
