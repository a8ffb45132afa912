"""Build the dashboard into the Python package, or with --check say whether what is committed is current.

Two builds of the same sources differ, so the build is committed with a hash of its sources, and that is compared.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from datamind.app.application import describe_api
from datamind.app.dashboard import FOLDER

ROOT = Path(__file__).resolve().parents[1]
FRONTEND = ROOT / "frontend"
TYPES = FRONTEND / "src/api/schema.d.ts"
EXAMPLE = ROOT / "examples/penguins.csv"
STAMP = FOLDER / "sources.sha256"


def node(*command: str, given: str | None = None, **env: str) -> str:
    """Runs one of the frontend's own tools."""
    done = subprocess.run(
        [FRONTEND / "node_modules/.bin" / command[0], *command[1:]],
        cwd=FRONTEND,
        env=os.environ | {"NEXT_TELEMETRY_DISABLED": "1"} | env,
        input=given,
        stdout=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stdout)
    return done.stdout


def api_types() -> str:
    openapi = json.dumps(describe_api().openapi())
    return node("openapi-typescript", "--root-types", "--root-types-no-schema-prefix", given=openapi)


def sources_hash() -> str:
    """The types are left out: they never reach the build, and a new route should not call for one."""
    settings = [FRONTEND / name for name in ("next.config.ts", "package-lock.json", "postcss.config.mjs")]
    digest = hashlib.sha256()
    for path in sorted([*FRONTEND.glob("src/**/[!.]*.*"), *settings, EXAMPLE]):
        if path != TYPES:
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def build() -> None:
    TYPES.write_text(api_types())
    sources = sources_hash()
    node("next", "build", SOURCES_HASH=sources[:16])
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(FRONTEND / "out", FOLDER)
    shutil.copy(EXAMPLE, FOLDER)
    STAMP.write_text(sources)


def check() -> None:
    if TYPES.read_text() != api_types():
        sys.exit("The dashboard's types differ from the API. Run `make dashboard`.")
    if STAMP.read_text() != sources_hash():
        sys.exit("The built dashboard is older than its sources. Run `make dashboard`.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if parser.parse_args().check:
        check()
    else:
        build()
