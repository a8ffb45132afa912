import sys
import tokenize
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from datamind.cli import flags
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import note, print_json
from datamind.datasets.read.options import ReadOptions
from datamind.errors import InvalidSetting

if TYPE_CHECKING:
    from datamind.sandbox import Execution


@flags.with_read_flags
def execute(
    source: flags.Source,
    script: Annotated[Path, typer.Argument(metavar="SCRIPT.py", help="It gets the table as `df`.", show_default=False)],
    options: ReadOptions,
    clean: flags.Clean = None,
    folder: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Where to put the files that it writes to ./output.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Run your own script on a table, in the sandbox."""
    try:
        with tokenize.open(script) as file:
            code = file.read()
    except (OSError, SyntaxError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InvalidSetting(f"Cannot read the script {script}: {cause}. Give the path of a Python file.") from error

    async def work(session: Session) -> tuple["Execution", Path]:
        sandbox = await session.runtime.sandbox()
        from datamind.db.base import new_id

        dataset = await session.cleaned(source, options, clean)
        target = folder or dataset.table.parent / "runs" / new_id()
        session.live.stage(f"Running {script.name}")
        return await sandbox.run(code, dataset.table, target, model_written=False), target

    execution, target = run_session(work)
    files = [str((target / name).absolute()) for name in execution.output_files]
    if as_json:
        fields = {name: getattr(execution, name) for name in ("exit_code", "stdout", "stderr", "duration_ms")}
        print_json(fields | {"output_files": files})
    else:
        sys.stdout.write(execution.stdout)
        sys.stderr.write(execution.stderr)
        for file_name in files:
            note(f"Wrote {file_name}")
    raise typer.Exit(0 if execution.ok else 1)
