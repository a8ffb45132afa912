"""Who gets in."""

import re
import stat
import subprocess
from datetime import timedelta

import httpx
import jwt
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from datamind.app.auth.tokens import KEY_FILE, Tokens
from tests.app.server import EMAIL, PASSWORD, Server, eventually


@pytest.fixture
def bad_tokens(server):
    claims = jwt.decode(server.token, options={"verify_signature": False})
    return {
        "missing": "",
        "expired": Tokens(server.folder).issue(claims["sub"], timedelta(seconds=-1))[0],
        "forged": jwt.encode(claims, "k" * 32),
        "unsigned": jwt.encode(claims, None, "none"),
        "endless": jwt.encode({"sub": claims["sub"]}, (server.folder / KEY_FILE).read_bytes()),
    }


def test_every_route_but_login_and_health_refuses_a_bad_token(server, dataset, bad_tokens):
    answers = {}
    for path, operations in server.get("/openapi.json")["paths"].items():
        address = re.sub(r"{\w+}", "x", path.replace("/datasets/{dataset_id}", dataset))
        for method in operations:
            for kind, token in bad_tokens.items():
                headers = {"Authorization": f"Bearer {token}"} if token else {}
                request = httpx.Request(method, server.address + address, headers=headers)
                answers[method, path, kind] = server.http.send(request).status_code

    assert len(answers) > 150
    assert {key[:2] for key, status in answers.items() if status != 401} == {
        ("post", "/auth/login"),
        ("get", "/health"),
    }
    assert server.get(dataset)["status"] == "ready"


def test_the_websocket_refuses_a_bad_token(server, bad_tokens):
    for token in bad_tokens.values():
        with pytest.raises(InvalidStatus, match="403"):
            server.socket(token=token)


def test_the_websocket_closes_when_its_token_expires(server):
    token, _ = Tokens(server.folder).issue("anyone", timedelta(seconds=3))
    with server.socket(token=token) as socket, pytest.raises(ConnectionClosedError, match="expired"):
        socket.recv(30)


def test_only_the_websocket_takes_a_token_in_the_address(server):
    assert server.http.get(f"/datasets?token={server.token}", headers={"Authorization": ""}).status_code == 401


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "elsewhere.example"}, "wrong_host"),
        ({"Host": "127.0.0.1.elsewhere.example"}, "wrong_host"),
        ({"Origin": "https://elsewhere.example"}, "wrong_origin"),
        ({"Origin": "http://127.0.0.1:1"}, "wrong_origin"),
        ({"Origin": "null"}, "wrong_origin"),
    ],
)
def test_another_sites_page_is_refused_even_with_a_token(server, headers, code):
    for path in ("/datasets", "/health"):
        response = server.http.get(path, headers=headers)
        assert (response.status_code, response.json()["code"]) == (403, code)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    assert server.http.get("/ws", headers=upgrade | {"Sec-WebSocket-Key": "A" * 22 + "=="} | headers).status_code == 403


def test_the_servers_own_pages_are_let_in(server):
    assert server.http.get("/datasets", headers={"Origin": server.address}).status_code == 200
    assert server.http.get("/", follow_redirects=True).url.path == "/ui/"
    with server.socket(origin=server.address) as socket:
        assert socket.ping().wait(10)


def test_secrets_stay_with_the_owner_and_out_of_the_log(server):
    with server.socket():
        refused = server.http.post("/auth/login", json={"email": 1, "password": PASSWORD})

    assert refused.status_code == 422
    assert PASSWORD not in refused.text + server.log
    assert server.token not in server.log
    assert stat.S_IMODE((server.folder / KEY_FILE).stat().st_mode) == 0o600
    stored = b"".join(path.read_bytes() for path in server.folder.glob("datamind.db*"))
    assert b"$argon2id$" in stored
    assert PASSWORD.encode() not in stored


def test_first_start_a_reset_and_guessing(tmp_path):
    server, opened = Server(tmp_path / "home", AUTH__PASSWORD=None), tmp_path / "opened"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > {opened}\n')
    browser.chmod(0o700)
    server.flags, server.env["BROWSER"] = [], str(browser)

    def login(**body):
        return server.http.post("/auth/login", json=body)

    with server:
        link = server.process.stdout.readline().split()[-1]
        assert eventually(lambda: opened.exists() and opened.read_text()) == link
        code = link.partition("#code=")[2]
        server.sign_in(code=code)
        assert server.get("/datasets") == []
        assert login(code=code).status_code == 401

        for password, exit_code, status in (("short", 2, 200), (PASSWORD, 0, 401)):
            reset = server.command("password", stdin=subprocess.PIPE)
            reset.communicate(f"{password}\n")
            assert (reset.returncode, server.http.get("/datasets").status_code) == (exit_code, status)
        assert login(email=EMAIL.upper(), password=PASSWORD).json()["user"]["email"] == EMAIL

        assert login(email="other@example.org", password=PASSWORD).status_code == 401
        assert [login(email=EMAIL, password=f"guess {at}").status_code for at in range(5)] == [401] * 4 + [429]
        throttled = login(email=EMAIL, password=PASSWORD)
        assert throttled.status_code == 429
        assert 0 < int(throttled.headers["retry-after"]) <= 60
    assert code not in server.log
