import socket
import ssl
from functools import partial

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from aiortc import RTCCertificate
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from yarl import URL

from rigs.waiting import until
from stages.outputs.webrtc.whip_redirects import is_trusted
from tests.webrtc.test_whip import SECRET, publishing


@pytest.mark.parametrize(
    ("endpoint", "target", "trusted"),
    [
        ("http://box:8889", "http://box:8889", True),
        ("http://box", "https://box", True),
        ("https://example.org", "https://a.b.example.org:8443", True),
        ("https://a.example.co.uk", "https://b.example.co.uk", True),
        ("https://a.example.org", "http://a.example.org", False),
        ("http://a.example.org", "http://b.example.org", False),
        ("https://example.org", "https://notexample.org", False),
        ("https://one.co.uk", "https://two.co.uk", False),
        ("https://one.github.io", "https://two.github.io", False),
        ("https://127.0.0.1", "https://127.1.0.1", False),
        ("https://box", "https://other", False),
    ],
)
def test_who_is_given_the_credentials(endpoint, target, trusted):
    assert is_trusted(URL(f"{endpoint}/whip"), URL(f"{target}/next")) == trusted


class Loopback(aiohttp.ThreadedResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        address = {"host": "127.0.0.1", "port": port, "family": socket.AF_INET}
        return [{"hostname": host, "proto": 0, "flags": 0, **address}]


def tls(folder):
    made, context = RTCCertificate.generateCertificate(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    key = made._key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "tls.pem").write_bytes(key + made._cert.public_bytes(Encoding.PEM))
    context.load_cert_chain(folder / "tls.pem")
    return context


@pytest.mark.parametrize(
    ("host", "path", "said", "admitted"),
    [
        ("edge.story.test", "edge", "not SDP", ["POST", "DELETE"]),
        ("edge.other.test", "edge", "redirected to another site", []),
        ("live.story.test", "whip", "answered 307", []),
    ],
    ids=["same site", "other site", "loop"],
)
async def test_redirects(host, path, said, admitted, tmp_path, monkeypatch):
    methods = []

    async def balance(request):
        raise web.HTTPTemporaryRedirect(request.url.with_host(host).with_path(path))

    async def edge(request):
        if request.headers.get("Authorization") != f"Bearer {SECRET}":
            raise web.HTTPUnauthorized
        assert (request.method == "POST") == (await request.text()).startswith("v=0")
        methods.append(request.method)
        return web.Response(status=201, headers={"Location": "/whip"})

    application = web.Application()
    application.add_routes([web.route("*", "/whip", balance), web.route("*", "/edge", edge)])
    connector = aiohttp.TCPConnector(resolver=Loopback(), ssl=False)
    monkeypatch.setattr(
        aiohttp, "ClientSession", partial(aiohttp.ClientSession, connector=connector)
    )
    server = Server(application)
    await server.start_server(ssl=tls(tmp_path))
    url = f"https://{SECRET}@live.story.test:{server.port}/whip"
    async with server, publishing(url, tmp_path) as output:
        await until(lambda: output.status.state == "retrying", "the first try")
        assert said in output.status.detail
    assert methods[:2] == admitted
