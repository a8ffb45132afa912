import asyncio
import gzip
import itertools
import socket

import pytest

from datamind.errors import InvalidSetting
from tests.datasets.fetch.server import CSV, redirect, reply

MEGABYTE = b"1,2\n" * 250_000


@pytest.mark.parametrize(
    ("route", "words"),
    [
        (reply(status=401), "401 (Unauthorized). The file needs a sign-in"),
        (reply(status=403), "403 (Forbidden). The file needs a sign-in"),
        (reply(status=404), "404 (Not Found). Check the address"),
        (reply(status=429, Retry_After=30), "Try again in 30 seconds"),
        (reply(status=503), "Try again later"),
        (reply(CSV, status=206), "downloads a whole file"),
        (reply(status=302), "302 (Found)"),
        (redirect("/data"), "redirects more than 10 times"),
        (redirect("file:///data/a.csv"), "other than an http(s) URL"),
        (redirect("http://127.0.0.1:port/"), "other than an http(s) URL"),
        (lambda request: None, "no valid answer"),
        (reply(CSV, Content_Length=1000), f"cut off or damaged after {len(CSV)} of 1,000 bytes"),
        (reply([b"4\r\na,b\n\r\n"], Transfer_Encoding="chunked"), "cut off"),
        (reply([gzip.compress(CSV)[:-12]], Content_Encoding="gzip"), "cut off"),
    ],
)
async def test_a_failure_names_its_cause(refusal, server, route, words):
    server.routes["/data"] = route
    message = await refusal(server.url("/data"))
    assert message.startswith(f"Cannot fetch {server.url('/data')}. ")
    assert words in message


@pytest.mark.parametrize(
    ("start", "kind"),
    [
        ([b"\xef\xbb\xbf\n <!DOC", b"TYPE html>"], "text/csv"),
        ([b"<div>Please sign in</div>"], "text/html"),
    ],
)
async def test_a_page_is_refused_from_its_first_bytes(refusal, server, start, kind):
    server.routes["/data.csv"] = reply(server.then_silence(*start), Content_Type=kind)
    assert "HTML page" in await refusal(server.url("/data.csv"), read_timeout_seconds=10)


async def test_a_declared_size_past_the_cap_is_refused_before_the_body(refusal, server):
    server.routes["/big"] = reply(server.then_silence(), Content_Length=6 * 10**9)
    assert "over the limit of 5,000 MB" in await refusal(server.url("/big"), read_timeout_seconds=10)


@pytest.mark.parametrize(
    "route",
    [reply(itertools.repeat(MEGABYTE, 20)), reply(gzip.compress(MEGABYTE + b"1"), Content_Encoding="gzip")],
    ids=["no length", "small until decoded"],
)
async def test_the_cap_holds_while_streaming(refusal, server, route):
    server.routes["/big"] = route
    assert "DATAMIND__FETCH__MAX_MB" in await refusal(server.url("/big"), max_mb=1)


async def test_a_file_of_exactly_the_cap_is_taken(get, server):
    server.routes["/big"] = reply(MEGABYTE)
    assert (await get(server.url("/big"), max_mb=1)).content == MEGABYTE


async def test_a_redirects_body_is_not_waited_for(get, server):
    server.routes["/moved"] = reply(server.dripping(), status=302, Location="/sales.csv")
    assert (await get(server.url("/moved"), total_timeout_seconds=10)).content == CSV


async def test_silence_times_out_before_and_within_the_body(refusal, server):
    server.routes |= {"/before": lambda _: server.stopped.wait(), "/within": reply(server.then_silence(CSV))}
    for path in ("/before", "/within"):
        assert "READ_TIMEOUT_SECONDS" in await refusal(server.url(path), read_timeout_seconds=0.1)


async def test_a_trickle_meets_the_total_timeout(refusal, server):
    server.routes["/slow"] = reply(server.dripping())
    assert "TOTAL_TIMEOUT_SECONDS" in await refusal(server.url("/slow"), total_timeout_seconds=0.2)


async def test_a_connection_that_never_completes_times_out(refusal):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"https://127.0.0.1:{mute.getsockname()[1]}/"
        assert "CONNECT_TIMEOUT_SECONDS" in await refusal(url, connect_timeout_seconds=0.1)


async def test_a_slow_look_up_counts_as_connecting(refusal, server):
    message = await refusal(
        server.url(host="files.test"), trusted=False, resolver=lambda _: asyncio.sleep(60), connect_timeout_seconds=0.05
    )
    assert "CONNECT_TIMEOUT_SECONDS" in message


async def test_a_closed_port_and_an_unknown_name_are_told_apart(refusal):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "Check the port" in await refusal(f"http://127.0.0.1:{closed.getsockname()[1]}/")
    assert "The name files.test was not found" in await refusal("http://files.test/a.csv")


async def test_an_unusable_proxy_is_named_without_its_password(get, server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "gopher://ada:hunter2@proxy.test")
    with pytest.raises(InvalidSetting, match="ALL_PROXY") as raised:
        await get(server.url())
    assert "hunter2" not in str(raised.value)
