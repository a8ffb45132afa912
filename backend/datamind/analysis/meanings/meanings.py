"""What a question's terms mean in one table."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from datamind.analysis.linking import Links, link
from datamind.analysis.linking.values import Labels
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.patterns import C, Match
from datamind.analysis.planning.expressions import Condition, all_of, literal
from datamind.analysis.planning.steps import Derive
from datamind.datasets.profile import Column, Profile
from datamind.knowledge.background import Note
from datamind.knowledge.background.terms import key_of, places_of

# Stands in a text for the rows of a term, and links to nothing. Its length tells which term.
_MARK = "zqzq"


@dataclass(frozen=True)
class Defined:
    """A term that is about this table. With neither `column` nor `conditions`, no plan can compute it."""

    term: str
    note: Note
    # The columns and figures that its meaning names.
    reads: Sequence[str]
    figures: Sequence[float] = ()
    steps: Sequence[Derive] = ()
    # What a formula's last step makes.
    column: Column | None = None
    conditions: Sequence[Condition] = ()
    # What its rows are a kind of: the "order" of a large order.
    noun: str = ""
    # A part of its formula that the table does not have.
    lacks: str = ""
    assumptions: Sequence[str] = ()

    @property
    def is_plannable(self) -> bool:
        return bool(self.column or self.conditions)

    @property
    def cited(self) -> str:
        return f'"{self.term}" ({self.note.source}: {self.note.text.rstrip(".")})'

    def hint(self) -> str:
        said = f"{literal(self.term)} means {literal(self.note.meaning)}." if self.note.kind == "definition" else ""
        steps = f"Start with: {'; '.join(step.code() for step in self.steps)}" if self.steps else ""
        rows = f"The {literal(self.term)} rows are: df[{all_of(self.conditions)}]" if self.conditions else ""
        return " ".join(filter(None, [said, steps, rows]))


@dataclass(frozen=True)
class Meanings:
    # Each comes after those that it builds on.
    defined: Sequence[Defined] = ()
    # The dictionary's lines that apply, and the column for each phrase that only they explain.
    lines: Sequence[Note] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def assumptions(self) -> list[str]:
        return [sentence for each in self.defined for sentence in each.assumptions]

    def hints(self) -> list[str]:
        """For a prompt, in which a document's words stand only as quotations."""
        described = (f"Column {literal(line.term)} is {literal(line.meaning)}." for line in self.lines)
        return [*described, *(each.hint() for each in self.defined)]

    def used(self, columns: Collection[str], *, were_shown: bool) -> list[Note]:
        """The notes behind an answer. A plan needs a dictionary's line only to link words; a model reads it anyway."""
        lines = [line for line in self.lines if line.term in columns]
        needed = [line for line in lines if were_shown or line.term in self.aliases.values()]
        return list(dict.fromkeys([*(each.note for each in self.defined), *needed]))

    def profile(self, table: Profile) -> Profile:
        """The table with each formula's column, which takes the place of one that has its name."""
        made = {each.column.name: each.column for each in self.defined if each.column}
        columns = {column.name: column for column in table.columns} | made
        return table.model_copy(update={"columns": list(columns.values())})

    def without_terms(self, text: str, table: Profile) -> str:
        """The text as far as it speaks of the table's own columns, each under its own name."""
        for (start, end), _ in reversed(self.places(text, table)):
            text = f"{text[:start]}it{text[end:]}"
        for (start, end), phrase in reversed(places_of(self.aliases, text).items()):
            text = f"{text[:start]}{self.aliases[phrase]}{text[end:]}"
        return text

    def places(self, text: str, table: Profile) -> list[tuple[tuple[int, int], Defined]]:
        by_term = {each.term: each for each in self.defined}
        found = places_of([*by_term, *(column.name for column in table.columns)], text)
        return [(place, by_term[term]) for place, term in found.items() if term in by_term]

    def link(self, text: str, profile: Profile, labels: Labels, aliases: Mapping[str, str]) -> Links:
        """A formula's term links as its column. A term for rows is marked, until `put_conditions` has a draft."""
        names = dict(self.aliases)
        for (start, end), each in reversed(self.places(text, profile)):
            written = text[start:end]
            if each.column:
                names[written] = each.column.name
            elif each.conditions:
                text = f"{text[:start]}{self._mark(each)} {_noun_left(written, each)}".rstrip() + text[end:]
        return link(text, profile, labels, {**names, **aliases})

    def put_conditions(self, draft: Draft) -> None:
        for each in self.defined:

            def conditions(match: Match, each: Defined = each) -> str:
                # In "status is cancelled", the column only leads to its own condition.
                is_own = match[1] and not draft.names_in(match[1]).isdisjoint(each.conditions[0].reads())
                lead = "" if is_own else match[1] or ""
                return f"{lead}{match[2] or ''}{' and '.join(map(draft.symbol_if, each.conditions))}"

            draft.rewrite(rf"({C} (?:is|=) )?(not )?{self._mark(each)}", conditions)
        draft.original = draft.text

    def _mark(self, defined: Defined) -> str:
        return _MARK + "z" * self.defined.index(defined)


NO_MEANINGS = Meanings()


def _noun_left(written: str, defined: Defined) -> str:
    """Of "large orders" the "orders" stay, since they say what to count. Whales become "customers"."""
    last = re.split(r"[ _-]", written)[-1]
    if defined.noun and key_of(last) == key_of(defined.noun):
        return last
    is_plural = key_of(written) == key_of(defined.term) and last.endswith("s")
    return f"{key_of(defined.noun)[0]}s" if defined.noun and is_plural else ""
