import asyncio
import functools
import inspect
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

import typer

from datamind.cli import flags
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import note
from datamind.errors import InvalidSetting
from datamind.methods.words import listing

if TYPE_CHECKING:
    from datamind.config import Strategy
    from datamind.experiments.design import Kind
    from datamind.experiments.results import Results

EXPERIMENTS = Path("datamind-experiments")

experiment = typer.Typer(no_args_is_help=True, help="Measure what recall, a model or a strategy changes.")


def _option(name: str, metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False, **limits)


@dataclass(frozen=True, kw_only=True)
class Shared:
    """The arguments of every experiment."""

    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder of tables.", show_default=False)]
    files: Annotated[
        list[str] | None, _option("--files", "GLOB", "Which files are tables. Else CSV, Parquet and workbooks.")
    ] = None
    tested: Annotated[list[str] | None, _option("--test", "TABLE", "A table to test. Repeatable. Else all.")] = None
    seeds: Annotated[list[int] | None, _option("--seed", "N", "Repeat it for several pairs a table.", min=0)] = None
    questions: Annotated[int | None, _option("--questions", "N", "For each table (usually 10).", min=1, max=100)] = None
    primary: Annotated[
        str | None, _option("--primary", "METRIC", "The metric that decides (usually supported_findings).")
    ] = None
    judge: Annotated[
        str | None, _option("--judge", "SPEC", "The model that scores findings, or none. Else the first --model.")
    ] = None
    prices: Annotated[
        list[str] | None, _option("--price", "SPEC=IN,OUT", "A model's prices for a million tokens. Repeatable.")
    ] = None
    target: Annotated[
        Path | None, _option("--out", "DIR", f"Where to write, or to resume. Else a folder in {EXPERIMENTS}/.")
    ] = None
    as_json: flags.AsJson = False


def _command(command: Callable[..., None]) -> Callable[..., None]:
    """Register a command, with one flag for each field of Shared in place of its first parameter."""
    shared = inspect.signature(Shared).parameters

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(Shared(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [*list(inspect.signature(command).parameters.values())[1:], *shared.values()]
    return experiment.command()(flags.with_parameters(run, parameters))


@_command
def rag(
    shared: Shared,
    *,
    model: flags.Model = None,
    strategy: flags.Strategy = None,
    index_model: Annotated[
        str | None, _option("--index-model", "SPEC", "The model that fills the index; none is quick. Else --model.")
    ] = None,
) -> None:
    """Analyse each table with and without recall of the others."""
    _run("rag", shared, [model] if model else [], [strategy] if strategy else [], index_model)


@_command
def models(
    shared: Shared,
    *,
    specs: Annotated[list[str], _option("--model", "SPEC", "Give two or more. The first is the reference.")],
    strategy: flags.Strategy = None,
) -> None:
    """Analyse each table with each model."""
    _run("models", shared, specs, [strategy] if strategy else [])


@_command
def strategies(
    shared: Shared,
    *,
    model: flags.Model = None,
    names: Annotated[
        list[str] | None,
        _option("--strategy", "auto|plan|code", "Give two or more. The first is the reference. Else all three."),
    ] = None,
) -> None:
    """Analyse each table with each strategy."""
    from datamind.config import Strategy

    known = get_args(Strategy)
    if unknown := [name for name in names or () if name not in known]:
        raise InvalidSetting(f"--strategy cannot be {unknown[0]!r}. Choose {listing(known, 'or')}.")
    _run("strategies", shared, [model] if model else [], cast("list[Strategy]", names or list(known)))


def _run(
    kind: "Kind", shared: Shared, specs: list[str], strategies: list["Strategy"], index_model: str | None = None
) -> None:
    # The user's data folder is needed only for the results, but hours of trials must not end in its refusal.
    run_session(lambda _: asyncio.sleep(0))

    from datamind.cli.comparisons import print_comparisons, print_document
    from datamind.experiments.bench import Bench
    from datamind.experiments.conduct import PAGE_FILE, conduct
    from datamind.experiments.corpus import read_corpus
    from datamind.experiments.prices import parse_prices
    from datamind.experiments.request import Request, draw_up

    request = Request(kind, specs, strategies, shared.seeds or (), shared.primary, index_model, shared.judge)
    prices, target = parse_prices(shared.prices or ()), shared.target or EXPERIMENTS / kind

    async def work(session: Session) -> "Results":
        await session.runtime.sandbox()
        session.live.stage("Reading the tables")
        corpus = await asyncio.to_thread(
            read_corpus, shared.folder, shared.files or (), shared.tested or (), keep_untested=kind == "rag"
        )
        if corpus.passed_over:
            note(f"Not taken as tables: {listing(corpus.passed_over)}. --files chooses others.")
        bench = Bench(session.runtime, session.live.stage, session.live.run)
        design = await draw_up(request, corpus, prices, bench)
        for choice in {choice.spec: choice for spec, choice in bench.models.items() if spec != "none"}.values():
            leaves = " Column names, statistics and results are sent to it." if choice.hosted else ""
            note(f"Model: {choice.spec}. {choice.reason}{leaves}")
        note(f"Primary metric: {design.primary}. If this stops, the same command goes on from {target}.")
        return await conduct(design, shared.folder, target, prices, bench)

    # The trials' datasets and findings must not mix with the user's.
    with tempfile.TemporaryDirectory(prefix="datamind-") as home:
        results = run_session(work, data={"home": home, "database_url": ""}, analysis={"questions": shared.questions})
    (print_document if shared.as_json else print_comparisons)(results, target / PAGE_FILE)
    _keep_digest(results, target / PAGE_FILE)
    if not results.finished:
        raise typer.Exit(130)


def _keep_digest(results: "Results", page: Path) -> None:
    from datamind.experiments.digest import save_digest
    from datamind.experiments.digesting import digest_of

    run_session(lambda session: save_digest(session.runtime.db, str(page.absolute()), digest_of(results)))
