"""The plugin's way into the MCP server.

Codex starts it in whichever project is open. That project's `.env` could open other folders to the tools, so the
server moves to the data folder before it reads its settings, and gets the project only as its workspace.
"""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    workspace, home = Path.cwd(), Path(os.environ["DATAMIND__DATA__HOME"])
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.chdir(home)
    os.execv(sys.executable, [sys.executable, "-P", "-m", "datamind.mcp", "--workspace", str(workspace)])
