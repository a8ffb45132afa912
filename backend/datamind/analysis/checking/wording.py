"""Hold a model's wording against what the execution showed."""

import re
from collections.abc import Iterator, Mapping

from datamind.analysis.checking.claims import false_claims
from datamind.analysis.checking.numbers import numbers_in, unsupported_numbers
from datamind.analysis.checking.units import invented_units
from datamind.analysis.linking import lexicon
from datamind.analysis.state import Result
from datamind.datasets.profile import Profile
from datamind.methods.outcome import Fact

# What a summary may leave out of a method's sentence: the evidence stands beside the finding anyway.
_SMALL_PRINT = re.compile(r"\bp [<=] [\d.]+|\br = -?[\d.]+|\d+% CI \S+ to [^\s,)]+|[\d,]+ rows")
# What the examples in prompts/insight.md are about.
_EXAMPLE_SUBJECTS = ("deliver", "order", "carrier", "distance", "postal", "courier")
_COMPARING = ("more", "less", "fewer", "exceeds", "exceed", "outperforms")
_BELOW_ZERO = re.compile(
    r"\b(?:negativ|invers|minus|less|fewer|lower|below|decreas|declin|drop|f[ae]ll|loss|lost|down|left|\w+er than)",
    re.I,
)


def wording_problems(
    draft: str, plain: str, question: str, code: str, result: Result, profile: Profile, notes: str = ""
) -> list[str]:
    """What is wrong with a draft, in words that its writer can act on. `plain` is the result that it was given."""
    computed = [float(fact) for fact in result.facts.values() if isinstance(fact, int | float)]
    # A number from the question or a note may be repeated only if the script used it: "Is the mean 42?" proves nothing.
    given = f"{question}\n{notes}"
    used = {number.value for number in numbers_in(given)} & {number.value for number in numbers_in(code)}
    wrong = unsupported_numbers(draft, [*computed, *used], f"{plain}\n{result.printed}")
    problems = [f'"{number}" is not in the result.' for number in wrong]
    if result.outcomes:
        problems += dropped_figures(draft, plain)
    else:
        problems += own_comparisons(draft, plain)
    if any(numbers_in(plain)) and not any(numbers_in(draft)):
        problems.append("It gives no number from the result.")
    problems += misread_figures(draft, result.facts)
    problems += borrowed_subjects(draft, f"{plain} {question}", profile)
    problems += invented_units(draft, f"{plain} {question}", profile)
    problems += foreign_labels(draft, f"{plain} {question}", profile)
    return list(dict.fromkeys([*problems, *false_claims(draft, plain, question, result.facts)]))


def dropped_figures(draft: str, sentence: str) -> Iterator[str]:
    """A method opens with its main figures. One side of a comparison says nothing without the other."""
    kept = list(numbers_in(draft))
    for figure in numbers_in(_SMALL_PRINT.sub("", sentence.partition(". ")[0])):
        if not any(number.matches(figure.value) for number in kept):
            yield f"It leaves out {figure.text}."


def own_comparisons(draft: str, printed: str) -> Iterator[str]:
    """A script's figures do not say whose they are, so nothing could check which side the model calls the larger."""
    for word in re.findall(r"\b[a-z]+\b(?! than -?\d)", draft.casefold()):
        adjective = lexicon.adjective(word)
        compares = word in _COMPARING or (adjective is not None and adjective.degree in ("more", "less"))
        if compares and not re.search(rf"\b{word}\b", printed, re.IGNORECASE):
            yield f'"{word}" makes a comparison that the result does not. Give each figure with its name.'


def misread_figures(draft: str, facts: Mapping[str, Fact]) -> Iterator[str]:
    """A figure may lose its sign only to a word that says it, and a percentage is not multiplied by 100 again."""
    figures = {name: float(fact) for name, fact in facts.items() if isinstance(fact, int | float)}
    for number in numbers_in(draft):
        sources = {name: figure for name, figure in figures.items() if number.matches(figure)}
        if not sources:
            continue
        if number.value > 0 and max(sources.values()) < 0 and not _BELOW_ZERO.search(draft):
            yield f"{number.text} is negative in the result."
        is_scaled = all(abs(abs(figure) - abs(number.value)) > number.tolerance for figure in sources.values())
        if is_scaled and all(re.search("percent|pct", name, re.IGNORECASE) for name in sources):
            yield f"{number.text} is a hundred times the percentage in the result."


def borrowed_subjects(draft: str, source: str, profile: Profile) -> Iterator[str]:
    """A small model calls any table's rows "orders" or "deliveries", as its worked examples do."""
    known = " ".join([source, *(column.name for column in profile.columns)]).casefold()
    for subject in _EXAMPLE_SUBJECTS:
        if subject not in known and (said := re.search(rf"\b{subject}\w*", draft, re.IGNORECASE)):
            yield f'"{said[0]}" is not in the result.'


def foreign_labels(draft: str, source: str, profile: Profile) -> Iterator[str]:
    """The table's own labels that a draft brings in, as when "the other rows" become "females"."""
    labels = (top.value for column in profile.columns if column.role == "category" for top in column.top_values)
    for label in labels:
        if isinstance(label, str) and re.search(r"[^\W\d]{4}", label):
            word = re.compile(rf"\b{re.escape(label)}s?\b", re.IGNORECASE)
            if (said := word.search(draft)) and not word.search(source):
                yield f'"{said[0]}" is not in the result.'
