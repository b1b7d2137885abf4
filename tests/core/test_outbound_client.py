"""The guarded client, against this file's own loopback servers. Every name is looked up by a stand-in."""

import asyncio
import datetime
import itertools
import socket
import ssl
import sys
import threading
from contextlib import asynccontextmanager, suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.endpoints import MockServer
from turinggame.core.outbound import client
from turinggame.core.outbound.client import GuardedClient
from turinggame.core.outbound.resolver import Resolver
from turinggame.core.outbound.results import CallFailed, NotSent


@pytest.fixture
def server():
    with MockServer() as mock:
        yield mock


async def post(url, reach="private", addresses=("127.0.0.1",), seconds=30, resolver=None):
    guarded = GuardedClient(url, reach, {}, resolver or Resolver(lambda name: addresses))
    return await guarded.post("/call", b"{}", seconds)


async def failure(*arguments, **options):
    with pytest.raises(CallFailed) as caught:
        await post(*arguments, **options)
    assert "127.0" not in str(caught.value)
    assert ".test" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("host", ["127.0.0.1", "model.test"])
async def test_an_address_out_of_reach_gets_no_call(server, host):
    assert "dial-out" in await failure(f"http://{host}:{server.port}", "global")
    assert not server.requests


async def test_it_connects_to_the_address_that_it_checked_and_uses_no_proxy(server, monkeypatch):
    with MockServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        assert (await post(f"http://model.test:{server.port}/v1")).status == 200
    [request] = server.requests
    assert (request.path, request.headers["host"]) == ("/v1/call", f"model.test:{server.port}")
    assert not proxy.requests


@pytest.mark.skipif(sys.platform == "darwin", reason="has one loopback address")
async def test_a_refused_connection_goes_on_to_the_next_address(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.2", server.port))
        url = f"http://model.test:{server.port}"
        assert "connection was refused" in await failure(url, addresses=["127.0.0.2"])
        assert (await post(url, addresses=["127.0.0.2", "127.0.0.1"])).status == 200


async def test_a_redirect_is_not_followed(server):
    with MockServer() as other:
        server.always((307, b"", {"Location": other.url}))
        assert (await post(server.url)).status == 307
    assert not other.requests


async def test_a_name_that_is_not_found():
    def lookup(name):
        raise socket.gaierror(name)

    assert "No host has the name" in await failure("http://model.test", resolver=Resolver(lookup))


async def test_slow_names_and_hanging_servers_hold_up_no_other_call(server):
    released, asked = threading.Event(), []

    def lookup(name):
        asked.append(name)
        if name.startswith("slow"):
            released.wait()
            return []
        return ["127.0.0.1"]

    resolver = Resolver(lookup)
    with MockServer() as hanging:
        hanging.hang()
        urls = [f"http://slow{n // 2}.test" for n in range(100)] + [hanging.url] * 50
        stuck = [asyncio.create_task(post(url, resolver=resolver)) for url in urls]
        try:
            while len(hanging.requests) < 50:
                await asyncio.sleep(0.01)
            assert (await post(f"http://quick.test:{server.port}", resolver=resolver)).status == 200
            assert await asyncio.to_thread(len, asked) == 51
            assert not any(call.done() for call in stuck)
            assert "within 0.05 s" in await failure("http://slow0.test", seconds=0.05, resolver=resolver)
        finally:
            released.set()
    ends = await asyncio.gather(*stuck, return_exceptions=True)
    assert {type(end) for end in ends} == {CallFailed, NotSent}


@asynccontextmanager
async def raw_server(chunks):
    ended = asyncio.Event()

    async def answer(reader, writer):
        await reader.readuntil(b"{}")
        with suppress(ConnectionError):
            for chunk in chunks:
                writer.write(chunk)
                await writer.drain()
                await asyncio.sleep(0)
        writer.close()
        ended.set()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as listening:
        yield f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        # An endless answer ends only if the client hangs up.
        await ended.wait()


OK, CHUNKED = b"HTTP/1.1 200 OK\r\n", b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"


@pytest.mark.parametrize(
    "answer",
    [
        OK + b"Content-Length: 3\r\n\r\nhey and more",
        CHUNKED + b"2\r\nhe\r\n1\r\ny\r\n0\r\n\r\n",
        b"HTTP/1.0 200 OK\r\n\r\nhey",
        b"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n" + OK + b"Content-Length: 3\r\n\r\nhey",
    ],
)
@pytest.mark.parametrize("size", [1, 1000])
async def test_each_framing_is_read_however_it_is_split(answer, size):
    async with raw_server(answer[at : at + size] for at in range(0, len(answer), size)) as url:
        response = await post(url)
    assert (response.status, response.body) == (200, b"hey")


@pytest.mark.parametrize(
    ("start", "endless", "cause"),
    [
        (OK + b"X: ", b"x" * 4096, "longer than 256 kB"),
        (b"", b"HTTP/1.1 100 Continue\r\n\r\n" * 200, "longer than 256 kB"),
        (CHUNKED, b"1\r\nx\r\n" * 1000, "longer than 256 kB"),
        (CHUNKED + b"5\r\nhe", None, "closed the connection"),
        (b"SSH-2.0-server\r\n", None, "does not speak HTTP"),
    ],
    ids=["header", "interim", "chunks", "cut", "other"],
)
async def test_a_broken_or_endless_answer_is_given_up(start, endless, cause):
    async with raw_server(itertools.chain([start], itertools.repeat(endless) if endless else [])) as url:
        assert cause in await failure(url)


async def test_https_to_a_plain_port_is_named():
    async def plain(reader, writer):
        await reader.read(1)
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(plain, "127.0.0.1", 0) as listening:
        assert "Try http://" in await failure(f"https://127.0.0.1:{listening.sockets[0].getsockname()[1]}")


def certificate(path, host):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string(f"CN={host}"), datetime.timedelta(days=1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(signed.sign(key, hashes.SHA256()).public_bytes(pem) + secret)
    return path


async def test_a_certificate_must_be_trusted_and_for_the_name(tmp_path, monkeypatch):
    tls, names = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    tls.load_cert_chain(pem := certificate(tmp_path / "model.pem", "model.test"))
    tls.sni_callback = lambda connection, name, context: names.append(name)
    with MockServer(tls=tls) as server:
        assert "cannot be trusted" in await failure(f"https://model.test:{server.port}")
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        monkeypatch.setattr(client, "tls_context", client.tls_context.__wrapped__)
        assert "cannot be trusted" in await failure(f"https://other.test:{server.port}")
        assert (await post(f"https://model.test:{server.port}")).status == 200
    assert (names, len(server.requests)) == (["model.test", "other.test", "model.test"], 1)


def test_a_header_cannot_carry_another(server):
    with pytest.raises(CallFailed, match="character that no key has"):
        GuardedClient(server.url, "private", {"Authorization": "a\r\nX: b"})
