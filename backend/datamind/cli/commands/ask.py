from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from datamind.analysis.finding import Finding
from datamind.cli import flags
from datamind.cli.batch import answer_batch, read_batch
from datamind.cli.findings import exit_if_all_failed, print_finding, print_indented
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import grid, out, plain, print_json
from datamind.datasets.read.options import ReadOptions
from datamind.errors import InvalidSetting

if TYPE_CHECKING:
    from datamind.datasets.profile import Profile


@flags.with_read_flags
def ask(
    options: ReadOptions,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=flags.SOURCE_HELP, show_default=False)] = "",
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help="What you want to know.", show_default=False)
    ] = "",
    fields: Annotated[
        list[str] | None, typer.Option("--field", metavar="NAME", help="A value to return under this name. Repeatable.")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Answer {id, file, question, fields} lines instead.")
    ] = None,
    model: flags.Model = None,
    strategy: flags.Strategy = None,
    no_rag: flags.NoRag = False,
    clean: flags.Clean = None,
    show_code: Annotated[bool, typer.Option("--show-code", help="Print the script too.")] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Answer one question about a table, or a file of questions."""
    settings: dict[str, Any] = {
        "llm": {"model": model},
        "analysis": {"strategy": strategy},
        "recall": {"enabled": False if no_rag else None},
    }
    if bool(batch) == bool(source) or (batch and fields):
        raise InvalidSetting(
            'Give either a table and a question, as in `ask sales.csv "Mean price?"`, or --batch alone.'
        )
    if batch:
        lines = read_batch(batch)
        exit_if_all_failed(run_session(lambda session: answer_batch(session, batch, lines, options, clean), **settings))
        return

    async def work(session: Session) -> tuple[Finding, "Profile"]:
        await session.runtime.sandbox()
        from datamind.analysis.question import user_question

        asked = user_question(question, fields or [])
        dataset = await session.cleaned(source, options, clean)
        analyst = await session.analyst()
        session.live.stage("Answering")
        return await analyst.ask(dataset, asked), dataset.profile

    finding, profile = run_session(work, **settings)
    if as_json:
        print_json(finding.model_dump(mode="json"))
    elif not finding.error:
        _print_answer(finding, profile, show_code)
    exit_if_all_failed([finding])


def _print_answer(finding: Finding, profile: "Profile", show_code: bool) -> None:
    from datamind.reports.grids import result_grid

    out.print()
    print_finding(finding)
    for name, value in finding.answer.items():
        print_indented(plain(f"{name} = {value}", "bold"))
    # The sentence has room for all of a shorter table.
    for table in (result_grid(each, profile) for each in finding.tables if each.total_rows > 3):
        print_indented(grid(table.headers, table.rows, (at for at, is_one in enumerate(table.numeric) if is_one)))
        if table.note:
            print_indented(plain(table.note, "dim"))
    if finding.computed:
        print_indented(plain(f"Computed: {finding.computed}", "dim"))
    if finding.chart:
        out.print(plain(f"  Chart: {finding.chart}", "dim"), soft_wrap=True)
    # Nothing confirmed an unchecked script's method, so its reader needs to see it.
    if finding.code and (show_code or finding.verdict == "unchecked"):
        out.print()
        out.print(plain(finding.code.rstrip(), "cyan"), soft_wrap=True)
