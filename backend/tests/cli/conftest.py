import json
import subprocess
import sys

import pytest

DATAMIND = [sys.executable, "-m", "datamind"]


@pytest.fixture
def datamind():
    """Run the real command line. `.json` is its stdout, parsed, where --json was given."""

    def run(*arguments):
        done = subprocess.run([*DATAMIND, *map(str, arguments)], capture_output=True, text=True)
        done.json = json.loads(done.stdout) if "--json" in arguments and done.stdout else None
        return done

    return run
