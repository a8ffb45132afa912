from typing import TYPE_CHECKING

from datamind.cli import flags
from datamind.cli.session import run_session
from datamind.cli.terminal import grid, out, plain, print_json
from datamind.datasets.read.options import ReadOptions
from datamind.methods.words import number

if TYPE_CHECKING:
    from datamind.datasets.profile import Column, Profile

SHOWN_ASSOCIATIONS = 8
_MEASURES = {"pearson": "correlation", "correlation_ratio": "correlation ratio", "cramers_v": "Cramér's V"}


@flags.with_read_flags
def profile(source: flags.Source, options: ReadOptions, as_json: flags.AsJson = False) -> None:
    """Describe a table's columns, their associations, and what looks wrong."""
    dataset = run_session(lambda session: session.dataset(source, options))
    if as_json:
        from datamind.datasets.profile.document import profile_document

        print_json(profile_document(dataset.profile).model_dump())
    else:
        _print_profile(dataset.filename, dataset.profile)


def _print_profile(filename: str, profile: "Profile") -> None:
    out.print(plain(f"{filename}: {profile.row_count:,} rows, {len(profile.columns):,} columns\n", "bold"))
    columns = [(c.name, c.role, f"{c.nulls:,}", f"{c.distinct:,}", _values(c)) for c in profile.columns]
    out.print(grid(["Column", "Role", "Missing", "Distinct", "Values"], columns, numeric=(2, 3)))
    if strongest := profile.associations[:SHOWN_ASSOCIATIONS]:
        pairs = [(f"{a.first} and {a.second}", f"{a.value:.2f}", _MEASURES[a.measure]) for a in strongest]
        out.print()
        out.print(grid(["Strongest associations", "", ""], pairs, numeric=(1,)))
    if profile.alerts:
        out.print()
        out.print(grid(["Alerts"], [(alert.text,) for alert in profile.alerts]))


def _values(column: "Column") -> str:
    if column.role == "measure" and (numbers := column.numbers):
        return f"{number(numbers.min)} to {number(numbers.max)}, median {number(numbers.median)}"
    if column.dates:
        return f"{column.dates.first} to {column.dates.last}"
    if column.numbers and column.role in ("date", "identifier"):
        return f"{column.numbers.min:.0f} to {column.numbers.max:.0f}"
    shown = ", ".join(f"{str(top.value)[:30]} ({top.count:,})" for top in column.top_values[:3])
    return shown + (", …" if shown and column.distinct > 3 else "")
