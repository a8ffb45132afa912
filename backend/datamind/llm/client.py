"""What every model call goes through: budget, concurrency bound, timeout, retries, validation and recording."""

import asyncio
import copy
import hashlib
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from datamind.config import LLMSettings
from datamind.errors import BadReply, ModelTimeout, PromptTooLarge
from datamind.llm.budget import estimate_tokens
from datamind.llm.schema import reply_schema
from datamind.llm.stream import OnToken, TokenStream
from datamind.llm.tool_calls import Exchange, ToolReply, ToolSpec
from datamind.llm.transport import Reply, Request, Transport, TryAgain
from datamind.prompts import Prompt

Schema = TypeVar("Schema", bound=BaseModel)
Parsed = TypeVar("Parsed")

# A longer wait means that a daily quota is spent, which the user should hear about at once.
LONGEST_WAIT_SECONDS = 120
_BACKOFF = wait_exponential_jitter(initial=2, max=30)


@dataclass(frozen=True)
class ModelCall:
    """One request to a model. `prompt_tokens` includes `cached_tokens`."""

    model: str
    purpose: str
    prompt: str
    reply: str
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    duration_ms: int
    error: str | None
    # Equal for requests that must get equal replies. A replayed call was answered by an earlier one, at no cost.
    key: str = ""
    replayed: bool = False


Recorder = Callable[[ModelCall], Awaitable[None]]
EarlierReply = Callable[[str], Awaitable[str | None]]


