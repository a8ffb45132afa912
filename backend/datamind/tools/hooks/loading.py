"""Load the hooks that DATAMIND__TOOLS__HOOKS names."""

import os
import runpy
from pathlib import Path

from datamind.errors import InvalidSetting
from datamind.tools.hooks.hook import Hook

_VARIABLE = "DATAMIND__TOOLS__HOOKS"


def load_hooks(setting: str) -> list[Hook]:
    if setting and setting != os.environ.get(_VARIABLE):
        raise InvalidSetting(
            f"A .env file may not set {_VARIABLE}, since anyone's folder could then run its own code. "
            "If these hooks are yours, move the line to your environment."
        )
    return [_load(name.strip()) for name in setting.split(",") if name.strip()]


def _load(name: str) -> Hook:
    file, _, function = name.rpartition(":")
    if not file.endswith(".py"):
        raise InvalidSetting(f"{_VARIABLE} names {name!r}. Write each hook as FILE.py:function.")
    try:
        hook: Hook | None = runpy.run_path(str(Path(file).expanduser())).get(function)
    # It is the user's code, which can fail in any way.
    except Exception as error:
        raise InvalidSetting(f"The hook {name} cannot be loaded: {type(error).__name__}: {error}") from error
    if not callable(hook):
        raise InvalidSetting(f"{_VARIABLE} names {name}, but {file} has no function {function}.")
    return hook
