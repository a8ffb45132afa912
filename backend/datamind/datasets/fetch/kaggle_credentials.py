"""Finds Kaggle's credentials where its own tools keep them, in the same order."""

import base64
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from datamind.errors import InvalidSetting

RENEW = "Create a new token in your Kaggle account's settings."


@dataclass(frozen=True)
class Credentials:
    place: str
    authorization: str = field(repr=False)


def find_credentials() -> Credentials | None:
    home = Path.home()
    if token := os.environ.get("KAGGLE_API_TOKEN", "").strip():
        # Unlike Path.is_file, this does not raise for a token that is too long to be a file's name.
        if os.path.isfile(path := os.path.expanduser(token)):  # noqa: PTH111, PTH113
            token = _read(Path(path))
        return _bearer("KAGGLE_API_TOKEN", token)
    if (file := home / ".kaggle" / "access_token").is_file() and (token := _read(file)):
        return _bearer(str(file), token)
    if (user := os.environ.get("KAGGLE_USERNAME")) and (key := os.environ.get("KAGGLE_KEY")):
        return _basic("KAGGLE_USERNAME and KAGGLE_KEY", user, key)
    folders = [home / ".kaggle", Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "kaggle"]
    if chosen := os.environ.get("KAGGLE_CONFIG_DIR"):
        folders = [Path(chosen).expanduser()]
    for folder in folders:
        if (file := folder / "kaggle.json").is_file():
            return _from_json(file)
    return None


def _from_json(file: Path) -> Credentials:
    try:
        saved = json.loads(_read(file))
        return _basic(str(file), saved["username"], saved["key"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InvalidSetting(f'{file} is not JSON with a "username" and a "key". {RENEW}') from None


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise InvalidSetting(f"Cannot open {file}: {error.strerror}. Check its permissions.") from error


def _bearer(place: str, token: str) -> Credentials:
    if token.startswith(("/", "~", "./", "../")):
        raise InvalidSetting(f"{place} looks like a path, but there is no such file. Check the path.")
    if not re.fullmatch(r"[!-~]+", token):
        raise InvalidSetting(f"{place} does not hold a token, which is one word of ASCII characters. {RENEW}")
    return Credentials(place, f"Bearer {token}")


def _basic(place: str, user: str, key: str) -> Credentials:
    pair = f"{user.strip()}:{key.strip()}".encode(errors="replace")
    return Credentials(place, f"Basic {base64.b64encode(pair).decode()}")
