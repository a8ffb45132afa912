import shutil
import ssl
import subprocess
from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datamind.datasets.fetch.addresses import checked_addresses, is_public, literal, resolve
from datamind.errors import UnreadableData
from tests.datasets.fetch.server import CSV, redirect, serving
from tests.needs import missing

NOT_PUBLIC = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.0.0.100 192.168.1.1 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2001::1 2001:db8::1 2002:a00:1::
    fc00::1 fe80::1%eth0 fec0::1 ff0e::1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_on_the_internet_is_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])
def test_an_address_on_the_internet_is_public(address):
    assert is_public(ip_address(address))


@settings(derandomize=True, database=None)
@given(st.ip_addresses(v=4))
def test_every_spelling_of_an_address_is_that_address(address):
    a, b, c, d = address.packed
    for host in (str(int(address)), hex(int(address)), f"0{a:o}.0x{b:x}.{c}.{d}", f"{a}.{b}.{c * 256 + d}."):
        assert literal(host) == address
    assert is_public(IPv6Address(f"::ffff:{address}")) == is_public(address)


async def test_one_private_answer_among_public_ones_is_enough_to_refuse():
    async def answers(host):
        return {"public.test": ["11.0.0.1"], "mixed.test": ["11.0.0.1", "10.0.0.1"]}[host]

    assert await checked_addresses("public.test", answers, []) == [IPv4Address("11.0.0.1")]
    with pytest.raises(UnreadableData, match="private or local"):
        await checked_addresses("mixed.test", answers, [])


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "127.1", "2130706433", "0x7f000001", "[::ffff:127.0.0.1]", "files.test", "a.test@127.0.0.1"]
)
async def test_someone_elses_url_does_not_reach_loopback(refusal, server, host):
    assert "DATAMIND__FETCH__PRIVATE_HOSTS" in await refusal(server.url(host=host), trusted=False)
    assert not server.requests


@pytest.mark.parametrize("source", ["sales.csv", "~/sales.csv"])
async def test_someone_else_cannot_name_a_local_file(refusal, tmp_path, source):
    (tmp_path / "sales.csv").write_bytes(CSV)
    assert "Upload a local file" in await refusal(source, trusted=False)


@pytest.mark.parametrize("setting", [{"allow_private": True}, {"private_hosts": "a.test, 127.0.0.1"}])
async def test_a_setting_allows_it(get, server, setting):
    assert (await get(server.url(), trusted=False, **setting)).content == CSV


@pytest.mark.parametrize("host", ["127.0.0.1", "inner.test"])
async def test_each_redirect_is_checked(refusal, server, other_server, host):
    server.routes["/moved"] = redirect(other_server.url(host=host))
    message = await refusal(server.url("/moved", "files.test"), trusted=False, private_hosts="files.test")
    assert f"It leads to {host}" in message
    assert len(server.requests) == 1
    assert not other_server.requests


async def test_the_connection_goes_to_the_address_that_was_checked(get, server):
    asked = []

    async def resolver(host):
        asked.append(host)
        return ["127.0.0.1"]

    fetched = await get(server.url(host="files.test"), trusted=False, resolver=resolver, private_hosts="Files.test")
    assert fetched.content == CSV
    assert asked == ["files.test"]
    assert server.header("Host") == [f"files.test:{server.server_port}"]


async def test_a_password_does_not_pass_to_another_name_at_the_same_address(get, server):
    server.routes["/moved"] = redirect(server.url(host="b.test"))
    await get(server.url("/moved", "ada:hunter2@a.test"), trusted=False, private_hosts="a.test,b.test")
    assert server.header("Authorization") == ["Basic YWRhOmh1bnRlcjI=", None]


async def test_an_unknown_name_is_reported(refusal):
    assert "was not found" in await refusal("http://files.test/a.csv", trusted=False, resolver=resolve)


async def test_only_the_users_own_url_goes_through_their_proxy(get, server, other_server, monkeypatch):
    url = server.url(host="files.test")
    other_server.routes[url] = other_server.routes["/sales.csv"]
    monkeypatch.setenv("HTTP_PROXY", other_server.url(""))
    await get(url)
    assert (len(other_server.requests), len(server.requests)) == (1, 0)
    await get(url, trusted=False, private_hosts="files.test")
    assert (len(other_server.requests), len(server.requests)) == (1, 1)


@pytest.fixture
def tls_server(tmp_path):
    if not shutil.which("openssl"):
        missing("openssl is not installed")
    make = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem "
        "-subj /CN=files.test -addext subjectAltName=DNS:files.test"
    )
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with serving(tls) as started:
        yield started


async def test_the_certificate_is_verified_for_the_name(get, refusal, tls_server, tmp_path, monkeypatch):
    options = {"trusted": False, "private_hosts": "files.test,other.test"}
    assert "could not be verified (self" in await refusal(tls_server.url(host="files.test"), **options)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    assert (await get(tls_server.url(host="files.test"), **options)).content == CSV
    assert "mismatch" in await refusal(tls_server.url(host="other.test"), **options)
