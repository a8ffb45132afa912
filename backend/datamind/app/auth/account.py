"""The local user and their password."""

import asyncio
import secrets

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from sqlalchemy import select

from datamind.app.auth.tokens import Tokens
from datamind.config import AuthSettings
from datamind.db import Database
from datamind.db.tables import LocalUser
from datamind.errors import InvalidSetting

MIN_PASSWORD_CHARACTERS = 8
MAX_PASSWORD_CHARACTERS = 1024


async def local_user(db: Database) -> LocalUser:
    async with db.read() as session:
        return (await session.scalars(select(LocalUser))).one()


async def prepare_user(db: Database, settings: AuthSettings) -> LocalUser:
    """Make the user if there is none. Where the settings give a password, it replaces any other."""
    async with db.read() as session:
        user: LocalUser | None = await session.scalar(select(LocalUser))
    given = settings.password.get_secret_value() if settings.password else None
    if user and (given is None or await has_password(user, given)):
        async with db.write() as session:
            user.email = settings.email
            session.add(user)
        return user
    return await _store(db, settings.email, given)


async def reset_password(db: Database, settings: AuthSettings, password: str) -> LocalUser:
    if settings.password:
        raise InvalidSetting("DATAMIND__AUTH__PASSWORD sets the password at every start. Change it there, or unset it.")
    return await _store(db, settings.email, password)


async def has_password(user: LocalUser, password: str) -> bool:
    try:
        return await asyncio.to_thread(PasswordHasher().verify, user.password_hash, password)
    except (VerificationError, InvalidHashError):
        return False


async def _store(db: Database, email: str, password: str | None) -> LocalUser:
    """A new password signs everyone out."""
    if password is not None and not MIN_PASSWORD_CHARACTERS <= len(password) <= MAX_PASSWORD_CHARACTERS:
        raise InvalidSetting(
            f"A password has {MIN_PASSWORD_CHARACTERS} to {MAX_PASSWORD_CHARACTERS:,} characters. Choose another."
        )
    hashed = await asyncio.to_thread(PasswordHasher().hash, password or secrets.token_urlsafe())
    async with db.write() as session:
        user = await session.scalar(select(LocalUser)) or LocalUser()
        user.email, user.password_hash, user.has_chosen_password = email, hashed, password is not None
        session.add(user)
    Tokens(db.folder).revoke_all()
    return user
