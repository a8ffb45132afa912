"""Arguments and flags that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_origin

import typer
from pydantic import ValidationError

from datamind.datasets.read.options import ReadOptions
from datamind.errors import InvalidSetting

SOURCE_HELP = "A path, a URL or kaggle:owner/slug."

# What the help calls each reading flag's value, in place of its Python type.
_READ_VALUES = {
    **dict.fromkeys(["encoding", "sheet", "member"], "NAME"),
    **dict.fromkeys(["separator", "quote"], "CHAR"),
    **dict.fromkeys(["header_row", "last_row"], "N"),
    **dict.fromkeys(["missing", "not_missing"], "WORD"),
    "json_key": "PATH",
    "column_type": "NAME=TYPE",
}

Source = Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Clean = Annotated[
    str | None,
    typer.Option(
        metavar="repairs|all|none|FILE",
        help="repairs (usual): only the safe fixes. all: also drop, cap and fill. Or the path of an edited recipe.",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(metavar="SPEC", help="auto, none, local:REPO, or ollama:, groq:, openai:, gemini:, anthropic:NAME."),
]
NoRag = Annotated[bool, typer.Option("--no-rag", help="Recall nothing from the analyses of other tables.")]
Strategy = Annotated[
    Literal["auto", "plan", "code"] | None,
    typer.Option(help="plan: built-in methods. code: scripts that the model writes. auto: a plan where one fits."),
]


def with_read_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `options` parameter with one flag for each field of ReadOptions."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in ReadOptions.model_fields if (value := arguments.pop(name)) is not None}
        try:
            options = ReadOptions(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            flag = "--" + str(problem["loc"][0]).replace("_", "-")
            raise InvalidSetting(f"{flag} cannot be {problem['input']!r}. {problem['msg']}.") from error
        command(options=options, **arguments)

    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "options"]
    return with_parameters(run, own + [_read_flag(name) for name in ReadOptions.model_fields])


def with_parameters(run: Callable[..., None], parameters: list[inspect.Parameter]) -> Callable[..., None]:
    """Typer reads a command's flags from its signature and its annotations."""
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _read_flag(name: str) -> inspect.Parameter:
    field = ReadOptions.model_fields[name]
    kind: Any = list[str] if get_origin(field.annotation) is tuple else field.annotation
    # A switch that is off by default needs no --no- form.
    names = ["--" + name.replace("_", "-")] if kind is bool else []
    option = typer.Option(
        *names,
        metavar=_READ_VALUES.get(name),
        help=field.description,
        rich_help_panel="Reading the file",
        show_default=False,
    )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )
