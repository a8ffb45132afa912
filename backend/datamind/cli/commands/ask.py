from typing import Annotated

import typer

from datamind.analysis.finding import Finding
from datamind.cli import flags
from datamind.cli.findings import exit_if_all_failed, print_finding, print_indented
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import out, plain, print_json
from datamind.datasets.read.options import ReadOptions


@flags.with_read_flags
def ask(
    source: flags.Source,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="What you want to know.", show_default=False)],
    options: ReadOptions,
    model: flags.Model = None,
    strategy: flags.Strategy = None,
    clean: flags.Clean = "repairs",
    show_code: Annotated[bool, typer.Option("--show-code", help="Print the script too.")] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Answer one question about a table."""

    async def work(session: Session) -> Finding:
        await session.runtime.sandbox()
        from datamind.analysis.question import Question, checked_text

        text = checked_text(question, "question")
        dataset = await session.cleaned(source, options, clean)
        analyst, _ = await session.analyst()
        session.live.stage("Answering")
        return await analyst.ask(dataset, Question(text=text))

    finding = run_session(work, llm={"model": model}, analysis={"strategy": strategy})
    if as_json:
        print_json(finding.model_dump(mode="json"))
    elif not finding.error:
        _print_answer(finding, show_code)
    exit_if_all_failed([finding])


def _print_answer(finding: Finding, show_code: bool) -> None:
    out.print()
    print_finding(finding)
    if finding.computed:
        print_indented(plain(f"Computed: {finding.computed}", "dim"))
    if finding.chart:
        out.print(plain(f"  Chart: {finding.chart}", "dim"), soft_wrap=True)
    # Nothing confirmed an unchecked script's method, so its reader needs to see it.
    if finding.code and (show_code or finding.verdict == "unchecked"):
        out.print()
        out.print(plain(finding.code.rstrip(), "cyan"), soft_wrap=True)
