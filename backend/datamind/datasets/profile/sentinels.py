"""Find numbers that stand for "no value", such as -999.

A sentinel has to look like a code and stand apart from the rest of its column. Zero never does the first, and a
capped maximum or a popular value never does the second.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from datamind.datasets.profile.headings import MONEY, Heading
from datamind.datasets.profile.tally import NumberTally

MOST_CODES = 3
_NINES = re.compile(r"9+[6-9](?:\.9+)?|9{3,}0|8{3,}|7{3,}|6{4,}")
_TYPE_LIMITS = {2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31, 2**32 - 1, 2**63 - 1, 2**63}
_FILL_VALUES = {"1e+20", "1e+30", "1e+35", "9.9692e+36", "3.4028e+38"}


@dataclass(frozen=True)
class Sentinel:
    value: int | float
    count: int
    clear: bool
    priced: bool


@dataclass(frozen=True)
class _Standing:
    """How a candidate lies against the real values of its column."""

    gap: float
    span: float
    # The distance that the nearest tenth of the distinct values covers: wide in a long tail, where gaps are usual.
    tail: float
    neighbour_count: float
    only_negative: bool


def find_sentinels(heading: Heading, tally: NumberTally) -> list[Sentinel]:
    size = len(tally.values)
    if size < 3 or tally.total < 8:
        return []
    low, high = 0, size
    while low < MOST_CODES and high - low > 2 and tally.values[low] < 0 and _could_be_code(tally.values[low].item()):
        low += 1
    while size - high < MOST_CODES and high - low > 2 and _is_stock_code(tally.values[high - 1].item()):
        high -= 1

    # From the inside outwards, so that a candidate that proves real counts among the real values for the next.
    found: list[Sentinel] = []
    for at in [*range(low - 1, -1, -1), *range(high, size)]:
        value, count = tally.values[at].item(), int(tally.counts[at])
        standing = _standing(tally, at, low, high)
        clear = _judge_low(value, count, standing) if at < low else _judge_high(value, count, standing)
        if clear is not None and not (at >= high and _priced_in_nines(tally, low, high)):
            # 999 is a usual price, and where it is one, -999 is its refund.
            priced = heading.has(MONEY) and abs(value) in tally.values
            found.append(Sentinel(value, count, clear and not priced, priced))
        elif at == low - 1:
            low = at
        elif at == high:
            high = at + 1
    return sorted(found, key=lambda sentinel: sentinel.value)


def corroborate(columns: list[list[Sentinel]]) -> list[list[Sentinel]]:
    """A large negative code is clear once it is clear in another column, or stands apart in three."""
    # A total loss, in percent, is -100 in every column that has one.
    shared = [found for column in columns for found in column if found.value <= -9 and found.value != -100]
    proven = {found.value for found in shared if found.clear}
    proven |= {value for value, seen in Counter(found.value for found in shared).items() if seen >= 3}
    return [
        [replace(found, clear=True) if found.value in proven and not found.priced else found for found in column]
        for column in columns
    ]


def _is_stock_code(value: float) -> bool:
    size = abs(value)
    return size in _TYPE_LIMITS or f"{size:.5g}" in _FILL_VALUES or _NINES.fullmatch(f"{size:.12g}") is not None


def _could_be_code(value: float) -> bool:
    return _is_stock_code(value) or re.fullmatch(r"-[1-9]0*", f"{value:.12g}") is not None


def _standing(tally: NumberTally, at: int, low: int, high: int) -> _Standing:
    inwards = 1 if at < low else -1
    values, counts = tally.values[low:high][::inwards], tally.counts[low:high][::inwards]
    edge, near = float(values[0]), max(1, len(values) // 10)
    return _Standing(
        gap=abs(edge - float(tally.values[at])),
        span=abs(float(values[-1]) - edge),
        tail=abs(float(values[near]) - edge),
        neighbour_count=float(np.mean(counts[: near + 1])),
        only_negative=bool(tally.values[low] >= 0),
    )


def _judge_low(value: float, count: int, standing: _Standing) -> bool | None:
    """True for a clear sentinel, False for a suspected one, None for a real value."""
    apart = standing.gap > 3 * standing.tail
    remote = apart and standing.gap > 5 * standing.span
    heaped = count >= 5 and count >= 3 * standing.neighbour_count
    if _is_stock_code(value):
        if remote or (standing.only_negative and (value <= -999 or (count > 1 and (apart or heaped)))):
            return True
        return False if apart and (count > 1 or standing.only_negative) else None
    if value > -100:
        # Surveys and logs use -1 to -9, but so do real scales: only -9 far below all the rest is beyond doubt.
        off = standing.gap >= 2 * standing.tail or (heaped and standing.span >= 10)
        if value < -9 or count < 3 or not (off and standing.only_negative):
            return None
        return value == -9 and standing.gap > standing.span
    if heaped and (apart or standing.only_negative):
        return remote
    return (count >= 5 and standing.gap > 20 * standing.span) if count >= 3 and remote else None


def _judge_high(value: float, count: int, standing: _Standing) -> bool | None:
    if standing.gap <= 5 * standing.tail:
        return None
    if count == 1:
        return (value >= 999 and standing.gap > 10 * standing.span) if standing.gap > 3 * standing.span else None
    return standing.gap > 3 * standing.span if standing.gap > 0.5 * standing.span else None


def _priced_in_nines(tally: NumberTally, low: int, high: int) -> bool:
    """Among 19, 49 and 199, a 999 is one more price."""
    highest = tally.values[max(low, high - 20) : high]
    return bool(np.mean([f"{value:.12g}".endswith("9") for value in highest.tolist()]) >= 0.5)
