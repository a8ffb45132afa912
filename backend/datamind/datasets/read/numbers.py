"""Reads numbers as people write them: with either decimal mark, thousands marks, signs and units."""

from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from datamind.datasets.read.rule import Rule, name_suggests

Mark = Literal[".", ","]

# What is left of a pound or euro sign in a file that once went through the wrong encoding.
GARBLED_SIGN = r"Â£|â‚¬|^[\ufffdœ?]"
UNIT = (
    rf"{GARBLED_SIGN}|"
    r"(?:US|AU|CA|NZ|HK|MX|[ACRS])?\p{Sc}|%|‰|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|CZK|RUB|ZAR)\b"
    r"|(?:kr\.?|zł|Kč|Ft|руб\.?|円|元|kg|mg|lbs?|km/h|km|cm|mm|ml|mph|kWh|°C|°F|\sg)$|^(?:Rs\.?|kr\.?)\s"
)
CODE_WORDS = "id|code|icd|zip|zipcode|postcode|postal|phone|telephone|tel|mobile|fax|isbn|sku|ssn|ticket|ref"
LOOKALIKES = dict(zip("０１２３４５６７８９．，－＋−–’\u00a0\u202f\u2009", "0123456789.,-+--'   ", strict=True))
# In a column of whole numbers these show codes: a leading zero, or the plus of a phone number.
CODE = r"^\s*(?:0\d+|\+\d{9,})\s*$"
FRACTION_DOUBT = "1.234 was read as a fraction. If it is over a thousand, give --decimal ','."


