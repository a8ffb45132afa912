"""The WebSocket. It only sends."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect, status

from datamind.app.events import last_seq
from datamind.app.guard import token_of
from datamind.app.services import MAX_INTEGER, Served, Services

router = APIRouter()

TOKEN_CHECK_SECONDS = 5


@router.websocket("/ws")
async def follow_events(
    socket: WebSocket, services: Served, since: Annotated[int, Query(ge=0, le=MAX_INTEGER)] = MAX_INTEGER
) -> None:
    # A number from another data folder would otherwise hold back every event up to it.
    since = min(since, await last_seq(services.db))
    await socket.accept()
    work = (_send(socket, services, since), _until_closed(socket), _until_signed_out(socket, services))
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    with suppress(WebSocketDisconnect):
        for task in done:
            task.result()
        if done == {tasks[-1]}:
            await socket.close(status.WS_1008_POLICY_VIOLATION, "The token has expired. Sign in again.")


async def _send(socket: WebSocket, services: Services, since: int) -> None:
    async for text in services.feed.after(since):
        await socket.send_text(text)
        # Sending waits only for a full buffer, so a long replay would keep the event loop to itself.
        await asyncio.sleep(0)


async def _until_closed(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass


async def _until_signed_out(socket: WebSocket, services: Services) -> None:
    while services.tokens.is_valid(token_of(socket)):  # noqa: ASYNC110
        await asyncio.sleep(TOKEN_CHECK_SECONDS)
