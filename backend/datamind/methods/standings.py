"""Groups ranked by one number each: who leads, in words, facts and bars."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from datamind.methods import columns, ties, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.columns import Floats, Groups, Ints
from datamind.methods.result import MAX_GROUPS

ORDERS = ("highest", "lowest")
_FEW_IN_GROUP = 5
_MAX_NAMED = 10


@dataclass(frozen=True)
class Standings:
    """`results` is indexed by the groups' codes. `ranked` holds the codes that have one, and `name` says what it is."""

    groups: Groups
    results: Floats
    ranked: Ints
    name: str
    order: str

    @property
    def digits(self) -> int:
        return words.digits_to_tell_apart(self.results[[*self.ranked[:2], self.ranked[-1]]])

    def level_with(self, place: int) -> Ints:
        """The group in this place, and those that tie with it."""
        return np.sort(self.ranked[columns.tied(self.results[self.ranked], self.results[self.ranked[place]])])

    def wording(self, amount: Callable[[float], str], top: int | None = None) -> tuple[str, str]:
        """The headline and the sentence."""
        groups, ranked, name, by = self.groups, self.ranked, self.name, words.noun(self.groups.column)
        first, last, best = self.level_with(0), self.level_with(-1), amount(self.results[ranked[0]])
        if len(ranked) == 1:
            headline = f"The {name} for {groups.phrase(ranked[0])} is {best}"
            return headline, f"{headline}. There is no other value of {by} to compare it with."
        if len(first) == len(ranked):
            sentence = f"The {name} is {best} for each of the {len(ranked):,} values of {by}."
            return f"The {name} is the same for every {by}", sentence

        title = {order: f"{order} {name}" for order in ORDERS}
        if name.startswith("number of"):
            title = {"highest": name.replace("number of", "most", 1), "lowest": name.replace("number of", "fewest", 1)}
        headline = f"{self._who(first)} the {title[self.order]}"
        if top and top > 1:
            named = ranked[: min(top, _MAX_NAMED)]
            leaders = [f"{groups.phrase(code)} ({amount(self.results[code])})" for code in named]
            sentence = f"By {name}, {self.order} first, the ranking starts with {words.listing(leaders)}."
            if top < len(ranked) and ranked[top] in self.level_with(top - 1):
                sentence += f" The next, {groups.phrase(ranked[top])}, ties for the last place."
            return headline, sentence
        sentence = f"{headline}, at {best}"
        if len(first) == 1 and len(ranked) > 2 and len(self.level_with(1)) == 1:
            sentence += f", followed by {groups.phrase(ranked[1])} at {amount(self.results[ranked[1]])}"
        worst = amount(self.results[ranked[-1]])
        return headline, f"{sentence}. {self._who(last)} the {title[self._opposite].split()[0]}, at {worst}."

    def facts(self, key: str, top: int | None = None) -> dict[str, object]:
        groups, ranked, first, last = self.groups, self.ranked, self.level_with(0), self.level_with(-1)
        facts: dict[str, object] = {
            "group": ties.fact(groups, first),
            "value": self.results[ranked[0]],
            "top_groups": ", ".join(groups.text(code) for code in ranked[:top]) if top else None,
            f"{self._opposite}_group": ties.fact(groups, last),
            f"{self._opposite}_value": self.results[ranked[-1]],
            "second_group": groups.value(ranked[1]) if len(first) == 1 and len(ranked) > 2 else None,
            "last_of_top": ties.fact(groups, self.level_with(top - 1)) if top and top <= len(ranked) else None,
            "groups": len(ranked),
            "ties": len(first) if len(first) > 1 else None,
            f"{self._opposite}_ties": len(last) if len(last) > 1 else None,
        }
        return facts | {f"{key}[{groups.text(code)}]": self.results[code] for code in ranked[:MAX_GROUPS]}

    def check_leader(self, caveats: Caveats, sizes: Ints) -> None:
        """Small groups reach the extremes of an average by chance."""
        code = self.ranked[0]
        if sizes[code] < min(_FEW_IN_GROUP, sizes.max()):
            text = f"The figure for {self.groups.phrase(code)} rests on only {words.count(sizes[code], 'row')}."
            caveats.add("small_sample", text, group_rows=sizes[code])

    def draw(self, figure: Figure, x_label: str, note: Callable[[float], str], suffix: str = "") -> None:
        shown, by = self.ranked[: ranking.MAX_BARS], self.groups.column
        pause = "," if " where " in self.name else ""
        heading = f"{self.name}{pause} by {words.noun(by)}{frame.part(len(shown), len(self.ranked), self.order)}"
        axes = frame.start(figure, "bar", heading, x_label, words.label(by))
        values = self.results[shown].tolist()
        ranking.bars(axes, [self.groups.text(code) for code in shown], values, list(map(note, values)), suffix)

    @property
    def _opposite(self) -> str:
        return "lowest" if self.order == "highest" else "highest"

    def _who(self, codes: Ints) -> str:
        return words.capital(f"{ties.phrase(self.groups, codes)} {'has' if len(codes) == 1 else 'tie for'}")


def rank(groups: Groups, results: Floats, name: str, order: str) -> Standings:
    """Rank the groups whose result is not NaN."""
    usable = np.flatnonzero(np.isfinite(results))
    if not len(usable):
        raise ValueError(f"No value of {groups.column!r} has enough rows for the {name}. Group by another column.")
    ranked = usable[np.argsort(results[usable] * (-1 if order == "highest" else 1), kind="stable")]
    return Standings(groups, results, ranked, name, order)
