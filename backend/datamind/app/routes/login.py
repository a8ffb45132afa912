from datetime import datetime, timedelta
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from datamind.app.auth.account import MAX_PASSWORD_CHARACTERS
from datamind.app.problems import problems
from datamind.app.schemas import Body, Reply
from datamind.app.services import Served

router = APIRouter(tags=["Login"])


class Credentials(Body):
    email: str = Field(max_length=320)
    password: str = Field(max_length=MAX_PASSWORD_CHARACTERS)


class LinkCode(Body):
    code: str = Field(max_length=100, description="From the one-time link that `datamind serve` prints.")


class User(Reply):
    id: str
    email: str


class Login(Reply):
    access_token: str
    token_type: Literal["bearer"] = "bearer"
    expires_at: datetime
    user: User


@router.post("/auth/login", responses=problems(401, 413, 422, 429))
async def login(body: Credentials | LinkCode, services: Served) -> Login:
    """Gives a token. Five wrong passwords within a minute make the next attempt wait."""
    gate = services.gate
    user = await (
        gate.by_code(body.code) if isinstance(body, LinkCode) else gate.by_password(body.email, body.password)
    )
    token, expiry = services.tokens.issue(user.id, timedelta(minutes=services.workshop.settings.auth.token_minutes))
    return Login(access_token=token, expires_at=expiry, user=User.model_validate(user))
