"""Ask the made-up company's questions, each in a new conversation, and score the first tool and the answer.

An answer is right if it has every expected number, to the digits that it gives, and matches every expected pattern.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from datamind.analysis.checking.numbers import numbers_in
from datamind.assistant import conversations
from datamind.assistant.citing import MARK
from datamind.assistant.reply import reply
from datamind.assistant.turn import Turn
from datamind.config import load_settings
from datamind.llm.progress import no_progress
from datamind.runtime import open_runtime

COMPANY = Path(__file__).resolve().parents[1] / "examples/company"


def is_right(turn: Turn, expected: list[str | float]) -> bool:
    answer = MARK.sub("", turn.answer)
    return turn.status == "answered" and all(
        re.search(each, answer, re.IGNORECASE)
        if isinstance(each, str)
        else any(number.matches(each) for number in numbers_in(answer))
        for each in expected
    )


async def ask_all(cases: list[dict[str, Any]], model: str) -> None:
    tools, answers, seconds = 0, 0, []
    async with open_runtime(load_settings(llm={"model": model, "reply_cache": False})) as runtime:
        toolbox = runtime.toolbox(no_progress, lambda change: None)
        await runtime.models(no_progress)
        for case in cases:
            conversation = await conversations.start(runtime.db)
            turn = await reply(toolbox, conversation.id, case["question"], lambda event: None, None)
            called = [step.tool for step in turn.steps]
            first, right = bool(called) and called[0] in case["first_tools"], is_right(turn, case["answer"])
            tools, answers = tools + first, answers + right
            seconds.append(turn.duration_ms / 1000)
            print(f"{'✓' if first else '✗'} {case['question']} ({', '.join(called)}; {seconds[-1]:.0f} s)")
            print(f"{'✓' if right else '✗'}   {turn.answer!r} ({turn.wording})", flush=True)
    print(f"First tool {tools} of {len(cases)}, answer {answers} of {len(cases)}.")
    print(f"Median {statistics.median(seconds):.0f} s, slowest {max(seconds):.0f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local:HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--questions", type=Path, default=COMPANY / "questions.jsonl")
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in arguments.questions.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as home:
        os.environ["DATAMIND__DATA__HOME"] = home
        subprocess.run([sys.executable, COMPANY / "load.py"], cwd=COMPANY, check=True, stdout=subprocess.DEVNULL)
        asyncio.run(ask_all(cases, arguments.model))


if __name__ == "__main__":
    main()
