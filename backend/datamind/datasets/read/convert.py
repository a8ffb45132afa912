"""Applies a column's rule to each batch, and keeps count of what did not fit."""

from dataclasses import dataclass, field

import polars as pl

from datamind.datasets.read.missing import INFINITY, MARKER, WRITTEN_BY_PROGRAMS
from datamind.datasets.read.options import ReadOptions
from datamind.datasets.read.plan import Column
from datamind.datasets.read.remarks import Remarks, quoted
from datamind.methods.words import count

MOST_MISFITS = 1_000


@dataclass
class Converter:
    column: Column
    options: ReadOptions
    gaps: set[str] = field(default_factory=set)
    infinite: bool = False
    misfits: list[str] = field(default_factory=list)
    misfit_count: int = 0
    rival_refuted: bool = False

    def convert(self, values: pl.Series) -> pl.Series:
        column = self.column
        if column.forced:
            values = values.cast(pl.String)
        if self.options.missing:
            text = values.cast(pl.String).str.strip_chars()
            if (named := text.is_in(self.options.missing)).any():
                self._record_gaps(text.filter(named))
                values = values.clone().scatter(named.arg_true(), None)
        parsed = column.rule.parse(values)
        if parsed.null_count() > values.null_count():
            self._account_for(values.filter(parsed.is_null()).drop_nulls().cast(pl.String))
        if column.rival and not self.rival_refuted:
            self.rival_refuted = column.rival.parse(values).null_count() > parsed.null_count()
        return parsed

    def report(self, remarks: Remarks) -> None:
        name, rule = self.column.name, self.column.rule
        if name is None:
            return
        if rule.note:
            remarks.note(rule.note, name)
        if rule.warning:
            remarks.warn(rule.warning, name)
        if rule.doubt and self.column.rival and not self.rival_refuted:
            remarks.warn(rule.doubt, name)
        if words := sorted(word for word in self.gaps if word):
            remarks.note(f"read {quoted(words)} as missing (--not-missing).", name)
        if self.infinite:
            remarks.warn("infinite values count as missing. To keep them as text, give --column-type.", name)
        if self.misfit_count:
            lost = f"{count(self.misfit_count, 'value')} ({quoted(dict.fromkeys(self.misfits), 3)})"
            remarks.warn(f"{lost} did not fit the type given with --column-type, and became missing.", name)

    def _account_for(self, lost: pl.Series) -> None:
        text = lost.str.strip_chars()
        gap = text.str.contains(MARKER) if self.column.rule.markers else text.is_in(["", *WRITTEN_BY_PROGRAMS])
        gap &= ~text.is_in(self.options.not_missing)
        self._record_gaps(text.filter(gap))
        self.infinite |= text.filter(gap).str.contains(f"(?i)^{INFINITY}$").any()
        misfits = lost.filter(~gap)
        self.misfit_count += len(misfits)
        if len(self.misfits) < MOST_MISFITS:
            self.misfits += misfits.unique(maintain_order=True).head(MOST_MISFITS // 5).to_list()

    def _record_gaps(self, words: pl.Series) -> None:
        self.gaps.update(words.unique().head(20))
