"""Sign in by password or by the one-time link, a few tries a minute."""

import asyncio
import math
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from datamind.app.auth.account import has_password, local_user
from datamind.app.problems import Refusal
from datamind.db import Database
from datamind.db.tables import LocalUser

MAX_FAILURES = 5
WINDOW_SECONDS = 60
LINK_SECONDS = 15 * 60


@dataclass
class Gate:
    """Failures are counted for the user, not by address: on loopback a guesser can have any of 16 million."""

    db: Database
    _code: str | None = None
    _code_expiry: float = 0
    _failures: deque[float] = field(default_factory=lambda: deque(maxlen=MAX_FAILURES))
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    def new_code(self) -> str:
        self._code, self._code_expiry = secrets.token_urlsafe(), time.monotonic() + LINK_SECONDS
        return self._code

    async def by_password(self, email: str, password: str) -> LocalUser:
        async with self._throttled():
            user = await local_user(self.db)
            # The password first, so that a wrong address takes as long as a wrong password.
            if await has_password(user, password) and email.strip().casefold() == user.email.casefold():
                return user
            raise Refusal(
                401, "wrong_credentials", "The email or the password is wrong. `datamind password` resets it."
            )

    async def by_code(self, code: str) -> LocalUser:
        async with self._throttled():
            user = await local_user(self.db)
            is_open = self._code and time.monotonic() < self._code_expiry and not user.has_chosen_password
            if is_open and secrets.compare_digest(code.encode(), (self._code or "").encode()):
                self._code = None
                return user
            raise Refusal(
                401, "wrong_credentials", "This link is used or has expired. Run `datamind password` to set a password."
            )

    @asynccontextmanager
    async def _throttled(self) -> AsyncIterator[None]:
        # One at a time, so that guesses sent together are counted like any others.
        async with self._turn:
            if len(self._failures) == MAX_FAILURES:
                wait = math.ceil(self._failures[0] + WINDOW_SECONDS - time.monotonic())
                if wait > 0:
                    detail = f"Too many failed attempts. Try again in {wait} seconds."
                    raise Refusal(429, "too_many_attempts", detail, {"Retry-After": str(wait)})
            try:
                yield
            except Refusal:
                self._failures.append(time.monotonic())
                raise
            self._failures.clear()
