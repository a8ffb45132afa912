"""From what the user asked for to a design, refusing at once what could not give an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from datamind import __version__
from datamind.config import Strategy
from datamind.errors import InvalidSetting
from datamind.experiments.bench import Bench
from datamind.experiments.corpus import Corpus
from datamind.experiments.design import Condition, Design, Kind, bearing_settings
from datamind.experiments.metrics import METRICS
from datamind.experiments.prices import Prices
from datamind.methods.words import listing


@dataclass(frozen=True)
class Request:
    """What is left empty comes from the settings, or follows the first model."""

    kind: Kind
    models: Sequence[str] = ()
    strategies: Sequence[Strategy] = ()
    seeds: Sequence[int] = ()
    primary: str | None = None
    index_model: str | None = None
    judge: str | None = None


async def draw_up(request: Request, corpus: Corpus, prices: Prices, bench: Bench) -> Design:
    """Starts every model, so that the design names what `auto` stood for and a bad judge shows before the trials."""
    settings = bench.host.settings
    strategies = request.strategies or [settings.analysis.strategy]
    # A model's own script is never marked supported, so that count would decide against `code` beforehand.
    primary = request.primary or ("eventual_success" if "code" in strategies else "supported_findings")
    usable = [name for name, metric in METRICS.items() if metric.better]
    if primary not in usable:
        raise InvalidSetting(f"--primary cannot be {primary!r}. Choose {listing(usable, 'or')}.")
    if request.kind == "rag" and len(corpus.hashes) < 2:
        raise InvalidSetting(f"{corpus.folder} has one table, which leaves nothing to recall. Add others to it.")
    compared: Sequence[str] = request.models if request.kind == "models" else strategies
    if request.kind != "rag" and len(set(compared)) < 2:
        flag = "--model" if request.kind == "models" else "--strategy"
        raise InvalidSetting(f"There is nothing to compare. Give {flag} at least twice, with different values.")

    async def resolved(spec: str) -> str:
        return (await bench.model(spec)).spec

    models = [await resolved(spec) for spec in request.models or [settings.llm.model]]
    design = Design(
        kind=request.kind,
        conditions=_conditions(request.kind, models, strategies),
        primary=primary,
        tables=corpus.hashes,
        tested=corpus.tested,
        seeds=sorted(set(request.seeds)) or [settings.llm.seed],
        questions=settings.analysis.questions,
        index_model=await resolved(request.index_model or models[0]) if request.kind == "rag" else None,
        judge=await resolved(request.judge or next((spec for spec in models if spec != "none"), "none")),
        settings=bearing_settings(settings),
        version=__version__,
    )
    _check(design, prices)
    if request.kind == "rag":
        await bench.host.recall_index(bench.progress).embedder()
    return design


def _conditions(kind: Kind, models: Sequence[str], strategies: Sequence[Strategy]) -> list[Condition]:
    if kind == "models":
        return [Condition(name=model, model=model, strategy=strategies[0]) for model in models]
    if kind == "strategies":
        return [Condition(name=strategy, model=models[0], strategy=strategy) for strategy in strategies]
    baseline = Condition(name="baseline", model=models[0], strategy=strategies[0])
    return [baseline, baseline.model_copy(update={"name": "RAG", "recall": True})]


def _check(design: Design, prices: Prices) -> None:
    names = [condition.name for condition in design.conditions]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InvalidSetting(f"Two of the conditions are both {twice}. Name each once.")
    if any(each.strategy == "code" and each.model == "none" for each in design.conditions):
        raise InvalidSetting("The code strategy needs a model. Choose one with --model, or other strategies.")
    if METRICS[design.primary].model_labelled and design.judge == "none":
        raise InvalidSetting(f"The primary metric, {design.primary}, needs a judge. Choose one with --judge.")

    tested = {condition.model for condition in design.conditions}
    used = sorted({*tested, design.judge, design.index_model or design.judge})
    if stray := next((spec for spec in prices if spec not in used), None):
        raise InvalidSetting(f"--price names {stray}, which is not used here. Name {listing(used, 'or')}.")
    if design.primary == "cost" and (not prices or tested - {"none", *prices}):
        raise InvalidSetting("The primary metric is cost, so every model needs a price. Add --price MODEL=IN,OUT.")
