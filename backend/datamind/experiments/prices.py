"""What tokens cost, by the user's own prices."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from datamind.errors import InvalidSetting
from datamind.experiments.trial import Call


@dataclass(frozen=True)
class Price:
    """For a million tokens, in any one currency."""

    prompt: float
    completion: float
    cached: float


Prices = Mapping[str, Price]


def parse_prices(given: Sequence[str]) -> dict[str, Price]:
    prices = {}
    for text in given:
        spec, _, figures = text.rpartition("=")
        try:
            amounts = [float(figure) for figure in figures.split(",")]
        except ValueError:
            amounts = []
        if not spec.strip() or len(amounts) not in (2, 3) or not all(0 <= amount < math.inf for amount in amounts):
            raise InvalidSetting(
                f"--price cannot be {text!r}. Give a model and what a million tokens in and out cost, "
                "as in groq:NAME=0.15,0.60. A third figure is for cached tokens."
            )
        prices[spec.strip()] = Price(amounts[0], amounts[1], amounts[2] if len(amounts) == 3 else amounts[0])
    return prices


def cost(calls: Iterable[Call], prices: Prices) -> float | None:
    """None where a price is missing, since an unknown cost is not a cost of nothing."""
    total = 0.0
    for call in calls:
        if not (price := prices.get(call.model)):
            return None
        total += (call.prompt_tokens - call.cached_tokens) * price.prompt + call.cached_tokens * price.cached
        total += call.completion_tokens * price.completion
    return total / 1e6 if prices else None
