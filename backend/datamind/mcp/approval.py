"""Put a hook's question to the user, through the host's own interface and past its model."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from datamind.config import Settings
from datamind.errors import NeedsApproval, Refused

_FORMS = types.ClientCapabilities(elicitation=types.ElicitationCapability(form=types.FormElicitationCapability()))
# With a field, because a host may accept an empty form without showing it.
_YES_OR_NO = {
    "type": "object",
    "properties": {"approve": {"type": "boolean", "title": "Allow it", "default": False}},
    "required": ["approve"],
}


class AskAndRetry(NeedsApproval):
    """Since protocol 2026-07-28, a call ends with its question, and the host calls again with the answer."""

    def __init__(self, key: str, question: str) -> None:
        super().__init__("The host was told to ask the user.")
        form = types.ElicitRequestFormParams(message=question, requested_schema=_YES_OR_NO)
        self.result = types.InputRequiredResult(input_requests={key: types.ElicitRequest(params=form)})


@dataclass(frozen=True)
class Approval:
    request: ServerRequestContext[Any]
    call: types.CallToolRequestParams
    settings: Settings

    async def __call__(self, reason: str, arguments: dict[str, Any]) -> bool:
        name = self.call.name
        answer = await self._ask(
            f"DataMind is about to run {name}. {reason}\n{json.dumps(arguments, ensure_ascii=False)}"
        )
        if answer is None:
            home, profile = shlex.quote(str(self.settings.data.home.resolve())), self.settings.data.profile
            where = f"DATAMIND__DATA__HOME={home} DATAMIND__DATA__PROFILE={profile}"
            raise NeedsApproval(
                f"{name} needs the user's approval, and did not run. {reason} This host cannot ask for it, and no "
                f"argument gives it. The user can run `{where} datamind tool call "
                f"{name} 'JSON'` at a terminal, with these arguments as the JSON."
            )
        if answer.action != "accept" or (answer.content or {}).get("approve") is not True:
            raise Refused(f"The user did not approve {name}, so it did not run. {reason}")
        return True

    async def _ask(self, question: str) -> types.ElicitResult | None:
        session = self.request.session
        if not session.check_client_capability(_FORMS):
            return None
        if self.request.protocol_version in MODERN_PROTOCOL_VERSIONS:
            # So that an answer counts only for the question that it was given to.
            key = hashlib.sha256(question.encode()).hexdigest()
            if isinstance(answer := (self.call.input_responses or {}).get(key), types.ElicitResult):
                return answer
            raise AskAndRetry(key, question)
        try:
            return await session.elicit_form(question, _YES_OR_NO, self.request.request_id)
        except MCPError:
            return None
