"""Scores a model on a file of questions whose answers are known. docs/measurements.md gives its format.

python benchmarks/answers.py QUESTIONS.jsonl [--model SPEC] [--strategy S] [--sample N] [--findings FILE]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

Grade = Literal["right", "wrong", "unanswered"]


class Case(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    file: Path
    question: str
    expected: dict[str, str]


def load_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        try:
            cases += [Case.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            problem = error.errors()[0]
            sys.exit(f"{path}, line {number}: {' '.join(map(str, problem['loc']))} {problem['msg']}")
    return [case.model_copy(update={"file": (path.parent / case.file).resolve()}) for case in cases]


def ask(cases: list[Case], flags: list[str]) -> Iterator[dict[str, Any]]:
    """Each case's finding, as it arrives. An empty data folder keeps stored replies out of the score."""
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "batch.jsonl")
        lines = ({"file": str(c.file), "question": c.question, "fields": list(c.expected) or ["answer"]} for c in cases)
        batch.write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
        command = [sys.executable, "-m", "datamind", "ask", "--batch", str(batch), *flags]
        environment = os.environ | {"DATAMIND__DATA__HOME": folder}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as process:
            yield from map(json.loads, process.stdout or ())


def matches(value: object, expected: str) -> bool:
    """A number must round to the expected one, and a whole number equal it. Text may differ in case."""
    try:
        target = Decimal(expected)
        places = -int(target.as_tuple().exponent)
        return abs(Decimal(str(value)) - target) <= (Decimal("0.5").scaleb(-places) if places > 0 else Decimal("1e-6"))
    except (InvalidOperation, ValueError):
        return str(value).strip().casefold() == expected.strip().casefold()


def grade(case: Case, finding: dict[str, Any]) -> Grade:
    if finding["status"] != "succeeded":
        return "right" if finding["status"] == "declined" and not case.expected else "unanswered"
    values = finding["answer"]
    is_right = case.expected and all(matches(values.get(field), value) for field, value in case.expected.items())
    return "right" if is_right else "wrong"


def summarise(graded: list[tuple[Grade, dict[str, Any]]], seconds: float) -> None:
    total, grades = len(graded), Counter(mark for mark, _ in graded)
    print(f"\n{grades['right']} of {total} right, {grades['wrong']} wrong, {grades['unanswered']} unanswered")
    for strategy in ("plan", "code"):
        given = [mark for mark, each in graded if each["status"] == "succeeded" and each["strategy"] == strategy]
        print(f"Answered by {strategy}: {len(given)}, of which {given.count('right')} right")
    tokens = sum(finding["tokens"] for _, finding in graded)
    print(f"{tokens / total:.0f} tokens and {seconds / total:.1f} s a question")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--model", default="auto")
    parser.add_argument("--strategy", default="auto", choices=["auto", "plan", "code"])
    parser.add_argument("--sample", type=int, metavar="N", help="score N questions, the same ones each time")
    parser.add_argument("--findings", type=Path, default=Path(os.devnull), help="keep each graded finding here")
    options = parser.parse_args()
    if not options.questions.is_file():
        parser.error(f"there is no file {options.questions}")

    cases = load_cases(options.questions)
    if options.sample:
        cases = random.Random(0).sample(cases, min(options.sample, len(cases)))
    started, graded = time.perf_counter(), []
    findings = ask(cases, ["--model", options.model, "--strategy", options.strategy])
    with options.findings.open("w", encoding="utf-8") as kept:
        for finding, case in zip(findings, cases, strict=False):
            mark = grade(case, finding)
            graded.append((mark, finding))
            print(json.dumps({"grade": mark, "expected": case.expected} | finding), file=kept, flush=True)
            if mark != "right":
                print(f"{mark}: {case.question}\n  {finding['answer'] or finding['text']}\n  expected {case.expected}")
    if not cases or len(graded) < len(cases):
        sys.exit(f"DataMind stopped after {len(graded)} of {len(cases)} questions, so there is no score.")
    summarise(graded, time.perf_counter() - started)


if __name__ == "__main__":
    main()
