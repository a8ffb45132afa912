"""Expiring tokens, signed with a key that only the data folder's owner can read."""

import secrets
import tempfile
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import jwt

from datamind.db.base import now

KEY_FILE = "signing.key"
_KEY_BYTES = 32
_ALGORITHM = "HS256"


@dataclass(frozen=True)
class Tokens:
    folder: Path

    def issue(self, user_id: str, lifetime: timedelta) -> tuple[str, datetime]:
        expiry = now() + lifetime
        return jwt.encode({"sub": user_id, "exp": expiry}, self._key(), _ALGORITHM), expiry

    def is_valid(self, token: str) -> bool:
        try:
            jwt.decode(token, self._key(), [_ALGORITHM], options={"require": ["exp", "sub"]})
        except jwt.InvalidTokenError:
            return False
        return True

    def revoke_all(self) -> bytes:
        """A new key, which is returned. A temporary file is made readable by its owner alone."""
        key = secrets.token_bytes(_KEY_BYTES)
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
            file.write(key)
        Path(file.name).replace(self.folder / KEY_FILE)
        return key

    def _key(self) -> bytes:
        # Read each time, so that a password which a command resets signs everyone out of a running server.
        try:
            key = (self.folder / KEY_FILE).read_bytes()
        except FileNotFoundError:
            key = b""
        return key if len(key) >= _KEY_BYTES else self.revoke_all()