@dataclass(frozen=True)
class NumberFormat:
    mark: Mark = "."
    whole: bool = False
    # Whether there is more to the values than digits, a sign and the decimal mark.
    dressed: bool = False
    unit: str | None = None

    def parse(self, values: pl.Series) -> pl.Series:
        numbers = self._plain(values)
        if self.dressed and numbers.null_count() > values.null_count():
            rest = (numbers.is_null() & values.is_not_null()).arg_true()
            numbers = numbers.scatter(rest, self._undress(values.gather(rest)))
        return numbers

    def _plain(self, values: pl.Series) -> pl.Series:
        if self.whole:
            numbers = values.cast(pl.Int64, strict=False)
            padded = values.str.starts_with("0") & (values.str.len_bytes() > 1)
            return numbers.set(padded, None) if padded.any() else numbers
        if self.mark == ",":
            # A point is a thousands mark here, so it must not get through as a decimal one.
            values = values.str.replace(".", "x", literal=True).str.replace(",", ".", literal=True)
        return finite(values.cast(pl.Float64, strict=False))

    def _undress(self, values: pl.Series) -> pl.Series:
        text = values.str.replace_many(LOOKALIKES).str.strip_chars()
        if self.unit:
            unit = pl.escape_regex(self.unit)
            # An accounting format shows zero as a dash beside the currency sign.
            text = text.str.replace(rf"^{unit}\s*-$|^-\s*{unit}$", "0")
            text = text.str.replace(rf"^([-+(]?)\s*{unit}\s*|\s*{unit}([-)]?)$", "${1}${2}")
        text = text.str.replace(r"^\(\s*([^-+].*?)\s*\)$|^([^-+].*?)\s*-$|^-\s+(.*)$", "-${1}${2}${3}")
        point, group = (r"\.", ",") if self.mark == "." else (",", r"\.")
        # The last form is Indian: 12,34,567.
        grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:[ ']\d{{3}})+)|[1-9]\d?(?:,\d\d)+{group}\d{{3}}"
        fraction = "" if self.whole else rf"(?:{point}\d*)?(?:[eE][-+]?\d+)?"
        valid = text.str.contains(rf"^[-+]?(?:{grouped}|\d*){fraction}$")
        return self._plain(text.str.replace_all(rf"[{group} ']", "")).set(~valid, None)


def finite(numbers: pl.Series) -> pl.Series:
    fine = numbers.is_finite()
    return numbers if fine.all() else numbers.set(~fine, None)


def are_codes(values: pl.Series, name: str) -> bool:
    """Whether these are digits that a number would spoil: zeros in front, or too many for 64 bits."""
    if name_suggests(name, CODE_WORDS) and values.str.contains(r"^0\d|^\+|\d \d").any():
        return True
    if not values.str.contains(r"^\s*[-+]?\d[\d ]*$").all():
        return False
    digits = values.str.strip_chars()
    too_long = (digits.str.len_bytes() > 18) & digits.cast(pl.Int64, strict=False).is_null()
    spaced = digits.str.contains(r"^\d{3} \d{3} \d{3}$").all()
    return values.str.contains(CODE).any() or too_long.any() or spaced


def plain_number_rule(values: pl.Series) -> Rule | None:
    """The rule for numbers as a program writes them, if they can be nothing else."""
    if values.str.contains(r"^(?:0|-?[1-9][0-9]{0,17})$").all():
        return Rule(NumberFormat(whole=True).parse)
    plain = values.str.contains(r"^-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]+)?$").all()
    if plain and values.str.contains(r"\.(?:\d\d?|\d{4,})$").any():
        return Rule(NumberFormat().parse, convention="point")
    return None


def number_rules(values: pl.Series, marks: tuple[Mark, ...], separator: str | None) -> list[Rule]:
    """The likeliest first of the readings that fit the most values: two, if the marks could be either kind."""
    if not NumberFormat(whole=True).parse(values).has_nulls():
        return [Rule(NumberFormat(whole=True).parse)]
    formats = [_format(values, mark) for mark in marks]
    readings = [form.parse(values) for form in formats]
    fewest = min(reading.null_count() for reading in readings)
    if fewest and not (either := _either_mark(formats[0].unit)).parse(values).has_nulls():
        return [either]
    formats = [form for form, reading in zip(formats, readings, strict=True) if reading.null_count() == fewest]
    if not values.str.contains("[.,]").any():
        return [replace(_rule(formats[0], values), convention=None)]
    rules = [_rule(form, values) for form in formats]
    if len(rules) == 1:
        return rules

    point, comma = rules
    if formats[0].unit in ("$", "£"):
        return [point]
    if values.str.contains(",", literal=True).any():
        if separator == ";":
            return [
                replace(comma, doubt="1,234 was read as a fraction. If it is over a thousand, give --decimal '.'."),
                point,
            ]
        doubt = "1,234 was read as over a thousand. If it is a fraction, give --decimal ','."
        return [replace(point, doubt=None if separator == "," else doubt), comma]
    # Three decimals are ordinary, but a program that writes 850 does not write 1.200 for a fraction.
    mixed = not values.str.contains(".", literal=True).all()
    if mixed and separator == ";" and values.str.contains(".", literal=True).sum() > 2:
        return [
            replace(comma, doubt="1.234 was read as over a thousand. If it is a fraction, give --decimal '.'."),
            point,
        ]
    suspect = separator == ";" or (mixed and values.str.contains(r"\.\d\d0").any())
    return [replace(point, doubt=FRACTION_DOUBT if suspect else None), comma]


def units_of(values: pl.Series) -> list[str]:
    """The currency signs and units beside the numbers, the most common first."""
    units = values.str.strip_chars().str.extract(f"({UNIT})").drop_nulls().str.strip_chars().alias("unit")
    return units.value_counts().sort("count", "unit", descending=True)["unit"].to_list()


def _either_mark(unit: str | None) -> Rule:
    """For a column that two people filled in. A value such as 1,234, which the two would read differently, is out."""

    def parse(values: pl.Series) -> pl.Series:
        point, comma = (NumberFormat(mark, dressed=True, unit=unit).parse(values) for mark in (".", ","))
        return point.fill_null(comma).set(point != comma, None)

    removed = f", and the sign {unit!r} removed" if unit else ""
    return Rule(parse, f"read as numbers, with both the point and the comma as decimal marks{removed}.")


def _format(values: pl.Series, mark: Mark) -> NumberFormat:
    plain = NumberFormat(mark)
    if not plain.parse(values).has_nulls():
        return plain
    dressed = NumberFormat(mark, dressed=True, unit=next(iter(units_of(values)), None))
    whole = replace(dressed, whole=True)
    return whole if whole.parse(values).null_count() == dressed.parse(values).null_count() else dressed


def _rule(form: NumberFormat, values: pl.Series) -> Rule:
    traits = {
        "a decimal comma (--decimal)": form.mark == "," and values.str.contains(",", literal=True).any(),
        "thousands marks (--decimal)": form.dressed
        and values.str.contains(rf"\d[{',' if form.mark == '.' else '.'}\s'’]\d").any(),
        "negatives in brackets or with the minus last": form.dressed and values.str.contains(r"\(.*\d|\d.*-\s*$").any(),
        f"the sign {form.unit!r} removed": form.unit not in (None, "%"),
        "percentages as written, so that 45% is 45": form.unit == "%",
    }
    found = [trait for trait, present in traits.items() if present]
    bare = form.unit == "%" and (values.str.contains("[1-9]") & ~values.str.contains("%")).any()
    return Rule(
        form.parse,
        note=f"read as numbers, with {' and '.join(found)}." if found else None,
        warning="only some values have a percent sign. Check their scale, or give --column-type." if bare else None,
        convention="point" if form.mark == "." else "comma",
    )
