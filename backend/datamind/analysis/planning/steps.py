"""The preparation steps of a plan. Each gives its line of the script, its plain words and the columns it reads."""

from typing import Annotated, Literal

from pydantic import Field

from datamind.analysis.planning.expressions import Col, Condition, Const, Expression, Part, Value, literal
from datamind.methods.words import capital, listing, noun


class Filter(Part):
    kind: Literal["filter"] = "filter"
    condition: Condition

    def code(self) -> str:
        return f"df = df[{self.condition.code()}]"

    def words(self) -> str:
        return f"Kept the rows where {self.condition.words()}."

    def reads(self) -> list[str]:
        return self.condition.reads()


class Derive(Part):
    kind: Literal["derive"] = "derive"
    name: str
    expression: Expression

    def code(self) -> str:
        return f"df[{literal(self.name)}] = {self.expression.code()}"

    def words(self) -> str:
        if self.name in self.reads():
            return f"Took {self.expression.words()}."
        return f"{capital(noun(self.name))} is {self.expression.words()}."

    def reads(self) -> list[str]:
        return self.expression.reads()


class ColumnStep(Part):
    column: str

    def reads(self) -> list[str]:
        return [self.column]

    def _source(self) -> str:
        return Col(column=self.column).code()


class Impute(ColumnStep):
    kind: Literal["impute"] = "impute"
    filler: Literal["mean", "median", "mode"] | Const
    by: str | None = None

    def code(self) -> str:
        source = self._source()
        if isinstance(self.filler, Const):
            filler = self.filler.code()
        elif self.by:
            filler = f"{source}.groupby(df[{literal(self.by)}]).transform({literal(self.filler)})"
        else:
            filler = f"{source}.{self.filler}(){'[0]' if self.filler == 'mode' else ''}"
        return f"{source} = {source}.fillna({filler})"

    def words(self) -> str:
        filler = self.filler.words() if isinstance(self.filler, Const) else f"its {self.filler}"
        return f"Filled the gaps in {noun(self.column)} with {filler}{f' for each {noun(self.by)}' if self.by else ''}."

    def reads(self) -> list[str]:
        return [self.column, *([self.by] if self.by else [])]


class Scale(ColumnStep):
    kind: Literal["scale"] = "scale"
    to: Literal["range", "standard"]
    population: bool = True

    def code(self) -> str:
        source = self._source()
        if self.to == "range":
            return f"{source} = ({source} - {source}.min()) / ({source}.max() - {source}.min())"
        return f"{source} = ({source} - {source}.mean()) / {source}.std(ddof={int(not self.population)})"

    def words(self) -> str:
        return f"Scaled {noun(self.column)} {'by its range' if self.to == 'range' else 'to z-scores'}."


class Cap(ColumnStep):
    """Pull the values beyond a bound back to it. The bounds are figures or, with `percentiles`, those of the column."""

    kind: Literal["cap"] = "cap"
    lower: float | None = None
    upper: float | None = None
    percentiles: bool = False

    def code(self) -> str:
        source = self._source()
        bounds = [
            f"{side}={source}.quantile({bound / 100:g})" if self.percentiles else f"{side}={bound!r}"
            for side, bound in self._bounds().items()
        ]
        return f"{source} = {source}.clip({', '.join(bounds)})"

    def words(self) -> str:
        bounds = [f"{'percentile ' * self.percentiles}{bound:.12g}" for bound in self._bounds().values()]
        verb = "Raised the lowest values of" if self.upper is None else "Capped"
        return f"{verb} {noun(self.column)} {'to' if self.upper is None else 'at'} {listing(bounds)}."

    def _bounds(self) -> dict[str, float]:
        return {side: bound for side, bound in (("lower", self.lower), ("upper", self.upper)) if bound is not None}


class Encode(ColumnStep):
    kind: Literal["encode"] = "encode"
    # Each label's number. Without these, the labels are numbered in sorted order.
    codes: tuple[tuple[str, int | float], ...] = ()

    def code(self) -> str:
        source = self._source()
        if self.codes:
            pairs = ", ".join(f"{literal(label)}: {literal(code)}" for label, code in self.codes)
            return f"{source} = {source}.astype(object).map({{{pairs}}})"
        return f'{source} = {source}.astype("category").cat.codes.where({source}.notna())'

    def words(self) -> str:
        if self.codes:
            return f"Coded {noun(self.column)} as {listing([f'{code} for {label}' for label, code in self.codes])}."
        return f"Numbered the values of {noun(self.column)} from zero, in sorted order."


