"""Hold a model's wording against what the execution showed."""

from datamind.analysis.checking.claims import false_claims
from datamind.analysis.checking.numbers import numbers_in, unsupported_numbers
from datamind.analysis.state import Result


def wording_problems(draft: str, plain: str, question: str, code: str, result: Result) -> list[str]:
    """What is wrong with a draft, in words that its writer can act on. `plain` is the result that it was given."""
    computed = [float(fact) for fact in result.facts.values() if isinstance(fact, int | float)]
    # A number from the question may be repeated only if the script used it: "Is the mean 42?" proves nothing.
    used = {number.value for number in numbers_in(question)} & {number.value for number in numbers_in(code)}
    wrong = unsupported_numbers(draft, [*computed, *used], f"{plain}\n{result.printed}")
    problems = [f'"{number}" is not in the result.' for number in wrong]
    # A method's lone number may be only its threshold, as in "nothing lies 1.5 ranges out".
    if len(list(numbers_in(plain))) > len(result.outcomes) and not any(numbers_in(draft)):
        problems.append("It gives no number from the result.")
    return [*problems, *dict.fromkeys(false_claims(draft, plain, question, result.facts))]
