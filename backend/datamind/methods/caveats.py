"""The reservations that go with a finding, and the facts that they quote."""

from dataclasses import dataclass, field

from datamind.methods import words
from datamind.methods.outcome import Caveat, CaveatKind

NOTICEABLE_PERCENT = 5
FEW_ROWS = 30


@dataclass
class Caveats:
    items: list[Caveat] = field(default_factory=list)
    facts: dict[str, object] = field(default_factory=dict)

    def add(self, kind: CaveatKind, text: str, **facts: object) -> None:
        self.items.append(Caveat(kind=kind, text=text))
        self.facts.update(facts)

    def left_out(self, used: int, total: int, subject: str = "The result") -> None:
        """Note it when a noticeable share of the rows could not be used."""
        lost = total - used
        share = 100 * lost / total
        if share >= NOTICEABLE_PERCENT:
            self.add(
                "missing_data",
                f"{subject} leaves out {words.count(lost, 'row')} ({words.percent(share)}) with no usable value.",
                rows_left_out=lost,
                rows_left_out_percent=share,
            )

    def few_rows(self, used: int) -> None:
        if used < FEW_ROWS:
            self.add("small_sample", f"This rests on only {words.count(used, 'row')}.", rows=used)
