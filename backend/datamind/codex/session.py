"""A Codex thread with a DataMind MCP server of its own."""

import asyncio
import os
import shlex
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import tomli_w
from filelock import AsyncFileLock

from datamind.codex.processes import end, process_tree
from datamind.codex.server import NAME, server_entry
from datamind.codex.turn import Turn, read_turn
from datamind.config import load_settings
from datamind.errors import HostUnavailable, InvalidSetting, ModelError, WrongState
from datamind.extras import missing_extra
from datamind.prompts import render

if TYPE_CHECKING:
    from openai_codex import AsyncCodex, AsyncThread

_FIXED = {
    "analytics.enabled": False,
    "feedback.enabled": False,
    "otel.exporter": "none",
    "otel.metrics_exporter": "none",
    "otel.trace_exporter": "none",
    "check_for_update_on_startup": False,
    # These two fetch catalogues, and DataMind's own plugin would start a second server on another profile.
    "features.apps": False,
    "features.plugins": False,
    # The settings hold keys and a database's password, which the model's commands have no need of.
    "shell_environment_policy.exclude": ["DATAMIND__*"],
    # Or a model that cannot be reached is tried for ever.
    "features.unbounded_connection_retries": False,
}


class CodexSession:
    """Codex, working on the folder `workspace` with the tools of one profile in the data folder `data_root`.

    `config` overrides Codex's config.toml, and `env` adds to its environment.
    """

    def __init__(
        self,
        workspace: str | Path,
        data_root: str | Path | None = None,
        profile: str | None = None,
        *,
        model: str | None = None,
        config: Mapping[str, Any] | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self._workspace = Path(workspace).expanduser().resolve()
        if not self._workspace.is_dir():
            raise InvalidSetting(f"The workspace {self._workspace} is not a folder. Give the folder of your files.")
        settings = load_settings(data={"home": data_root, "profile": profile})
        self._data, self._start_lock = settings.data, settings.llm.cache_dir / "codex-start.lock"
        self._model, self._config, self._env = model, dict(_dotted(config or {})), dict(env or {})
        self._id = uuid.uuid4().hex
        self._thread: AsyncThread | None = None
        self._stack = AsyncExitStack()
        self._one_turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        try:
            from openai_codex import AsyncCodex, CodexConfig, CodexError
        except ModuleNotFoundError as error:
            raise HostUnavailable(missing_extra("codex", "CodexSession")) from error
        if self._thread:
            raise WrongState("This session is already open. Make another CodexSession.")
        codex = AsyncCodex(CodexConfig(config_overrides=self._overrides(), cwd=str(self._workspace), env=self._env))
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._close, codex)
            try:
                self._thread = await self._start(codex)
            except (CodexError, OSError) as error:
                raise HostUnavailable(self._explain(error)) from error
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def ask(self, prompt: str) -> Turn:
        """Run one turn. The thread remembers the earlier ones, and cancelling the call interrupts Codex."""
        async with self._one_turn:
            if self._thread is None:
                raise WrongState("This session is not open. Use it as `async with CodexSession(...) as session`.")
            from openai_codex import CodexError

            try:
                return await _run(self._thread, prompt)
            except (CodexError, RuntimeError, BrokenPipeError) as error:
                raise ModelError(f"Codex could not finish the turn: {error}") from error

    def _overrides(self) -> tuple[str, ...]:
        arguments = ("-m", "datamind.mcp", "--workspace", str(self._workspace))
        server = server_entry(*arguments, data=self._data, variables=[*os.environ, *self._env])
        # The server reads this program's .env, and never the workspace's. The id marks Codex's command line.
        server |= {"cwd": str(Path.cwd()), "required": True, "env.DATAMIND_SESSION": self._id}
        values = dict(_dotted({"mcp_servers": {NAME: server}})) | self._config | _FIXED
        return tuple(f"{key}={tomli_w.dumps({'v': value}).removeprefix('v = ')}" for key, value in values.items())

    async def _start(self, codex: "AsyncCodex") -> "AsyncThread":
        from codex_cli_bin import bundled_codex_path
        from openai_codex import ApprovalMode, Sandbox

        # Of two that start at once in a new Codex home, one fails to make its database.
        async with AsyncFileLock(self._start_lock):
            login = await codex.account()
        if login.requires_openai_auth and login.account is None:
            raise HostUnavailable(f"Codex is not logged in. Run `{bundled_codex_path()} login` and try again.")
        return await codex.thread_start(
            model=self._model,
            cwd=str(self._workspace),
            sandbox=Sandbox.read_only,
            approval_mode=ApprovalMode.deny_all,
            developer_instructions=render("codex").messages[0].text,
            ephemeral=True,
        )

    def _explain(self, error: Exception) -> str:
        if "required MCP server" not in str(error):
            return f"Codex did not start. Check its config.toml and this session's `config`. It said: {error}"
        words = [sys.executable, "-m", "datamind.mcp", "--profile", self._data.profile]
        command = shlex.join(["env", f"DATAMIND__DATA__HOME={self._data.home}", *words])
        return f"An MCP server did not start. If it is DataMind's, `{command}` shows why. Codex said: {error}"

    async def _close(self, codex: "AsyncCodex") -> None:
        self._thread = None
        # The SDK ends Codex without waiting for what Codex started.
        started = process_tree(self._id)
        with suppress(BrokenPipeError):
            await codex.close()
        await end(started)


async def _run(thread: "AsyncThread", prompt: str) -> Turn:
    turn = await thread.turn(prompt)
    try:
        return read_turn(await turn.run())
    except asyncio.CancelledError:
        # It may have ended meanwhile, which must not hide the cancellation.
        with suppress(Exception):
            await turn.interrupt()
        raise


def _dotted(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
