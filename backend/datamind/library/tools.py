"""`datamind.call`: the tools, with no chat model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from datamind.config import load_settings
from datamind.errors import NeedsApproval
from datamind.library.blocking import run_blocking
from datamind.llm.progress import no_progress
from datamind.runtime import open_runtime
from datamind.tools.context import Caller, approve_all
from datamind.tools.hooks.hook import Hook


def call(
    name: str,
    args: Mapping[str, Any] | None = None,
    *,
    profile: str | None = None,
    model: str | None = None,
    hooks: Sequence[Hook] = (),
    approve: bool = False,
) -> dict[str, Any]:
    """Call one of the tools that `datamind tool list` names, and return its result. Raises DataMindError.

    `hooks` run before those in the settings. With `approve`, a hook that would ask you is answered with yes.
    """
    settings = load_settings(data={"profile": profile}, llm={"model": model})

    async def work() -> dict[str, Any]:
        async with open_runtime(settings) as runtime:
            toolbox = runtime.toolbox(no_progress, lambda change: None)
            toolbox = replace(toolbox, hooks=[*hooks, *toolbox.hooks])
            caller = Caller(approve_all if approve else None)
            return (await toolbox.call(name, {} if args is None else args, caller)).to_json()

    try:
        return run_blocking(work())
    except NeedsApproval as error:
        raise NeedsApproval(f"{error} Pass approve=True to give it.") from error
