"""Which columns, labels and kinds of question a goal's words point to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from datamind.datasets.profile import Column
from datamind.datasets.profile.headings import MONEY, parse_heading
from datamind.methods.stemming import stem
from datamind.methods.words import vocabulary

_WORD = re.compile(r"[^\W_]+")
_FILLER = vocabulary("a an and at by for from in is it no of on or other per the to with yes all any none not new")
# These mention time without being about how long something takes.
_CLOCK_PHRASE = re.compile(r"\b(?:over|through|with|across|in) time\b|\btime (?:window|period|series|frame)s?\b", re.I)
_INTENTS = {
    "trend": "trend increase decrease rise fall grow growth decline change drift evolve",
    "spike": "spike peak surge burst anomaly anomalous unusual sudden drop dip outage",
    "seasonality": "season seasonal seasonality cycle cyclical weekday weekend weekly hourly",
    "counts": "distribution imbalance uneven share mix breakdown common frequent",
    "compare_groups": "compare comparison differ difference across vary variation discrepancy gap uneven",
    "association": "across vary associate association depend",
    "correlation": "relationship relate correlate correlation influence affect depend",
    "drivers": "driver drive factor why reason explain predict contribute determine",
    "segments": "segment who where concentrate",
}
_SPANS = "time duration delay wait turnaround speed fast quick slow swift long late period"
_VOLUMES = "number volume count many frequency workload demand traffic"
_SALES = "revenue sales turnover takings sell selling"
_BUSY = re.compile(r"\bbus(?:y|ier|iest)\b|\b(?:peak|rush) (?:hour|time|day)", re.I)
_SHORT_FORMS = vocabulary("pop temp exp max min lat lon rev freq vol dist cat prod cust loc perc precip")
_LABEL_INTEREST = 0.8
_SYNONYM_INTEREST = 0.7


@dataclass(frozen=True)
class Goal:
    text: str
    stems: frozenset[str]

    @property
    def is_about_spans(self) -> bool:
        return not _stems(_WORD.findall(_CLOCK_PHRASE.sub("", self.text))).isdisjoint(_stems(_SPANS.split()))

    @property
    def is_about_volume(self) -> bool:
        return self._uses(_VOLUMES.split())

    @property
    def is_about_sales(self) -> bool:
        return self._uses(_SALES.split())

    @property
    def is_about_busy_times(self) -> bool:
        return bool(_BUSY.search(self.text))

    def asks_for(self, method: str) -> bool:
        return self._uses(_INTENTS.get(method, "").split()) or (method == "trend" and "over time" in self.text.lower())

    def interest_in(self, column: Column) -> float:
        """From 0 to 1: by the column's name, by one of its labels, or by another word for money."""
        labels = (top.value for top in column.top_values if column.role == "category")
        labelled = any(self.names_label(label) for label in labels)
        money = column.role == "measure" and parse_heading(column.name).has(MONEY) and self._uses(MONEY)
        return max(self.interest_in_name(column.name), _LABEL_INTEREST * labelled, _SYNONYM_INTEREST * money)

    def interest_in_name(self, name: str) -> float:
        if len(name) > 1 and self._quotes(name):
            return 1.0
        # Numbered columns share their words, so only the whole name singles one out.
        return self._share_of(parse_heading(name).words) * (0.7 if re.search(r"\d", name) else 1)

    def names_label(self, label: object) -> bool:
        if not isinstance(label, str):
            return False
        # A short code counts only as it is written: IT is a department, and "it" is not.
        if len(label) <= 2:
            return len(label) == 2 and label.isupper() and label in _WORD.findall(self.text)
        parts = [part for part in _WORD.findall(label.lower()) if part not in _FILLER and not part.isdigit()]
        return bool(parts) and _stems(parts) <= self.stems

    def _quotes(self, name: str) -> bool:
        return name.lower() not in _FILLER and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", self.text, re.I))

    def _share_of(self, words: Iterable[str]) -> float:
        stems = _stems(word for word in words if word not in _FILLER and len(word) > 1)
        found = sum(self._has(each) for each in stems)
        return found / len(stems) if found else 0.0

    def _has(self, root: str) -> bool:
        """Headings abbreviate, as in `temp` and `pop`, and some scripts put no spaces between words."""
        if not root.isascii():
            return root in self.text.lower()
        return root in self.stems or (root in _SHORT_FORMS and any(each.startswith(root) for each in self.stems))

    def _uses(self, words: Iterable[str]) -> bool:
        return not self.stems.isdisjoint(_stems(words))


def read_goal(text: str | None) -> Goal:
    return Goal(text or "", _stems(_WORD.findall(text or "")))


def _stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(stem(word.lower()) for word in words)
