"""Answer a file of questions, one JSON object a line, with one finding a line."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, JsonValue, ValidationError

from datamind.analysis.finding import Finding
from datamind.cli.session import Session
from datamind.cli.terminal import print_json
from datamind.datasets.read.options import ReadOptions
from datamind.errors import DatabaseUnavailable, DataMindError, InvalidSetting

if TYPE_CHECKING:
    from datamind.datasets.store import Dataset


class _Known(BaseModel):
    id: JsonValue = None


class _Line(_Known):
    file: str
    question: str
    fields: list[str] = []


def read_batch(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InvalidSetting(f"Cannot read the batch {path}: {cause}. Give the path of a JSON Lines file.") from error
    if not any(line.strip() for line in lines):
        raise InvalidSetting(f"The batch {path} is empty. Write one question a line, as JSON.")
    return lines


async def answer_batch(
    session: Session, path: Path, lines: list[str], options: ReadOptions, clean: str | None
) -> list[Finding]:
    """A line that cannot be used gets a failed finding, and the others go on. An outage is no line's fault."""
    from datamind.analysis.question import user_question

    analyst = await session.analyst()
    datasets: dict[str, Dataset] = {}
    findings = []
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        known: dict[str, Any] = {"id": None, "question": ""}
        try:
            known["id"] = _Known.model_validate_json(text).id
            line = _Line.model_validate_json(text)
            known["question"] = line.question
            question = user_question(line.question, line.fields)
            if line.file not in datasets:
                beside = path.parent / line.file
                source = str(beside) if beside.is_file() else line.file
                datasets[line.file] = await session.cleaned(source, options, clean)
            finding = await analyst.ask(datasets[line.file], question)
        except ValidationError as error:
            problem = error.errors()[0]
            place = "".join(f", {name}" for name in problem["loc"])
            finding = _failed(known["question"], InvalidSetting(f"Line {number}{place}: {problem['msg']}."))
        except DatabaseUnavailable:
            raise
        except DataMindError as error:
            finding = _failed(known["question"], error)
        print_json({"id": known["id"]} | finding.model_dump(mode="json"))
        findings.append(finding)
    return findings


def _failed(question: str, error: DataMindError) -> Finding:
    problem: dict[str, Any] = {"status": "failed", "text": str(error), "error": type(error).__name__}
    return Finding(run_id="", question=question, category="eda", origin="user", **problem)
