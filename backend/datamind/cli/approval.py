"""Ask at the terminal whether a tool call may run."""

import json
import sys
from typing import TYPE_CHECKING, Any

from datamind.cli.keyboard import read_answer
from datamind.cli.live import Live
from datamind.cli.terminal import err, plain

if TYPE_CHECKING:
    from datamind.tools.context import Approver


def approver(live: Live) -> "Approver | None":
    """None without a terminal: a line of piped text is nobody's approval."""

    async def approve(reason: str, arguments: dict[str, Any]) -> bool:
        with live.paused():
            err.print(plain(f"{reason}\n{json.dumps(arguments, ensure_ascii=False)}", "yellow"), soft_wrap=True)
            err.print("Allow it? [y/N] ", end="")
            return (await read_answer()).strip().lower() in ("y", "yes")

    return approve if sys.stdin.isatty() else None
