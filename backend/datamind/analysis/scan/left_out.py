"""Say which columns a ranking of drivers leaves out, and why. Else a reader would think that they have no link."""

from datamind.analysis.scan.leads import Lead
from datamind.analysis.scan.tautology import Tautologies, copies_of
from datamind.analysis.scan.variables import Sample
from datamind.methods.words import capital, listing, noun

MAX_NAMED = 8


def left_out_of(drivers: Lead, whole: Sample, tautologies: Tautologies, obvious: list[Lead]) -> str:
    """`whole` still has the copies. `obvious` are the links that were tested, and passed over as no news."""
    target, *features = drivers.variables
    name = noun(target.name)
    columns = [each.name for kind in (whole.measures, whole.categories) for each in kind]
    reasons = {
        f"part of the formula of {name}": [term for result, term in tautologies.terms if result == target.name],
        f"computed from {name}": [result for result, term in tautologies.terms if term == target.name],
        f"{name} in another form": copies_of(target, whole),
        f"tied to {name} by definition": [each for each in columns if tautologies.between(target.name, each)],
        f"so close to {name} that the link is no news": [
            each.name for lead in obvious if target.name in lead.names for each in lead.variables
        ],
        "a copy of a column that was tried": [copy for each in features for copy in copies_of(each, whole)],
    }
    told, sentences = set(drivers.names), []
    for reason, candidates in reasons.items():
        if names := [each for each in dict.fromkeys(columns) if each in candidates and each not in told]:
            told.update(names)
            named = listing([noun(name) for name in names], limit=MAX_NAMED)
            sentences.append(f"{capital(named)} {'is' if len(names) == 1 else 'are each'} {reason}.")
    return " ".join(sentences)
