"""Load the hooks that DATAMIND__TOOLS__HOOKS names."""

import runpy
from pathlib import Path

from datamind.errors import InvalidSetting
from datamind.tools.hooks.hook import Hook


def load_hooks(setting: str) -> list[Hook]:
    return [_load(name.strip()) for name in setting.split(",") if name.strip()]


def _load(name: str) -> Hook:
    file, _, function = name.rpartition(":")
    if not file.endswith(".py"):
        raise InvalidSetting(f"DATAMIND__TOOLS__HOOKS names {name!r}. Write each hook as FILE.py:function.")
    try:
        hook: Hook | None = runpy.run_path(str(Path(file).expanduser())).get(function)
    # It is the user's code, which can fail in any way.
    except Exception as error:
        raise InvalidSetting(f"The hook {name} cannot be loaded: {type(error).__name__}: {error}") from error
    if not callable(hook):
        raise InvalidSetting(f"DATAMIND__TOOLS__HOOKS names {name}, but {file} has no function {function}.")
    return hook
