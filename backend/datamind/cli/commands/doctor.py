from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Literal

import typer
from pydantic import BaseModel
from rich.table import Table

from datamind.cli import flags
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import out, plain, print_json
from datamind.errors import DataMindError
from datamind.prompts import render

if TYPE_CHECKING:
    from datamind.llm import ModelCall


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    fix: str | None = None


class Ready(BaseModel):
    status: Literal["ready"]


def doctor(model: flags.Model = None, as_json: flags.AsJson = False) -> None:
    """Try each sandbox protection, the model and the embedder, and say what to fix."""
    checks = run_session(_run_checks, llm={"model": model})
    healthy = all(check.ok for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": [asdict(check) for check in checks]})
    else:
        table = Table.grid(padding=(0, 2))
        for check in checks:
            mark = plain("✓", "green") if check.ok else plain("✗", "red")
            table.add_row(mark, plain(check.name, "bold"), plain(check.detail))
            if check.fix and not check.ok:
                table.add_row("", "", plain(check.fix, "yellow"))
        out.print(table)
    raise typer.Exit(0 if healthy else 2)


async def _run_checks(session: Session) -> list[Check]:
    checks = [Check("Data folder", True, str(session.runtime.db.folder))]
    session.live.stage("Trying the sandbox")
    try:
        protections = await (await session.runtime.sandbox()).protections()
        checks += [Check(f"Sandbox: {each.name}", each.holds, each.detail, each.fix) for each in protections]
    except DataMindError as error:
        checks.append(Check("Sandbox", False, str(error)))
    for spec in dict.fromkeys(session.runtime.settings.llm.specs):
        session.live.stage("Trying the model")
        try:
            checks.append(await _try_model(session, spec))
        except DataMindError as error:
            checks.append(Check("Model", False, str(error)))
    return [*checks, await _try_embedder(session)]


async def _try_embedder(session: Session) -> Check:
    recall = session.runtime.settings.recall
    if not recall.enabled:
        return Check("Recall", True, "Switched off.")
    session.live.stage("Trying the embedding model")
    try:
        embed = await session.runtime.recall_index(session.live.stage).embedder()
    except DataMindError as error:
        return Check("Recall", False, str(error))
    return Check(
        "Recall", True, f"{recall.embedder} gives vectors of {embed(['ready']).size} numbers, on this machine."
    )


async def _try_model(session: Session, spec: str) -> Check:
    choice = await session.runtime.model(spec, session.live.stage)
    if choice.llm is None:
        return Check("Model", spec == "none", f"none. {choice.reason}")
    calls: list[ModelCall] = []

    async def record(call: "ModelCall") -> None:
        calls.append(call)

    await choice.llm.structured(render("ready"), Ready, max_tokens=30, record=record)
    place = "Prompts leave this machine." if choice.hosted else "Prompts stay on this machine."
    return Check(
        "Model", True, f"{choice.spec} answered in {calls[-1].duration_ms / 1000:.1f} s. {choice.reason} {place}"
    )
