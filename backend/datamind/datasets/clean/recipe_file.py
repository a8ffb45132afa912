"""A recipe as a TOML file that a person can edit."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

import tomli_w
from pydantic import TypeAdapter, ValidationError

from datamind.datasets.clean.steps import Recipe, Step
from datamind.errors import InvalidSetting

MAX_RECIPE_BYTES = 20_000_000

_STEP: TypeAdapter[Step] = TypeAdapter(Step)
_ACTIONS = {kind.model_fields["action"].default: kind for kind in get_args(get_args(Step)[0])}
_INTRODUCTION = f"""\
# A cleaning recipe. Switch a step with `on`, change its values, or add your own. Then run
#     datamind analyze SOURCE --clean THIS_FILE
# Repairs run first and the other steps after them, each in the order written here.
# Actions: {", ".join(_ACTIONS)}.
"""


def recipe_text(recipe: Recipe) -> str:
    blocks = [_INTRODUCTION]
    for step in recipe.steps:
        fields = step.model_dump(exclude_none=True)
        why, on = fields.pop("why"), fields.pop("on")
        ordered = {"action": step.action, **fields, "on": on} | ({"why": why} if why else {})
        blocks.append(f"[[step]]\n{tomli_w.dumps(ordered)}")
    return "\n".join(blocks)


def read_recipe(path: Path) -> Recipe:
    try:
        if path.stat().st_size > MAX_RECIPE_BYTES:
            raise InvalidSetting(f"{path} is over {MAX_RECIPE_BYTES // 10**6} MB, so it is no recipe. Check the path.")
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InvalidSetting(
            f"Cannot read the recipe {path}: {error.strerror}. --clean takes repairs, all, none or a recipe file."
        ) from error
    except UnicodeDecodeError as error:
        raise InvalidSetting(f"The recipe {path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InvalidSetting(
            f"The recipe {path} is not valid TOML: {error}. Text needs quotes, and true and false are in lower case."
        ) from error
    entries = document.pop("step", [])
    if document or not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        stray = next(iter(document), "step")
        raise InvalidSetting(f"The recipe {path} has {stray!r} outside any step. Start each step with [[step]].")
    return Recipe(steps=[_step(entry, f"{path}, step {place}") for place, entry in enumerate(entries, start=1)])


def _step(entry: dict[str, Any], where: str) -> Step:
    action = entry.get("action")
    if not isinstance(action, str) or action not in _ACTIONS:
        given = "is missing" if action is None else f"cannot be {action!r}"
        raise InvalidSetting(f"{where}: action {given}. Choose one of {', '.join(_ACTIONS)}.")
    where += f" ({action} on {entry['column']!r})" if "column" in entry else f" ({action})"
    try:
        return _STEP.validate_python(entry)
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        field = str(problem["loc"][1]) if len(problem["loc"]) > 1 else None
        message = problem["msg"].removeprefix("Value error, ")
        if field is None:
            raise InvalidSetting(f"{where}: {message}.") from error
        if problem["type"] == "extra_forbidden":
            known = list(_ACTIONS[action].model_fields)
            nearest = get_close_matches(field, known, n=1)
            hint = f"Did you mean {nearest[0]}?" if nearest else f"Its fields are {', '.join(known)}."
            raise InvalidSetting(f"{where}: there is no field {field}. {hint}") from error
        if problem["type"] == "missing":
            raise InvalidSetting(f"{where}: the field {field} is missing. Add it.") from error
        if field in ("value", "values", "lower", "upper") and len(problem["loc"]) > 2:
            message = "Give a finite number" + (", or text in quotes" if field.startswith("value") else "")
        raise InvalidSetting(f"{where}: {field} cannot be {problem['input']!r}. {message}.") from error
