"""How much of the first publish's time it takes to publish 500 made-up documents again after one has changed.

python benchmarks/publish.py     exits with 1 if it is more than a fifth
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DOCUMENTS = 500
TARGET = 1 / 5
WHO = ["The warehouse", "A courier", "The buyer", "Each supplier", "Support", "The finance team", "A store manager"]
DOES = ["checks", "approves", "returns", "counts", "insures", "labels", "reorders"]
WHAT = ["damaged helmets", "late invoices", "spare wheels", "gift cards", "battery packs", "sample frames"]


def document(number: int, seed: int) -> str:
    """About a page: 300 words under five headings."""
    pick = random.Random(seed)

    def sentence() -> str:
        return (
            f"{pick.choice(WHO)} {pick.choice(DOES)} {pick.choice(WHAT)} within {pick.randint(2, 90)} days of delivery."
        )

    parts = (f"## Rule {rule}\n\n{' '.join(sentence() for _ in range(6))}" for rule in range(1, 6))
    return "\n\n".join([f"# Procedure {number}", *parts])


def publish(folder: Path) -> float:
    """In a new process, so that starting and loading the embedder count every time."""
    command = [sys.executable, "-m", "datamind", "tool", "call", "datamind_workspace_publish", '{"path": "documents"}']
    start = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"DATAMIND__DATA__HOME": str(folder / "home")},
        stdout=subprocess.PIPE,
        check=True,
    )
    seconds = time.perf_counter() - start
    print(f"{seconds:6.1f} s  {json.loads(done.stdout)['summary']}")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "documents").mkdir()
        for number in range(DOCUMENTS):
            (folder / f"documents/{number}.md").write_text(document(number, seed=number))
        first = publish(folder)
        (folder / "documents/0.md").write_text(document(0, seed=DOCUMENTS))
        again = publish(folder)
    print(f"The second took {again / first:.1%} of the first's time. The target is {TARGET:.0%}.")
    sys.exit(again > TARGET * first)


if __name__ == "__main__":
    main()
