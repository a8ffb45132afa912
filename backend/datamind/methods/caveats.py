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

    def still_open(self, rows: int, total: int, end: str) -> None:
        """Note the rows that have begun and not ended, in the caveat on missing data if there is one."""
        if not rows or 100 * rows / total < NOTICEABLE_PERCENT:
            return
        said = [each.text for each in self.items if each.kind == "missing_data"]
        self.items = [each for each in self.items if each.kind != "missing_data"]
        text = (
            f'"{words.label(end)}" is empty in {words.count(rows, "row")}, which usually means still open. '
            "Slow cases are the likeliest to be open, so the true durations may be longer."
        )
        self.add("missing_data", " ".join([*said, text]), open_rows=rows)

    def few_rows(self, used: int) -> None:
        if used < FEW_ROWS:
            self.add("small_sample", f"This rests on only {words.count(used, 'row')}.", rows=used)