class LLM:
    def __init__(self, spec: str, transport: Transport, settings: LLMSettings) -> None:
        self.spec = spec
        self.concurrency = settings.concurrency or transport.concurrency
        self.context_tokens = transport.context_tokens
        self.calls_tools = transport.calls_tools
        self._send = transport.send
        self._settings = settings
        self._seed = settings.seed
        self._turns = asyncio.Semaphore(self.concurrency)
        self._earlier_reply: EarlierReply | None = None

    def with_cache(self, earlier_reply: EarlierReply | None) -> "LLM":
        """The same model, asked only for what `earlier_reply` does not find under a request's key."""
        cached = copy.copy(self)
        cached._earlier_reply = earlier_reply
        return cached

    def with_seed(self, seed: int) -> "LLM":
        """The same loaded model, sampled with another seed."""
        seeded = copy.copy(self)
        seeded._seed = seed
        return seeded

    def fits(
        self, prompt: Prompt, max_tokens: int, tools: Sequence[ToolSpec] = (), exchanges: Sequence[Exchange] = ()
    ) -> bool:
        return estimate_tokens(prompt, tools, exchanges) + max_tokens <= self.context_tokens

    async def text(
        self,
        prompt: Prompt,
        *,
        max_tokens: int,
        record: Recorder,
        temperature: float = 0,
        on_token: OnToken | None = None,
    ) -> str:
        """The pieces that `on_token` gets add up to the reply. The call can still fail after some of them."""
        request = Request(prompt, max_tokens, temperature, seed=self._seed, on_token=on_token)
        return await self._ask(request, lambda reply: reply.text.strip(), record)

    async def structured(self, prompt: Prompt, schema: type[Schema], *, max_tokens: int, record: Recorder) -> Schema:
        request = Request(prompt, max_tokens, temperature=0, schema=reply_schema(schema), seed=self._seed)
        return await self._ask(request, lambda reply: _validate(reply.text, schema), record)

    async def with_tools(
        self,
        prompt: Prompt,
        tools: Sequence[ToolSpec],
        exchanges: Sequence[Exchange],
        *,
        max_tokens: int,
        record: Recorder,
        on_token: OnToken | None = None,
        may_call: bool = True,
    ) -> ToolReply:
        """The next round after `exchanges`: calls, text or both. It is attempted whatever `calls_tools` says."""
        request = Request(prompt, max_tokens, 0, None, self._seed, on_token, tuple(tools), tuple(exchanges), may_call)
        return await self._ask(request, lambda reply: replace(reply.message, text=reply.text.strip()), record)

    async def _ask(self, request: Request, parse: Callable[[Reply], Parsed], record: Recorder) -> Parsed:
        needed = estimate_tokens(request.prompt, request.tools, request.exchanges) + request.max_tokens
        if needed > self.context_tokens:
            step = "Ask for less at once" if request.tools else "Use fewer columns"
            raise PromptTooLarge(
                f"The {request.prompt.name} prompt and its reply need about {needed:,} tokens, and {self.spec} has "
                f"room for {self.context_tokens:,}. {step}, or raise DATAMIND__LLM__CONTEXT_TOKENS."
            )
        key = self._key(request)
        if key and self._earlier_reply and (text := await self._earlier_reply(key)) is not None:
            prompt = request.prompt
            await record(ModelCall(self.spec, prompt.name, prompt.text, text, 0, 0, 0, 0, None, key, replayed=True))
            return parse(Reply(TokenStream(request.on_token).finish(text)))
        retrying = AsyncRetrying(
            retry=retry_if_exception(_worth_waiting),
            stop=stop_after_attempt(self._settings.retries + 1),
            wait=_pause,
            reraise=True,
        )
        # The turn is kept between retries, so that a rate limit slows every caller down.
        async with self._turns:
            try:
                return await retrying(self._attempt, request, parse, record)
            except TryAgain as error:
                raise error.final from None

    async def _attempt(self, request: Request, parse: Callable[[Reply], Parsed], record: Recorder) -> Parsed:
        reply, problem = Reply(""), None
        stream = TokenStream(request.on_token)
        started = time.monotonic()
        try:
            reply = await self._send_in_time(replace(request, on_token=stream.add) if request.on_token else request)
            if reply.cut_off:
                raise BadReply(
                    f"The reply of {self.spec} was cut off at its limit of {request.max_tokens} tokens. "
                    "Ask for less at a time, or choose a larger model."
                )
            usable = replace(reply, text=stream.finish(reply.text), calls=reply.calls if request.may_call else ())
            if not usable.text.strip() and not usable.calls:
                raise BadReply(f"{self.spec} gave {'a tool call and no answer' if reply.calls else 'an empty reply'}.")
            return parse(usable)
        except (Exception, asyncio.CancelledError) as error:
            problem = str(error) or type(error).__name__
            # A second attempt would repeat what the reader has already seen.
            if isinstance(error, TryAgain) and stream.delivered:
                raise error.final from None
            raise
        finally:
            await record(
                ModelCall(
                    model=self.spec,
                    purpose=request.prompt.name,
                    prompt=request.shown,
                    reply=reply.message.shown or stream.delivered,
                    prompt_tokens=reply.prompt_tokens,
                    completion_tokens=reply.completion_tokens,
                    cached_tokens=reply.cached_tokens,
                    duration_ms=round((time.monotonic() - started) * 1000),
                    error=problem,
                    key=self._key(request),
                )
            )

    def _key(self, request: Request) -> str:
        """Empty where tools are involved: the record of such a reply is only for reading, and cannot be replayed."""
        if request.tools or request.exchanges:
            return ""
        return hashlib.sha256(repr((self.spec, self._settings.api_base, request)).encode()).hexdigest()

    async def _send_in_time(self, request: Request) -> Reply:
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                return await self._send(request)
        except TimeoutError:
            raise ModelTimeout(
                f"{self.spec} did not answer within {self._settings.timeout_seconds:g} seconds. "
                "Raise DATAMIND__LLM__TIMEOUT_SECONDS, or choose a faster model."
            ) from None


def _validate(text: str, schema: type[Schema]) -> Schema:
    try:
        return schema.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "the reply"
        raise BadReply(f"The model's reply does not fit its schema ({place}: {problem['msg']}).") from error


def _worth_waiting(error: BaseException) -> bool:
    return isinstance(error, TryAgain) and (error.after_seconds or 0) <= LONGEST_WAIT_SECONDS


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, TryAgain) and error.after_seconds is not None:
        return error.after_seconds
    return _BACKOFF(state)
