import sys
from pathlib import Path

# A host starts this in the user's project, where a folder called mcp would shadow the SDK.
if not sys.flags.safe_path and Path(sys.path[0]) == Path.cwd():
    del sys.path[0]

from datamind.cli.main import main

sys.argv.insert(1, "mcp")
main()
