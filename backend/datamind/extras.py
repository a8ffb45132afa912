"""What to tell a user who needs one of the optional extras."""

import shlex
import sys
from importlib.util import find_spec

# As in pyproject.toml. The command names these and not DataMind, which is on no package index.
EXTRAS = {
    "anthropic": "langchain-anthropic>=1.9",
    "codex": "openai-codex>=0.167",
    "gemini": "langchain-google-genai>=4.6",
    "mysql": "pymysql[rsa]>=1.1",
    "postgres": "psycopg[binary]>=3.2",
    "sentence-transformers": "sentence-transformers>=6",
}


def missing_extra(extra: str, purpose: str) -> str:
    """An error's message, with the command that installs `extra` into this Python. `purpose` is its subject."""
    # An environment that uv made has no pip.
    if find_spec("pip"):
        install = [sys.executable, "-m", "pip", "install"]
    else:
        install = ["uv", "pip", "install", "--python", sys.executable]
    return f"{purpose} needs the {extra} extra. Run `{shlex.join([*install, EXTRAS[extra]])}` and try again."
