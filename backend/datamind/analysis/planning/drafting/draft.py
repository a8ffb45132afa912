"""A question on its way to a plan.

Each stage takes the phrases that it understands out of `text`, and adds steps or calls for them. What is left at
the end is what the plan would ignore.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, Self

from datamind.analysis.linking import Links, lexicon
from datamind.analysis.linking.mentions import ColumnMention, Mention, NumberMention
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.planning.drafting.gaps import Unlinked
from datamind.analysis.planning.drafting.kinds import Accepts, anything, is_called, is_key_for, is_number, new_column
from datamind.analysis.planning.drafting.patterns import COUNT, DISTINCT, C, F, Match
from datamind.analysis.planning.expressions import Apply, Col, Condition, Expression
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Derive, Step
from datamind.datasets.profile import Column, Profile
from datamind.datasets.profile.model import Role
from datamind.datasets.store import Dataset
from datamind.methods.words import noun

Reader = Callable[[Match], str | None]
Convention = Literal[
    "population_spread", "population_shape", "equal_variances", "continuity_correction", "cv_in_percent"
]

NEARLY_ALL = 0.9
_MANY_COLUMNS = 3
_SHORTEST_FUSED_WORD = 5


def row_words_of(dataset: Dataset) -> set[str]:
    identifiers = [column.name for column in dataset.profile.columns if column.role == "identifier"]
    named = {lexicon.singular(word) for name in [dataset.filename, *identifiers] for word in words_of(name)}
    # Claim Date, Type of Claim and Claim Status are all about claims.
    labels = (column.name for column in dataset.profile.columns if column.role in ("category", "date"))
    shared = Counter(word for name in labels for word in set(words_of(name)) if not lexicon.is_known(word))
    return named | {word for word, columns in shared.items() if columns >= _MANY_COLUMNS}


@dataclass
class Draft:
    profile: Profile
    links: Links
    # The names of the fields that were asked for, as words. They hint at figures that the question only implies.
    field_words: str
    # What the table's rows may be called, going by its file's name.
    row_words: set[str]
    # In a brief question every word counts. A long one explains itself, in words that no list could hold.
    is_brief: bool
    # The columns that the fields' names link to.
    field_columns: list[Column] = field(default_factory=list)
    text: str = field(init=False)
    original: str = field(init=False)
    # The text once its conditions are symbols, and before any call has taken its words.
    with_conditions: str = ""
    steps: list[Step] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    # Conditions stand in the text as F symbols until a call takes them. Those that are left filter the rows.
    conditions: list[Condition] = field(default_factory=list)
    # Columns that a step has replaced, for everything after it.
    replaced: dict[str, Column] = field(default_factory=dict)
    # The fewest rows that a group must have to count, until a call takes it.
    least_size: int | None = None
    # The call for a ratio of totals. It stands in the text as R until its groups are known.
    ratio: Call | None = None
    # Columns that were named only for something that already holds, such as having no gaps.
    excused: set[str] = field(default_factory=set)
    # Whether the question says to leave gaps out, which changes the whole of a share.
    skips_gaps: bool = False
    # Those that the question switches on or off.
    conventions: dict[Convention, bool] = field(default_factory=dict)
    # What had to be assumed about the question's words, as sentences.
    assumptions: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.original = self.text = "\n".join(self.links.sentences)

    def assume(self, sentence: str) -> None:
        if sentence not in self.assumptions:
            self.assumptions.append(sentence)

    def is_row_word(self, word: str) -> bool:
        forms = (word, lexicon.singular(word.casefold()))
        is_listed = any(
            form in nouns for form in forms for nouns in (self.row_words, lexicon.THINGS, lexicon.ROW_NOUNS)
        )
        return is_listed or self.is_in_the_title(word)

    def is_in_the_title(self, word: str) -> bool:
        """The file `pizzaplace.csv` is about pizzas."""
        word = lexicon.singular(word.casefold())
        is_long = len(word) >= _SHORTEST_FUSED_WORD and not lexicon.is_known(word)
        return is_long and any(each.startswith(word) or each.endswith(word) for each in self.row_words)

    def names_rows(self, column: Column) -> bool:
        return column.distinct > NEARLY_ALL * self.profile.row_count

    def find(self, pattern: str) -> Match | None:
        return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.text, re.MULTILINE)

    def said(self, pattern: str) -> bool:
        """Whether the question said this anywhere, taken or not."""
        return bool(re.search(rf"\b(?:{pattern})\b", self.original))

    def first_said(self, patterns: Mapping[str, str]) -> str | None:
        return next((name for name, pattern in patterns.items() if self.said(pattern)), None)

    def wants(self, pattern: str) -> bool:
        """Whether a field's name says this."""
        return bool(re.search(rf"\b(?:{pattern})\b", self.field_words))

    def rewrite(self, pattern: str, read: Reader) -> None:
        """Replace each match with what `read` gives. None leaves it for a later stage."""
        position, compiled = 0, re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.MULTILINE)
        while position < len(self.text) and (match := compiled.search(self.text, position)):
            if (replacement := read(match)) is None:
                position = match.start() + 1
                continue
            head, tail = self.text[: match.start()] + replacement, self.text[match.end() :]
            head = head if replacement else head.removesuffix(" ")
            self.text = head + (tail.removeprefix(" ") if not head or head[-1] == "\n" else tail)
            position = max(len(head), match.start() + (match.start() == match.end()))

    def apply(self, pattern: str, rule: Callable[[Self, Match], str | None]) -> None:
        """`rewrite`, by a rule that needs the draft."""
        self.rewrite(pattern, partial(rule, self))

    def take(self, pattern: str) -> list[Match]:
        taken: list[Match] = []

        def keep(match: Match) -> str:
            taken.append(match)
            return ""

        self.rewrite(pattern, keep)
        return taken

    def lines(self, pattern: str) -> list[str]:
        return [line for line in self.text.split("\n") if re.search(rf"\b(?:{pattern})\b", line)]

    def mention(self, symbol: str) -> Mention:
        return self.links.mentions[int(symbol[1:])]

    def spelling(self, word: str) -> str:
        """What the question wrote for a symbol. Any other word is itself."""
        return self.mention(word).text if re.fullmatch(r"[CVNDQ]\d+", word) else word

    def spelled_out(self, text: str) -> str:
        return " ".join(map(self.spelling, text.split()))

    def number(self, symbol: str) -> int | float:
        mention = self.mention(symbol)
        assert isinstance(mention, NumberMention)
        return mention.value

    def figure(self, *values: float) -> str:
        """A pattern for the symbols of these numbers."""
        mentions = enumerate(self.links.mentions)
        symbols = [f"N{at}" for at, each in mentions if isinstance(each, NumberMention) and each.value in values]
        return rf"(?:{'|'.join(symbols) or '(?!)'})\b"

    def condition(self, symbol: str) -> Condition:
        return self.conditions[int(symbol[1:])]

    def conditions_in(self, text: str) -> list[Condition]:
        return [self.condition(symbol) for symbol in re.findall(F, text)]

    def columns(self, accepts: Accepts) -> list[Column]:
        """The table's columns of a kind, named or not."""
        return [column for column in self.profile.columns if accepts(column)]

    def names_in(self, text: str) -> set[str]:
        """Every column that a stretch could be naming."""
        return {column.name for symbol in re.findall(C, text) for column in self.candidates(symbol)}

    def firmest(self, columns: list[Column]) -> list[Column]:
        """Those that the question names beyond doubt, if there are any."""
        return [column for column in columns if column.name in self.links.columns] or columns

    def candidates(self, symbol: str, accepts: Accepts = anything) -> list[Column]:
        mention = self.mention(symbol)
        columns = mention.columns if isinstance(mention, ColumnMention) else ()
        return list(filter(accepts, (self.replaced.get(each.name, each) for each in columns)))

    def column(self, symbol: str, accepts: Accepts = anything) -> Column | None:
        """The column that a symbol stands for, if it is of the right kind."""
        fitting = self.candidates(symbol, accepts)
        if len(fitting) > 1:
            fitting = self.firmest(fitting)
        for ending, asked in (("max", "highest|maximum|max|peak"), ("min", "lowest|minimum|min")):
            if len(fitting) > 1 and re.search(rf"\b(?:{asked}) {symbol}\b", self.original):
                fitting = [each for each in fitting if lexicon.synonyms(ending) & set(words_of(each.name))] or fitting
        if len(fitting) > 1 and self.said("average|mean"):
            fitting = [each for each in fitting if is_called(each, lexicon.synonyms("average"))] or fitting
        if len(fitting) > 1 and self.mention(symbol).text in ("high", "low"):  # In everyday speech, of the temperature
            fitting = [each for each in fitting if is_called(each, ("temp", "temperature"))] or fitting
        if len(fitting) > 1:
            said = set(words_of(self.mention(symbol).text)) | {"name", "id", "count", "number", "num", "type"}
            said |= set(map(lexicon.singular, said))
            fitting = [each for each in fitting if set(words_of(each.name)) <= said] or fitting
        if len(fitting) > 1:
            fitting = self._told_apart(fitting) or fitting
        if len(fitting) == 2:
            fitting = self._name_or_number(symbol, fitting) or fitting
        word = self.mention(symbol).text.casefold()
        are_the_rows = word != lexicon.singular(word) and lexicon.singular(word) in self.row_words
        if len(fitting) > 1 and are_the_rows and not any(is_key_for(each, word) or is_number(each) for each in fitting):
            return None
        if len(fitting) > 1:
            raise Unlinked(self.mention(symbol).text, "other", tuple(each.name for each in fitting))
        return fitting[0] if fitting else None

    def _name_or_number(self, symbol: str, pair: list[Column]) -> list[Column]:
        """Customers are counted by `customer_id`, and shown by `customer_name`."""
        word = self.mention(symbol).text
        number, name = sorted(pair, key=lambda each: is_called(each, ["name"]))
        if is_called(number, ["name"]) or not is_called(name, ["name"]) or not all(is_key_for(c, word) for c in pair):
            return []
        is_shown = not self.said(rf"(?:{COUNT}|{DISTINCT}|most|fewest|per) {symbol}")
        chosen, other = (name, number) if is_shown else (number, name)
        if chosen.distinct != other.distinct:
            sizes = f"which has {chosen.distinct:,} values. {other.name} has {other.distinct:,}"
            self.assume(f'"{word}" was taken to mean {chosen.name}, {sizes}.')
        return [chosen]

    def _told_apart(self, columns: list[Column]) -> list[Column]:
        """By a verb elsewhere in the question: flights that "arrived" late have an `arr_delay`."""
        verbs = re.findall(r"\b[a-z]{3,}(?:ed|ing)\b", self.original)
        shared = set.intersection(*(set(words_of(each.name)) for each in columns))
        own = [
            (each, tuple(word for word in words_of(each.name) if word not in shared and word[2:])) for each in columns
        ]
        return [each for each, words in own if any(verb.startswith(words) for verb in verbs)]

    def columns_in(self, text: str, accepts: Accepts = anything, at_least: int = 1) -> list[Column]:
        """The columns named in a stretch. Loose mentions count only where the firm ones are too few."""
        symbols = [symbol for symbol in re.findall(C, text) if self.candidates(symbol, accepts)]
        listed = [
            each
            for each in symbols
            if self.mention(each).firm or re.search(rf"{C} (?:and|,|or) {each}\b|{each} (?:and|,) {C}", text)
        ]
        found = {column.name: column for symbol in listed if (column := self.column(symbol, accepts))}
        while len(found) < at_least:
            loose = [
                each for each in symbols if found.keys().isdisjoint(c.name for c in self.candidates(each, accepts))
            ]
            loose = [each for each in loose if not self.is_row_word(self.mention(each).text)] or loose
            if not loose:
                break
            if not (column := self._likeliest(loose, accepts, at_least - len(found))):
                break
            found[column.name] = column
        order = [each.name for symbol in symbols for each in self.candidates(symbol, accepts)]
        return sorted(found.values(), key=lambda column: order.index(column.name))

    def _likeliest(self, symbols: list[str], accepts: Accepts, room: int) -> Column | None:
        """Loose words vote: "calls" and "abandoned" together mean the column that has both."""
        by_text = {self.mention(symbol).text.casefold(): symbol for symbol in symbols}
        votes = Counter(each.name for symbol in by_text.values() for each in self.candidates(symbol, accepts))
        most = [name for name, count in votes.items() if count == max(votes.values())]
        backing = [each for each in by_text.values() if any(c.name in most for c in self.candidates(each, accepts))]
        if len(most) > room and len(backing) > room and not self.is_brief:
            raise Unlinked(self.mention(backing[0]).text, "other", tuple(most))
        return self.column(backing[0], lambda each: accepts(each) and each.name in most)

    def subjects(self, pattern: str, accepts: Accepts = is_number, at_least: int = 1) -> list[Column]:
        """The columns of the sentences that ask for an operation, or else those of the whole question."""
        asking = "\n".join(self.lines(pattern))
        firm = [symbol for symbol in re.findall(C, asking) if self.mention(symbol).firm]
        if len(named := self.columns_in(" ".join(firm), accepts, 0)) >= at_least:
            return self.columns_in(asking, accepts, 0) if self.is_brief else named
        return self.columns_in(self.text, accepts, at_least)

    def symbol_for(self, column: Column) -> str:
        self.links.mentions.append(ColumnMention(noun(column.name), (column,), firm=True))
        return f"C{len(self.links.mentions) - 1}"

    def symbol_if(self, condition: Condition) -> str:
        self.conditions.append(condition)
        return f"F{len(self.conditions) - 1}"

    def derive(self, name: str, expression: Expression, role: Role = "measure") -> Column:
        step = next((each for each in self.steps if isinstance(each, Derive) and each.expression == expression), None)
        if step is None:
            taken = {column.name for column in self.profile.columns if column.distinct or column.nulls}
            step = Derive(name=f"{name} (derived)" if name in taken else name, expression=expression)
            self.steps.append(step)
        return new_column(step.name, role)

    def as_number(self, column: Column) -> str:
        """The name under which a column can be computed with. A time of day counts in seconds."""
        if column.type == "text" and is_number(column):
            step = Derive(name=column.name, expression=Apply(function="number", operand=Col(column=column.name)))
            self.steps += [] if step in self.steps else [step]
        if column.type != "time":
            return column.name
        return self.derive(f"{column.name} (seconds)", Apply(function="seconds", operand=Col(column=column.name))).name
