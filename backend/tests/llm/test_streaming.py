import asyncio
import itertools
import random
import threading

import pytest

from datamind.errors import BadReply, ModelError, ModelTimeout, ModelUnavailable, PromptTooLarge
from datamind.llm.stream import TokenStream
from tests.llm.fake_providers import only, using
from tests.scripted import ScriptedModel

ANSWER = "Body mass is heaviest."
WORDS = ["Body", " mass", " is", " heaviest."]
WAIT_SECONDS = 30


def until_mass(events):
    return itertools.takewhile(lambda event: " is" not in str(event), events)


def cut_after_mass(events):
    yield from until_mass(events)
    raise ConnectionError


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<think>Is a < b?</think>\n\n体重 is < 5 <thin> ", "体重 is < 5 <thin>"),
        ("One<think>hm</think> two <think>\n</think>three <", "One two three <"),
        ("The <think> tag opens a thought.", "The <think> tag opens a thought."),
        (" <think>Never finished", ""),
    ],
)
def test_thoughts_are_held_back_however_a_reply_is_split(written, shown):
    seeded = random.Random(0)
    for _ in range(100):
        pieces = []
        stream = TokenStream(pieces.append)
        cuts = sorted(seeded.sample(range(len(written)), seeded.randrange(len(written))))
        for start, end in itertools.pairwise([0, *cuts, len(written)]):
            stream.add(written[start:end])
        assert stream.finish(written) == "".join(pieces) == shown
        assert all(pieces)


async def test_a_streamed_reply_is_cached_like_any_other_and_replayed_as_one_piece(prompt, calls):
    async def earlier_reply(key):
        return next((call.reply for call in calls if call.key == key), None)

    llm, pieces = ScriptedModel([ANSWER]).llm.with_cache(earlier_reply), []
    for on_token in (pieces.append, None, lambda piece: pieces.append(piece)):
        assert await llm.text(prompt, max_tokens=20, record=calls, on_token=on_token) == ANSWER
    assert pieces == [*WORDS, ANSWER]
    assert [call.replayed for call in calls] == [False, True, True]


async def test_pieces_arrive_before_the_reply_ends_and_without_reasoning(fake, prompt, calls):
    pieces, heard = [], threading.Event()

    def hold_the_rest(events):
        for event in events:
            if " is" in str(event) and not heard.wait(WAIT_SECONDS):
                return
            yield event

    def on_token(piece):
        pieces.append(piece)
        heard.set()

    fake.replies = [fake.success(f"<think>Let me see</think> {ANSWER}", thoughts="Hmm.", deliver=hold_the_rest)]
    async with using(fake) as llm:
        assert await llm.text(prompt, max_tokens=20, record=calls, on_token=on_token) == ANSWER
    assert pieces == WORDS
    assert [(call.reply.strip(), call.prompt_tokens, call.completion_tokens) for call in calls] == [(ANSWER, 11, 7)]


async def test_a_stream_at_its_limit_is_a_failure(fake, prompt, calls):
    fake.replies = [fake.success(ANSWER, cut_off=True)]
    async with using(fake) as llm:
        with pytest.raises(BadReply, match="cut off"):
            await llm.text(prompt, max_tokens=20, record=calls, on_token=[].append)


@pytest.mark.parametrize(("deliver", "message"), [(until_mass, "in the middle"), (cut_after_mass, "not answering")])
async def test_a_stream_that_breaks_off_fails_and_is_not_repeated(fake, deliver, message, prompt, calls):
    fake.replies, pieces = [fake.success(ANSWER, deliver=deliver), ANSWER], []
    async with using(fake) as llm:
        with pytest.raises(ModelUnavailable, match=message):
            await llm.text(prompt, max_tokens=20, record=calls, on_token=pieces.append)
    assert pieces == WORDS[:2]
    assert [(call.reply, message in call.error) for call in calls] == [("Body mass", True)]


async def test_a_failure_before_the_first_piece_is_retried(fake, prompt, calls, monkeypatch):
    monkeypatch.setattr("datamind.llm.client._BACKOFF", lambda state: 0)
    only_thoughts = fake.success(f"<think>{ANSWER}", deliver=until_mass)
    fake.replies, pieces = [fake.error(429, "Slow down"), only_thoughts, ANSWER], []
    async with using(fake) as llm:
        await llm.text(prompt, max_tokens=20, record=calls, on_token=pieces.append)
    assert pieces == WORDS
    assert len(fake.chats) == len(calls) == 3


@pytest.mark.parametrize(
    ("fake", "event", "expected", "message"),
    [
        ("anthropic", {"type": "error", "error": {"type": "overloaded_error"}}, ModelError, "is failing"),
        ("openai", {"error": {"type": "server_error", "message": "Oops"}}, ModelError, "is failing.*Oops"),
        ("openai", {"error": {"code": "context_length_exceeded", "message": "Long"}}, PromptTooLarge, "past"),
        ("groq", {"error": {"code": "tool_use_failed", "message": "Failed"}}, BadReply, "tool call"),
        ("ollama", {"error": "error parsing tool call: raw='{'"}, BadReply, "tool call"),
    ],
    indirect=["fake"],
)
async def test_an_error_inside_a_stream_is_explained(fake, event, expected, message, prompt, calls):
    fake.replies = [fake.success(ANSWER, deliver=lambda events: [*until_mass(events), event])]
    async with using(fake) as llm:
        with pytest.raises(expected, match=message):
            await llm.text(prompt, max_tokens=20, record=calls, on_token=[].append)


def endless(hung_up):
    def deliver(events):
        *opening, word = until_mass(events)
        yield from opening
        try:
            while not hung_up.wait(0.01):
                yield word
        finally:
            hung_up.set()

    return deliver


async def test_cancelling_hangs_up_on_the_provider(fake, prompt, calls):
    hung_up, heard = threading.Event(), asyncio.Event()
    fake.replies = [fake.success(ANSWER, deliver=endless(hung_up))]
    async with using(fake) as llm:
        task = asyncio.create_task(llm.text(prompt, max_tokens=20, record=calls, on_token=lambda _: heard.set()))
        await heard.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert await asyncio.to_thread(hung_up.wait, WAIT_SECONDS)
    assert [call.error for call in calls] == ["CancelledError"]


@only("ollama")
async def test_the_time_limit_covers_the_whole_stream(fake, prompt, calls):
    fake.replies = [fake.success(ANSWER, deliver=endless(fake.released))]
    async with using(fake, timeout_seconds=0.2) as llm:
        with pytest.raises(ModelTimeout):
            await llm.text(prompt, max_tokens=20, record=calls, on_token=[].append)


@only("ollama")
async def test_a_failing_callback_is_not_blamed_on_the_provider(fake, prompt, calls):
    fake.replies = [ANSWER]
    async with using(fake) as llm:
        with pytest.raises(KeyError):
            await llm.text(prompt, max_tokens=20, record=calls, on_token={}.pop)
