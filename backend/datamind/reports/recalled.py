"""What a report says about the earlier analyses that it drew on."""

from collections import defaultdict
from collections.abc import Sequence

from datamind.analysis.finding import Finding, Recalled, Use
from datamind.methods.words import coefficient, listing, shorten
from datamind.reports.grids import MAX_CELL_LENGTH, MAX_RESULT_ROWS, Grid
from datamind.reports.phrases import Term

NOTE = (
    "Earlier analyses of other tables suggested questions, methods or wording. Every figure in this report was "
    "computed from this table. Similarity compares the two tables' column names and types: 1 means the same columns."
)
_USES: dict[Use, str] = {"question": "the question", "code": "the script", "wording": "the wording"}

# The other table, how similar it is, and what was asked of it.
_Memory = tuple[str, float, str]


def recalled_notes(finding: Finding) -> list[Term]:
    uses: defaultdict[_Memory, dict[str, None]] = defaultdict(dict)
    for recalled in finding.recalled:
        uses[_memory(recalled)][_USES[recalled.used_for]] = None
    return [
        Term(
            f"Recalled for {listing(list(used))}",
            f"“{shorten(question, 2 * MAX_CELL_LENGTH)}” from {dataset} (similarity {coefficient(similarity)}).",
        )
        for (dataset, similarity, question), used in uses.items()
    ]


def recalled_grid(findings: Sequence[Finding]) -> Grid | None:
    """Each recalled question once, those of the most similar table first. `findings` are in reading order."""
    places: defaultdict[_Memory, dict[str, None]] = defaultdict(dict)
    for place, finding in enumerate(findings, start=1):
        for recalled in finding.recalled:
            places[_memory(recalled)][str(place) if finding.status == "succeeded" else "unanswered"] = None
    if not places:
        return None
    shown = sorted(places, key=lambda memory: -memory[1])[:MAX_RESULT_ROWS]
    return Grid(
        headers=["From", "Similarity", "What was asked there", "Used in finding"],
        numeric=[False, True, False, False],
        rows=[
            [shorten(dataset), coefficient(similarity), shorten(question, MAX_CELL_LENGTH), ", ".join(places[memory])]
            for memory in shown
            for dataset, similarity, question in [memory]
        ],
        note=f"{len(shown)} of {len(places):,} recalled questions" if len(shown) < len(places) else "",
    )


def _memory(recalled: Recalled) -> _Memory:
    return recalled.dataset, recalled.similarity, recalled.question
