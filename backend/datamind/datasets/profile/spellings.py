"""Find labels that are one category written in several ways."""

import re
from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from datamind.datasets.profile.tally import LabelTally

MOST_LABELS_FOR_TYPOS = 200
# Signs and marks beside digits carry meaning (A+ and A-, 1.5 and 15), so only those between letters are dropped.
_DECORATION = re.compile(r"(?<=[^\W\d_])[\s_.,'’/-]+(?=[^\W\d_])|(?<=[^\W\d_])\.$|(?<!\d)\s+|\s+(?!\d)")
_UNIT_CASE = re.compile(r"[a-z][A-Z]")
# Not all of NFKC, which would also take 10² for 102.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_LONG_WORD = re.compile(r"[^\W\d_]{6,}")


@dataclass(frozen=True)
class Variants:
    """`spellings` has the commonest first, and `count` is the number of cells that use another."""

    spellings: list[str]
    count: int
    clear: bool


def find_variants(tally: LabelTally) -> list[Variants]:
    counts = _candidates(tally)
    by_key: defaultdict[str, list[str]] = defaultdict(list)
    for label in sorted(counts, key=lambda label: (-counts[label], label != label.strip())):
        by_key[_DECORATION.sub("", " ".join(label.translate(_FULL_WIDTH).casefold().split()))].append(label)
    groups = [_group(labels, counts, _is_safe(key, labels, counts)) for key, labels in by_key.items() if key]
    if len(tally.values) <= MOST_LABELS_FOR_TYPOS:
        groups += _typos({group.spellings[0]: sum(map(counts.__getitem__, group.spellings)) for group in groups})
    return [group for group in groups if group.count]


def _candidates(tally: LabelTally) -> dict[str, int]:
    labels, counts = tally.values, tally.counts
    if len(labels) > MOST_LABELS_FOR_TYPOS:
        alike = labels.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\s_.,'’/-]+", "").is_duplicated()
        labels, counts = labels.filter(alike), pl.Series(counts).filter(alike).to_numpy()
    return dict(zip(labels.to_list(), counts.tolist(), strict=True))


def _group(labels: list[str], counts: dict[str, int], clear: bool) -> Variants:
    return Variants(labels, sum(counts[label] for label in labels[1:]), clear)


def _is_safe(key: str, labels: list[str], counts: dict[str, int]) -> bool:
    """In a very short label, case or a mark may be the meaning: mW and MW, Aa and AA, NA and N/A."""
    trimmed = {label.strip() for label in labels}
    if len(key) > 2 or len(trimmed) == 1:
        return True
    if len({label.casefold() for label in trimmed}) > 1 or any(_UNIT_CASE.match(label) for label in trimmed):
        return False
    return key in ("no", "ok") or 10 * counts[labels[1]] <= counts[labels[0]]


def _typos(counts: dict[str, int]) -> list[Variants]:
    """Rare labels one slip away from a common one. Never clear, since only a person knows Marin from Martin."""
    rarest = min(counts.values(), default=0)
    groups = []
    for label, count in counts.items():
        if count < 20 * rarest:
            continue
        rare = [other for other, seen in counts.items() if 20 * seen <= count and _is_slip(label, other)]
        groups.append(_group([label, *rare], counts, clear=False))
    return groups


def _is_slip(label: str, other: str) -> bool:
    """One letter dropped, added or swapped inside a long word. A changed letter often makes another real word."""
    if abs(len(label) - len(other)) > 1:
        return False
    label, other = label.casefold(), other.casefold()
    return other in _slips(label) or label in _slips(other)


def _slips(label: str) -> set[str]:
    slips = set()
    for word in _LONG_WORD.finditer(label):
        for at in range(word.start() + 1, word.end() - 1):
            slips.add(label[:at] + label[at + 1 :])
            slips.add(label[:at] + label[at + 1] + label[at] + label[at + 2 :])
    return slips
