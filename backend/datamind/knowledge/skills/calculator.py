"""Decimal arithmetic, by a parser that knows numbers, operators and a few functions, and nothing else."""

import decimal
import operator
from collections import deque
from collections.abc import Callable
from decimal import Decimal

from datamind.errors import InvalidSetting
from datamind.knowledge.skills.notation import tokens

_DIGITS = 100
# The last digits carry rounding errors, which would make 0 of floor(1/3*3).
_TRUSTED = decimal.Context(prec=90)
_MOST_EXACT_DIGITS = 40
_ROUNDED = decimal.Context(prec=15)
_DEEPEST = 50
_CONSTANTS = {"pi": Decimal("3.14159265358979323846264338327950288419716939937510"), "e": Decimal(1).exp(_TRUSTED)}
_SCALES = {"k": 3, "thousand": 3, "million": 6, "bn": 9, "billion": 9, "trillion": 12}


def _round(value: Decimal, places: Decimal = Decimal(0)) -> Decimal:
    if places != int(places):
        raise InvalidSetting(f"round takes a whole number of places, not {places}.")
    return value.scaleb(places).to_integral_value(decimal.ROUND_HALF_UP).scaleb(-places)


def _divide(one: Decimal, other: Decimal) -> Decimal:
    if not other:
        raise ZeroDivisionError
    return one / other


def _remainder(one: Decimal, other: Decimal) -> Decimal:
    """With the divisor's sign, as in a spreadsheet."""
    if not other:
        raise ZeroDivisionError
    return (one % other + other) % other


_PRODUCTS = {"*": operator.mul, "of": operator.mul, "/": _divide, "mod": _remainder, "%": _remainder}
_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "sqrt": lambda value: value.sqrt(),
    "ln": lambda value: value.ln(),
    "log": lambda value, base=Decimal(10): _divide(_finite(value.ln()), _finite(base.ln())),
    "log10": lambda value: value.log10(),
    "log2": lambda value: value.ln() / Decimal(2).ln(),
    "exp": lambda value: value.exp(),
    "pow": operator.pow,
    "abs": abs,
    "round": _round,
    "floor": lambda value: value.to_integral_value(decimal.ROUND_FLOOR),
    "ceil": lambda value: value.to_integral_value(decimal.ROUND_CEILING),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values, Decimal(0)),
    **dict.fromkeys(("mean", "average"), lambda *values: sum(values, Decimal(0)) / len(values)),
}


def calculate(expression: str) -> Decimal:
    """Exact if the result has up to 40 digits, and otherwise rounded to 15."""
    try:
        with decimal.localcontext(prec=_DIGITS, Emax=300, Emin=-300) as context:
            context.traps[decimal.Subnormal] = True
            value = _Parser(tokens(expression)).whole()
    except ZeroDivisionError as error:
        raise InvalidSetting(f"{expression} divides by zero.") from error
    except (decimal.Overflow, decimal.Subnormal) as error:
        raise InvalidSetting(f"{expression} is too large or too small. The limits are 1e300 and 1e-300.") from error
    except decimal.InvalidOperation as error:
        raise InvalidSetting(f"{expression} has no real value. Check its roots, logarithms and powers.") from error
    value = value.normalize(_TRUSTED) if value else Decimal(0)
    return value if len(value.as_tuple().digits) <= _MOST_EXACT_DIGITS else value.normalize(_ROUNDED)


def written(value: Decimal) -> str:
    return format(value, "f" if -10 < value.adjusted() < _MOST_EXACT_DIGITS else "e")


class _Parser:
    """Each method reads one level of precedence, from the loosest to the tightest."""

    def __init__(self, given: list[str]) -> None:
        self._ahead = deque([*given, "", ""])
        self._last = ""
        self._depth = 0

    def whole(self) -> Decimal:
        value = self._sum()
        self._expect("")
        return value

    def _sum(self) -> Decimal:
        total, all_percent = self._product()
        while sign := self._take("+", "-"):
            value, is_percent = self._product()
            if is_percent and not all_percent and total != 1:
                left, share = written(total.normalize(_ROUNDED)), f"{written((value * 100).normalize(_ROUNDED))}%"
                raise InvalidSetting(
                    f"{left} {sign} {share} does not say of what. "
                    f"For {share} of {left}, write {left} * (1 {sign} {share})."
                )
            total = total + value if sign == "+" else total - value
            total = total if total.adjusted() > value.adjusted() - _TRUSTED.prec + 5 or not value else Decimal(0)
            all_percent &= is_percent
        return total

    def _product(self) -> tuple[Decimal, bool]:
        """Also says whether it is a bare percentage."""
        value, sign = self._signed(), ""
        is_percent = self._last == "%"
        while self._ahead[0] in (*_PRODUCTS, "(", *_CONSTANTS, *_FUNCTIONS):
            if self._ahead[0] not in _PRODUCTS and sign == "/":
                raise InvalidSetting("It is unclear how much of this is the divisor. Add brackets, or a * sign.")
            sign = self._take(*_PRODUCTS) or "*"
            value, is_percent = _PRODUCTS[sign](value, self._signed()), False
        return value, is_percent

    def _signed(self) -> Decimal:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise InvalidSetting(f"This is nested more than {_DEEPEST} deep. Work it out in parts.")
        if sign := self._take("+", "-"):
            value = self._signed() if sign == "+" else -self._signed()
        else:
            value = self._scaled()
            value = _finite(_TRUSTED.plus(value) ** _TRUSTED.plus(self._signed())) if self._take("^") else value
        self._depth -= 1
        return value

    def _scaled(self) -> Decimal:
        value = self._atom()
        if scale := self._take(*_SCALES):
            value = value.scaleb(_SCALES[scale])
        # Between two numbers the sign means a remainder.
        if not (_is_number(self._ahead[1]) or self._ahead[1] == "(") and self._take("%"):
            value /= 100
        return value

    def _atom(self) -> Decimal:
        token = self._last = self._ahead.popleft()
        if _is_number(token):
            return +Decimal(token)
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if token in _FUNCTIONS:
            return self._call(token)
        if token != "(":
            raise _unexpected(token, "a number")
        value = self._sum()
        self._expect(")")
        return value

    def _call(self, name: str) -> Decimal:
        if self._take("("):
            values = [self._sum()]
            while self._take(","):
                values.append(self._sum())
            self._expect(")")
        else:
            values = [self._signed()]
        try:
            return _finite(_FUNCTIONS[name](*map(_TRUSTED.plus, values)))
        except TypeError as error:
            raise InvalidSetting(f"{name} does not take {len(values)} numbers.") from error

    def _take(self, *wanted: str) -> str:
        if self._ahead[0] not in wanted:
            return ""
        self._last = self._ahead.popleft()
        return self._last

    def _expect(self, wanted: str) -> None:
        if self._ahead[0] != wanted:
            raise _unexpected(self._ahead[0], "an operator or a closing bracket" if wanted else "an operator")
        self._take(wanted)


def _is_number(token: str) -> bool:
    return token.isascii() and token.removeprefix(".")[:1].isdigit()


def _finite(value: Decimal) -> Decimal:
    if not value.is_finite():
        raise decimal.InvalidOperation
    return value


def _unexpected(token: str, wanted: str) -> InvalidSetting:
    if not token:
        return InvalidSetting(f"The expression ends where {wanted} should be.")
    return InvalidSetting(
        f"Found {token!r} where {wanted} should be. Use numbers, + - * / ^ %, brackets and {', '.join(_FUNCTIONS)}."
    )