class RemoveOutliers(ColumnStep):
    kind: Literal["remove_outliers"] = "remove_outliers"
    rule: Literal["iqr", "zscore"] = "iqr"
    threshold: float = 1.5
    population: bool = True
    # With this, the rows stay and only their values go.
    replacement: Literal["mean", "median", "nearest bound"] | None = None

    def code(self) -> str:
        arguments = f"{literal(self.column)}, rule={literal(self.rule)}, threshold={self.threshold:g}"
        arguments += "" if self.population else ", population=False"
        kept, source = f"methods.without_outliers(df, {arguments})", self._source()
        if self.replacement == "nearest bound":
            found = f"found = methods.outliers(df, {arguments})"
            return f'{found}\n{source} = {source}.clip(found["lower_bound"], found["upper_bound"])'
        if self.replacement:
            return f"{source} = {source}.where(df.index.isin({kept}.index), {source}.{self.replacement}())"
        return f"df = {kept}"

    def words(self) -> str:
        reach = "interquartile ranges beyond the quartiles"
        if self.rule == "zscore":
            reach = f"{'' if self.population else 'sample '}standard deviations from the mean"
        if self.replacement:
            return f"Put the {self.replacement} in place of each {noun(self.column)} over {self.threshold:g} {reach}."
        return f"Removed the rows whose {noun(self.column)} is over {self.threshold:g} {reach}."


class DropDuplicates(Part):
    kind: Literal["drop_duplicates"] = "drop_duplicates"

    def code(self) -> str:
        return "df = df.drop_duplicates()"

    def words(self) -> str:
        return "Removed repeated rows."

    def reads(self) -> list[str]:
        return []


class DropIncomplete(Part):
    kind: Literal["drop_incomplete"] = "drop_incomplete"

    def code(self) -> str:
        return "df = df.dropna()"

    def words(self) -> str:
        return "Removed the rows that have a gap in any column."

    def reads(self) -> list[str]:
        return []


class Group(Part):
    """One row for each group, holding a statistic of a column or, without a column, the number of rows."""

    kind: Literal["group"] = "group"
    by: tuple[str, ...]
    name: str
    column: str | None = None
    statistic: Literal["sum", "mean", "nunique"] = "sum"

    def code(self) -> str:
        figure = f"[{literal(self.column)}].{self.statistic}()" if self.column else ".size()"
        return f"df = df.groupby({literal(self.by)}, observed=True){figure}.reset_index(name={literal(self.name)})"

    def words(self) -> str:
        verb = {"sum": "Added up", "mean": "Averaged", "nunique": "Counted the different values of"}[self.statistic]
        figure = f"{verb} {noun(self.column)}" if self.column else "Counted the rows"
        return f"{figure} for each {listing([noun(name) for name in self.by])}."

    def reads(self) -> list[str]:
        return [*self.by, *([self.column] if self.column else [])]


Direction = Literal["rise", "fall", "change"]


class Change(Part):
    """One row for each group that moved in `direction`, holding how far its figure moved from `start` to `end`."""

    kind: Literal["change"] = "change"
    name: str
    by: str
    # Without a column, the figure is the number of rows.
    column: str | None
    statistic: str
    period: str
    start: Value
    end: Value
    direction: Direction
    in_percent: bool = False

    def code(self) -> str:
        figure = ".size().unstack(fill_value=0)"
        if self.column:
            figure = f"[{literal(self.column)}].agg({literal(self.statistic)}).unstack()"
        start, end = f"levels[{literal(self.start)}]", f"levels[{literal(self.end)}]"
        moved = {"rise": f"{end} - {start}", "fall": f"{start} - {end}", "change": f"({end} - {start}).abs()"}
        distance = moved[self.direction]
        if self.in_percent:
            distance = f"100 * ({distance}) / {start}.where({start} > 0)"
        kept = "moved.dropna()" if self.direction == "change" else "moved[moved > 0]"
        return (
            f"levels = df.groupby({literal([self.by, self.period])}, observed=True){figure}\n"
            f"moved = {distance}\n"
            f"df = {kept}.reset_index(name={literal(self.name)})"
        )

    def words(self) -> str:
        figure = f"the {self.statistic} of {noun(self.column)}" if self.column else "the number of rows"
        kept = "" if self.direction == "change" else f" that had a {self.direction}"
        how = f"{'percentage ' * self.in_percent}{self.direction}"
        return f"Took the {how} in {figure} from {self.start} to {self.end}, for each {noun(self.by)}{kept}."

    def reads(self) -> list[str]:
        return [self.by, self.period, *([self.column] if self.column else [])]


class Rank(ColumnStep):
    """Keep the rows with the highest or lowest values. Those that tie for the very top all stay."""

    kind: Literal["rank"] = "rank"
    count: int
    order: Literal["highest", "lowest"]

    def code(self) -> str:
        function = "nlargest" if self.order == "highest" else "nsmallest"
        ties = ', keep="all"' if self.count == 1 else ""
        return f"df = df.{function}({self.count}, {literal(self.column)}{ties})"

    def words(self) -> str:
        rows = "row" if self.count == 1 else f"{self.count} rows"
        return f"Kept the {rows} with the {self.order} {noun(self.column)}."


# These change the values of one column, and keep its name.
Treatment = Impute | Scale | Cap | RemoveOutliers

Step = Annotated[
    Filter
    | Derive
    | Impute
    | Scale
    | Cap
    | Encode
    | RemoveOutliers
    | DropDuplicates
    | DropIncomplete
    | Group
    | Change
    | Rank,
    Field(discriminator="kind"),
]
