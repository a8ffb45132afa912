"""Installs the Codex plugin. Only Codex's own commands write to its configuration."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from datamind.codex import launch
from datamind.codex.server import NAME, server_entry
from datamind.config import DataSettings, Settings
from datamind.errors import HostUnavailable, StorageError
from datamind.extras import missing_extra
from datamind.knowledge.skills.skills import SHIPPED

MARKETPLACE = "datamind-local"
PLUGIN = f"{NAME}@{MARKETPLACE}"
SKILL = "workspace-ingest"

_TEMPLATE = Path(__file__).parent / "marketplace"
# What the embedding model needs to find its cache, or to be downloaded.
_VARIABLES = ["XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT", "SSL_CERT_FILE"]
_PROXIES = ["HTTPS_PROXY", "NO_PROXY", "https_proxy", "no_proxy"]


def install(data: DataSettings) -> None:
    """Add the plugin for this profile and this Python, in place of any earlier copy."""
    folder = _folder()
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # First, so that a configuration that Codex cannot use stops everything before a file is written.
        _check_plugins_are_on()
        _write(folder, data)
    except OSError as error:
        raise StorageError(f"Cannot write the plugin to {folder}: {error.strerror or error}.") from error
    _codex("plugin", "marketplace", "add", str(folder))
    _codex("plugin", "add", PLUGIN)


def uninstall() -> bool:
    """Returns whether there was a plugin to remove."""
    folder = _folder()
    if not folder.exists():
        return False
    _codex("plugin", "remove", PLUGIN)
    listed = json.loads(_codex("--enable", "plugins", "plugin", "marketplace", "list", "--json"))["marketplaces"]
    if any(each["name"] == MARKETPLACE for each in listed):
        _codex("plugin", "marketplace", "remove", MARKETPLACE)
    shutil.rmtree(folder)
    return True


def _folder() -> Path:
    """Codex installs only from a marketplace, so the plugin gets one of its own, beside Codex's configuration."""
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute() / MARKETPLACE


def _check_plugins_are_on() -> None:
    features = [line.split() for line in _codex("features", "list").splitlines()]
    if not any(words[:1] == ["plugins"] and words[-1] == "true" for words in features):
        raise HostUnavailable(
            "This Codex has its plugins switched off, or is too old to have any. "
            "Run `codex features enable plugins`, or update Codex, and try again."
        )


def _write(folder: Path, data: DataSettings) -> None:
    settings = [
        f"DATAMIND__{section}__{name}".upper()
        for section, values in Settings.model_construct()
        for name in type(values).model_fields
    ]
    server = server_entry(launch.__file__, data=data, variables=[*settings, *_VARIABLES, *_PROXIES])
    shutil.copytree(_TEMPLATE, folder, dirs_exist_ok=True)
    shutil.copytree(SHIPPED / SKILL, folder / NAME / "skills" / SKILL, dirs_exist_ok=True)
    (folder / NAME / ".mcp.json").write_text(json.dumps({"mcpServers": {NAME: server}}, indent=2) + "\n")


def _codex(*arguments: str) -> str:
    done = subprocess.run([_program(), *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise HostUnavailable(f"`codex {' '.join(arguments)}` failed. Codex said:\n{done.stderr.strip()}")
    return done.stdout


def _program() -> str:
    """The user's own Codex, or else the one that comes with the SDK."""
    if found := shutil.which("codex"):
        return found
    try:
        from codex_cli_bin import bundled_codex_path
    except ModuleNotFoundError as error:
        raise HostUnavailable(missing_extra("codex", "Without `codex` on the PATH, this command")) from error
    return str(bundled_codex_path())
