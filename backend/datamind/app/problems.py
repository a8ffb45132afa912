"""The one place where errors become status codes. Every error's body is `{detail, code}`."""

import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from datamind import errors

_STATUSES: Mapping[type[errors.DataMindError], int] = {
    errors.Refused: 403,
    errors.NotFound: 404,
    errors.WrongState: 409,
    errors.InvalidSetting: 422,
    errors.UnreadableData: 422,
    errors.QueryFailed: 422,
    errors.ModelError: 503,
    errors.RecallUnavailable: 503,
    errors.SandboxUnavailable: 503,
    errors.Stopping: 503,
    errors.DatabaseUnavailable: 503,
    errors.StorageError: 507,
}
_MEANINGS = {
    401: "The token is missing, expired or forged.",
    403: "A hook refused the call, or it needs approval.",
    404: "Nothing has this id.",
    409: "It is not in a state that allows this.",
    413: "The body is over the limit.",
    422: "The request is malformed.",
    429: "Too many failed attempts.",
    503: "The model, the sandbox or recall cannot be used now.",
}


class Problem(BaseModel):
    detail: str = Field(description="The cause and the next step, for a person.")
    code: str = Field(description="The kind of problem, for a program.")


class Refusal(HTTPException):
    """A problem that exists only over HTTP."""

    def __init__(self, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, detail, headers)
        self.code = code


def malformed(detail: str) -> Refusal:
    return Refusal(422, "malformed_request", detail)


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """Describe a route's errors in the OpenAPI document."""
    return {status: {"model": Problem, "description": _MEANINGS[status]} for status in statuses}


def response_for(error: Exception) -> JSONResponse:
    refusal = _refusal(error)
    # A message can quote the request, and JSON can hold half of a character.
    problem = Problem(detail=refusal.detail.encode(errors="replace").decode(), code=refusal.code)
    return JSONResponse(problem.model_dump(), refusal.status_code, refusal.headers)


def translate_errors(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> JSONResponse:
        return response_for(error)

    for kind in (errors.DataMindError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, handle)


def _refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case errors.DataMindError():
            status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
            return Refusal(status, re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(error).__name__).lower(), str(error))
        case RequestValidationError():
            # Never the value, which may be a password.
            first = error.errors()[0]
            return malformed(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")
        case HTTPException(status_code=400):
            return malformed("The body is not UTF-8 JSON.")
        case HTTPException():
            return Refusal(error.status_code, HTTPStatus(error.status_code).name.lower(), error.detail, error.headers)
    return Refusal(500, "internal_error", "DataMind hit an internal error. The server's log has the cause.")
