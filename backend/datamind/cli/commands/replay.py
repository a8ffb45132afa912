from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.padding import Padding
from rich.text import Text

from datamind.cli import flags
from datamind.cli.findings import print_indented
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import grid, out, plain, print_json, warn
from datamind.datasets.read.options import ReadOptions
from datamind.errors import InvalidSetting, UnreadableData
from datamind.methods.words import count

if TYPE_CHECKING:
    from datamind.reports.replay import Replay, Replayed

_TAGS = {"same": ("same", "green"), "changed": ("changed", "yellow"), "failed": ("could not be run", "red")}


@flags.with_read_flags
def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `analyze` wrote.", show_default=False)],
    options: ReadOptions,
    data: Annotated[
        str | None, typer.Option(metavar="SOURCE", help=f"Apply the same analysis to this table. {flags.SOURCE_HELP}")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Run a report's scripts again without a model, and compare every fact."""
    if options.model_fields_set and data is None:
        raise InvalidSetting("The reading flags say how to read a new file. Give it with --data, or leave them out.")

    async def work(session: Session) -> "Replay":
        sandbox = await session.runtime.sandbox()
        from datamind.datasets.fetch import fetch
        from datamind.reports.replay import NewFile, replay_report
        from datamind.reports.stored import read_stored

        runtime, stage, report = session.runtime, session.live.stage, folder.expanduser()
        if data is None:
            return await replay_report(report, sandbox, progress=stage)
        member = options.member or read_stored(report).inputs.read_options.member
        async with fetch(data, runtime.settings.fetch, runtime.db.folder, stage, trusted=True, member=member) as file:
            return await replay_report(report, sandbox, NewFile(file.path, file.name, options), stage)

    result = run_session(work)
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        _print_replay(result)
    # After the findings, which would scroll them out of sight.
    for warning in result.warnings:
        warn(warning)
    if result.new_data and result.missing_columns:
        from datamind.reports.replay.new_data import named

        raise UnreadableData(
            f"{result.new_data.filename} lacks {named(result.missing_columns)}, which the report uses. "
            "Give the file the same column names, or run `datamind analyze` on it."
        )
    raise typer.Exit(0 if result.matches else 1)


def _print_replay(result: "Replay") -> None:
    old, new = result.dataset, result.new_data
    title = f"The report on {old.filename} ({count(old.row_count, 'row')})"
    title += f", applied to {new.filename} ({count(new.row_count, 'row')})" if new else ", run again"
    out.print(plain(title, "bold"))
    spaced = True
    for finding in result.findings:
        if spaced or finding.status != "same":
            out.print()
        spaced = finding.status != "same"
        tag, colour = _TAGS[finding.status]
        question = plain(f"{finding.place}. {finding.question}", "bold" if spaced else "")
        out.print(Text.assemble(question, "  ", (f"[{tag}]", colour)))
        if finding.status == "failed":
            print_indented(plain(finding.text_after))
        elif finding.status == "changed":
            _print_changes(finding, on_new_data=new is not None)
    out.print()
    out.print(plain(result.summary, "bold"))
    if new and any(finding.status == "changed" for finding in result.findings):
        _print_conclusions(result)


def _print_conclusions(result: "Replay") -> None:
    turned = [finding for finding in result.findings if finding.conclusion_changed]
    out.print(plain("These now conclude something else:" if turned else "No headline changed in more than a figure."))
    for finding in turned:
        print_indented(plain(f"{finding.place}. Before: {finding.headline_before}", "dim"))
        print_indented(plain(f"{' ' * len(str(finding.place))}  Now: {finding.headline_after}"))
    out.print(plain("Verdicts are not renewed. `datamind analyze` tests the new file afresh.", "dim"))


def _print_changes(finding: "Replayed", *, on_new_data: bool) -> None:
    from datamind.reports.replay.changes import changes_grid

    if on_new_data:
        print_indented(plain(f"Before: {finding.text_before}", "dim"))
        print_indented(plain(f"Now: {finding.text_after}"))
        for caveat in finding.caveats:
            print_indented(plain(f"Caveat: {caveat.text}", "yellow"))
    table = changes_grid(finding)
    numeric = [at for at, is_number in enumerate(table.numeric) if is_number]
    out.print(Padding(grid(table.headers, table.rows, numeric), (0, 0, 0, 2), expand=False))
    if table.note:
        print_indented(plain(f"{table.note}; --json gives all.", "dim"))
