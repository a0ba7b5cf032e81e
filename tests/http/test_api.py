import asyncio
import json
from contextlib import suppress
from urllib.parse import urlsplit

import aiohttp
import pytest
from yarl import URL

from daemon.api.commands import Refused, Suggest
from daemon.api.status import Incident, ModelStatus
from daemon.config.sections.http import HttpSettings
from daemon.http import connections, limits, server
from daemon.system.errors import Failure
from rigs.player import SDP, an_offer, watching
from rigs.waiting import until
from stages.faults import Rejected
from stages.outputs.protocol import OutputStatus
from stages.outputs.webrtc import fallback
from tests.http.station import BEARER, TOKEN, serving

SKIP = {"action": "skip"}
SUGGEST = {"action": "suggest", "text": "a storm"}
WATCH_PATHS = ["/", "/api/status", "/metrics", "/main/recent", "/main/whep"]
WATCH_PATHS += ["/main/media/0.jpg", "/main/media/0.ogg"]
OPERATE_PATHS = ["/api/incidents", "/api/incidents/1/rejected", "/api/trends", "/api/drills"]
OPERATE_PATHS += ["/main/stories", "/main/stories/0.html"]
ELSEWHERE = "http://localhost:9"


async def refusal(pending):
    reply = await pending
    body = await reply.json()
    assert body["ok"] is False
    assert body["error"]
    return reply.status


def connect(station):
    return asyncio.open_connection("127.0.0.1", urlsplit(station.url).port)


async def test_what_the_daemon_reports():
    async with serving() as station:
        get = station.http.get
        station.air("The fox came.", b"jpeg")
        station.incident_log = [Incident("1", "", "text", "x", "zero_logits", "", "Once", "clone")]
        status = await (await get("/api/status")).json()
        assert status["models"]["text"]["pid"] == 71
        assert status["channels"]["main"]["segments_aired"] == 1
        (incident,) = await (await get("/api/incidents")).json()
        assert (incident["fault"], incident["repair_s"]) == ("zero_logits", None)
        assert (await (await get("/main/recent")).json())[0]["text"] == "The fox came."
        for path, kind, body in [
            ("/main/media/0.jpg", "image/jpeg", b"jpeg"),
            ("/main/media/0.ogg", "audio/ogg", b"OggS"),
            ("/metrics", "text/plain", b"storycast_up 1\n"),
        ]:
            reply = await get(path)
            assert (reply.content_type, await reply.read()) == (kind, body)
        for path in ["/main/media/1.jpg", f"/main/media/{'9' * 40}.jpg", "/night/recent", "/x"]:
            assert await refusal(get(path)) == 404
        assert await refusal(get("/main/command")) == 405


async def test_health_and_readiness():
    async with serving(token=TOKEN, public_watch=False) as station:
        for station.state, station.ticking, wanted in [
            ("starting", True, [200, 503]),
            ("on_air", True, [200, 200]),
            ("degraded", False, [503, 200]),
        ]:
            assert [(await station.http.get(p)).status for p in ("/healthz", "/readyz")] == wanted


@pytest.mark.parametrize("kind", ["application/json", "application/x-www-form-urlencoded", "x"])
async def test_a_command_may_have_any_content_type(kind):
    async with serving() as station:
        body, headers = json.dumps(SUGGEST), {"Content-Type": kind}
        reply = await station.http.post("/main/command", data=body, headers=headers)
        assert await reply.json() == {"ok": True}
        assert station.commands == [("main", Suggest(text="a storm"), "http:127.0.0.1")]


async def test_bad_commands_are_refused_as_json(caplog):
    async def endless():
        for _ in range(20):
            yield b" " * 1000

    async with serving() as station:
        post = station.http.post
        for body in (b"", b"{", b"[]", b"\xff", b'{"action": "fly"}', b'{"action": "suggest"}'):
            assert await refusal(post("/main/command", data=body)) == 400
        assert await refusal(post("/main/command", data=b" " * 9000)) == 413
        assert await refusal(post("/main/command", data=endless())) == 413
        assert await refusal(post("/night/command", json=SKIP)) == 404
        station.refusal = Refused("drills are off", 403)
        assert await refusal(post("/main/command", json=SKIP)) == 403
        station.refusal = RuntimeError("an inner detail")
        reply = await post("/main/command", json=SKIP)
        assert (reply.status, "inner detail" in await reply.text()) == (500, False)
        assert "an inner detail" in caplog.text
        assert not station.commands


@pytest.mark.parametrize("public_watch", [True, False])
@pytest.mark.parametrize("public_suggest", [True, False])
async def test_what_the_token_guards(public_watch, public_suggest):
    async with serving(
        token=TOKEN, public_watch=public_watch, public_suggest=public_suggest
    ) as station:
        station.air("The fox came.", b"jpeg")
        station.refused_outputs["1"] = Rejected("text/plain", b"aaaa")
        offer = await an_offer()
        requests = [("GET", path, None, public_watch) for path in WATCH_PATHS] + [
            ("GET", "/main/live.mp4", None, public_watch),
            ("POST", "/main/whep", offer, public_watch),
            ("POST", "/main/command", json.dumps(SUGGEST), public_suggest),
            ("POST", "/main/command", json.dumps(SKIP), False),
        ]
        requests += [("GET", path, None, False) for path in OPERATE_PATHS]
        for headers in ({}, {"Authorization": f"Bearer {TOKEN}é"}, BEARER):
            for index, (method, path, body, public) in enumerate(requests):
                sent = {**SDP, **headers, "X-Forwarded-For": f"127.0.1.{index}"}
                reply = await station.http.request(method, path, data=body, headers=sent)
                reply.close()
                allowed = public or headers is BEARER
                assert reply.status in ((200, 201) if allowed else (401,)), (path, headers)
        assert len(station.commands) == 2 + 2 * public_suggest


@pytest.mark.parametrize(
    ("settings", "public", "insider"),
    [({"token": TOKEN}, {}, BEARER), ({"allow_origins": ["*"]}, {"Origin": ELSEWHERE}, {})],
)
async def test_the_public_status_names_no_path_address_or_process(settings, public, insider):
    async with serving(**settings) as station:
        station.air("The fox came.")
        station.models["image"] = ModelStatus("down", "sketch", 90210, 0, *["inner"] * 4)
        station.models["text"] = ModelStatus("loading", "x", 90210, 0, detail="downloading a: 5 MB")
        station.models["speech"] = ModelStatus("loading", "x", 90210, 0, detail="loading /inner")
        station.warnings = ("inner",)
        station.outputs = (OutputStatus("inner", "retrying", "inner"),)
        whole = await (await station.http.get("/api/status", headers=insider)).text()
        assert (whole.count("inner"), whole.count("90210")) == (8, 3)
        shown = await (await station.http.get("/api/status", headers=public)).text()
        assert "inner" not in shown and "90210" not in shown
        assert all(words in shown for words in ("The fox came.", "down", "downloading a: 5 MB"))


async def test_media_older_than_the_recent_list_are_archive():
    async with serving(token=TOKEN) as station:
        for _ in range(51):
            station.air("The fox came.", b"jpeg")
        for suffix in ("jpg", "ogg"):
            assert (await station.http.get(f"/main/media/1.{suffix}")).status == 200
            assert await refusal(station.http.get(f"/main/media/0.{suffix}")) == 401
            assert (await station.http.get(f"/main/media/0.{suffix}", headers=BEARER)).ok


async def test_only_the_daemons_own_files_are_served():
    async with serving() as station:
        reply = await station.http.get("/static/main.js")
        again = {"If-None-Match": reply.headers["ETag"]}
        assert (await station.http.get("/static/main.js", headers=again)).status == 304
        for path in [
            "/static/../web/main.js",
            "/static/..%2Fweb%2Fmain.js",
            "/static/%2e%2e/book.py",
            "/static/none.js",
            "/main/media/..%2F..%2Fstorycast.db",
            "/main/hls/..%2F1.ts",
            "/..%2Fmain/stories",
            "/api/incidents/..%2Fstorycast.db/rejected",
        ]:
            assert await refusal(station.http.get(URL(path, encoded=True))) == 404, path


async def test_lists_are_cut_by_their_queries():
    async with serving() as station:
        for number in range(120):
            station.air("The fox came.", story=number)
            station.incident_log.append(Incident(str(number), "", "text", "x", "hang", "", "", ""))
        for path, key, wanted in [
            ("/api/incidents?last=2", "id", ["118", "119"]),
            ("/api/incidents?last=0", "id", []),
            ("/api/incidents?last=121", "id", [*map(str, range(120))]),
            ("/main/stories?last=2&before=7", "number", [5, 6]),
            ("/main/stories?last=500", "number", [*range(20, 120)]),
        ]:
            assert [each[key] for each in await (await station.http.get(path)).json()] == wanted
        for path in ["/api/incidents?last=-1", "/main/stories?before=x", "/api/trends?span=1y"]:
            assert await refusal(station.http.get(path)) == 400


async def test_guessing_the_token_is_slowed_for_the_guesser_only():
    async with serving(token=TOKEN) as station:
        guess = {"Authorization": "Bearer no", "X-Forwarded-For": "127.0.0.8"}
        replies = [await station.http.get("/api/incidents", headers=guess) for _ in range(60)]
        assert (replies[0].status, replies[0].headers["WWW-Authenticate"]) == (401, "Bearer")
        assert 429 in [reply.status for reply in replies]
        assert (await station.http.get("/api/incidents", headers=BEARER)).status == 200


@pytest.mark.parametrize(
    ("method", "path", "burst"),
    [
        ("POST", "/main/command", 100),
        ("POST", "/main/whep", 250),
        ("GET", "/night/live.mp4", 250),
        ("GET", "/night/audio.mp3", 250),
        ("GET", "/main/stories/0.html", 10),
    ],
)
async def test_a_flood_is_refused_past_its_stated_limit(method, path, burst):
    async with serving() as station:
        for sent in range(10 * burst):
            reply = await station.http.request(method, path, json=SKIP)
            await reply.read()
            if reply.status == 429:
                assert sent >= burst and reply.headers["Retry-After"]
                return
        pytest.fail("no request was refused")


async def test_all_routes_share_a_rate_for_each_address(monkeypatch):
    monkeypatch.setattr(server, "REQUEST_BURST", 2)
    monkeypatch.setattr(server, "REQUESTS_PER_S", 1e-6)
    async with serving() as station:
        paths = ["/", "/api/status", "/static/main.js"]
        assert [(await station.http.get(path)).status for path in paths] == [200, 200, 429]
        assert (await station.http.get("/", headers={"X-Forwarded-For": "127.0.0.8"})).ok


async def test_200_viewers_behind_one_address_are_admitted(monkeypatch):
    monkeypatch.setattr(fallback, "_WAIT_S", 600)
    async with serving(webrtc={"max_viewers": 200}) as station, asyncio.timeout(120):
        crowd = []
        for _ in range(200):
            crowd.append(await connect(station))
            crowd[-1][1].write(b"GET /main/live.mp4 HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert {await reader.readline() for reader, _ in crowd} == {b"HTTP/1.1 200 OK\r\n"}
        assert await refusal(station.http.get("/main/live.mp4")) == 503
        assert (await station.http.post("/main/command", json=SKIP)).ok
        for _, writer in crowd:
            writer.close()


def test_a_rate_refills_and_remembers_a_bounded_crowd():
    now = 0.0
    rate = limits.Rate("calls", burst=2, per_s=1, clock=lambda: now)
    rate.spend("a")
    rate.spend("a")
    with pytest.raises(Refused, match="too many calls"):
        rate.spend("a")
    now = 1.0
    rate.spend("a")
    for sender in range(10_000):
        rate.spend(str(sender))
    assert len(rate._buckets) <= 4096


async def test_another_site_cannot_send_a_command_even_if_it_may_watch():
    async with serving(allow_origins=["*"]) as station:
        for headers in [
            {"Origin": ELSEWHERE},
            {"Origin": "null"},
            {"Sec-Fetch-Site": "cross-site"},
            {"Sec-Fetch-Site": "same-site"},
        ]:
            reply = await station.http.post("/main/command", json=SKIP, headers=headers)
            assert reply.status == 403
        for path in OPERATE_PATHS:
            reply = await station.http.get(path, headers={"Origin": ELSEWHERE})
            assert "Access-Control-Allow-Origin" not in reply.headers
            assert reply.headers["Cross-Origin-Resource-Policy"] == "same-origin"
            assert reply.headers["Content-Security-Policy"].endswith("frame-ancestors 'self'")
        assert not station.commands
        for headers in [{"Origin": station.url}, {"Sec-Fetch-Site": "same-origin"}]:
            assert (await station.http.post("/main/command", json=SKIP, headers=headers)).ok


@pytest.mark.parametrize("allowed", [False, True])
async def test_another_site_may_play_only_if_listed(allowed):
    async with serving(allow_origins=[ELSEWHERE] * allowed) as station:
        headers = {"Origin": ELSEWHERE, **SDP}
        preflight = await station.http.options("/main/whep", headers=headers)
        assert ("Access-Control-Allow-Origin" in preflight.headers) == allowed
        reply = await station.http.post("/main/whep", data=await an_offer(), headers=headers)
        assert reply.status == (201 if allowed else 403)
        assert ("Location" in reply.headers.get("Access-Control-Expose-Headers", "")) == allowed


@pytest.mark.parametrize("token", [None, TOKEN])
async def test_a_foreign_host_is_refused_on_loopback(token):
    async with serving(token=token, public_url="https://Story.test:443/tales/") as station:
        for host, wanted in [
            ("localhost:8750", 200),
            ("[::1]", 200),
            ("other.test", 403),
            ("127.0.0.1.other.test", 403),
            ("[", 403),
            ("story.test", 200 if token else 403),
        ]:
            assert (await station.http.get("/", headers={"Host": host})).status == wanted, host
        if token:
            headers = {"Host": "story.test", **SDP}
            reply = await station.http.post("/main/whep", data=await an_offer(), headers=headers)
            assert reply.headers["Location"].startswith("/tales/main/whep/")


async def test_the_whep_conversation_works_while_starting():
    async with serving(play=True) as station:
        station.state = "starting"
        http = station.http
        assert (await http.options("/main/whep")).headers["Accept-Post"] == "application/sdp"
        assert (await http.head("/main/whep")).content_type == "application/sdp"
        async with watching(station) as player:
            await player.frames("video", 2)
            assert (await http.get(player.session)).status == 204
            kind = {"Content-Type": "application/trickle-ice-sdpfrag"}
            for fragment, wanted in [("a=end-of-candidates", 204), ("a=ice-ufrag:other", 422)]:
                reply = await http.patch(player.session, data=fragment, headers=kind)
                assert reply.status == wanted
            assert await refusal(http.delete(player.session + "x")) == 404
            assert (await http.delete(player.session)).status == 200
            assert station.viewers.count("main") == 0
            assert await refusal(http.delete(player.session)) == 404


async def test_bad_offers_are_refused_and_take_no_place():
    offer = await an_offer()
    async with serving(webrtc={"max_viewers": 1}) as station:
        post = station.http.post
        assert await refusal(post("/main/whep", data=offer)) == 415
        assert await refusal(post("/night/whep", data=offer, headers=SDP)) == 404
        assert await refusal(post("/main/whep", data=offer * 30, headers=SDP)) == 413
        for bad in [
            b"\xff\xfe",
            "",
            "v=0\r\nm=video",
            offer[:200],
            offer + offer[offer.index("m=video") :],
            offer.replace("recvonly", "sendonly"),
            offer.replace("a=ice-pwd", "a=x"),
            offer.replace("opus", "amr"),
        ]:
            assert await refusal(post("/main/whep", data=bad, headers=SDP)) == 400, bad
        marked = "\ufeff" + offer.replace("\r\n", "\n")
        assert (await post("/main/whep", data=marked, headers=SDP)).status == 201


async def test_no_line_missing_from_an_offer_is_a_server_error():
    lines = (await an_offer(kinds=["video"])).splitlines()
    async with serving() as station:
        for index, line in enumerate(lines):
            for instead in ([], [line.partition(":")[0]]):
                offer = "\r\n".join(lines[:index] + instead + lines[index + 1 :])
                reply = await station.http.post("/main/whep", data=offer, headers=SDP)
                assert reply.status in (201, 400), line
                await station.viewers.close_channel("main")


async def test_slow_and_idle_clients_are_sent_away(monkeypatch):
    monkeypatch.setattr(limits, "BODY_WAIT_S", 0.1)
    async with serving() as station, asyncio.timeout(60):
        reader, writer = await connect(station)
        writer.write(b"POST /main/command HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert b" 408 " in await reader.readline()
        writer.close()
        monkeypatch.setattr(connections, "IDLE_S", 0.1)
        reader, writer = await connect(station)
        writer.write(b"GET / HT")
        assert await reader.read() == b""
        writer.close()


async def test_a_malformed_request_is_refused_and_not_logged(caplog):
    async with serving() as station, asyncio.timeout(60):
        for header in (b"Authorization: Bearer " + b"hunter2" * 1200, b"X: y\r\n" * 200 + b"X: y"):
            reader, writer = await connect(station)
            writer.write(b"GET / HTTP/1.1\r\nHost: localhost\r\n" + header + b"\r\n\r\n")
            assert b" 400 " in await reader.readline()
            writer.close()
    assert not caplog.text


async def test_at_the_cap_idle_connections_give_way_and_busy_ones_do_not(monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 1)
    monkeypatch.setattr(connections, "IDLE_S", 600)
    monkeypatch.setattr(fallback, "_WAIT_S", 600)
    monkeypatch.setattr(server, "IDLE_S", 600)
    async with serving() as station, asyncio.timeout(60):
        idle, first = await connect(station)
        first.write(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        await idle.readuntil(b"true}")
        busy, second = await connect(station)
        assert await idle.read() == b""
        second.write(b"GET /main/live.mp4 HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert b"200" in await busy.readline()
        late, third = await connect(station)
        assert await late.read() == b""
        assert station.viewers.count("main") == 1
        for writer in (first, second, third):
            writer.close()


async def test_a_client_that_stops_reading_loses_its_place(monkeypatch, caplog):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 1)
    monkeypatch.setattr(server, "UNREAD_S", 0.5)

    async def admitted():
        with suppress(aiohttp.ClientError):
            return (await station.http.get("/healthz")).ok

    async with serving() as station:
        station.air("The fox came.", bytes(30_000_000))
        reader, writer = await connect(station)
        writer.write(b"GET /main/media/0.jpg HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert b"200" in await reader.readline()
        await until(admitted, "the place", 30)
        writer.close()
    assert "ERROR" not in caplog.text


async def test_leaving_does_not_wait_for_a_stream_and_frees_the_port():
    async with serving(play=True) as station:
        settings = HttpSettings(listen=urlsplit(station.url).netloc)
        with pytest.raises(Failure, match=r"port is taken.*http\.listen"):
            async with server.serve(station, station.viewers, settings):
                pass
        any_port = HttpSettings(listen="[::1]:0")
        async with asyncio.timeout(30), server.serve(station, station.viewers, any_port) as url:
            reader, writer = await asyncio.open_connection("::1", urlsplit(url).port)
            writer.write(b"GET /main/live.mp4 HTTP/1.1\r\nHost: localhost\r\n\r\n")
            await reader.readuntil(b"moov")
        await until(lambda: not station.viewers.count("main"), "the stream to end")
        writer.close()
    async with server.serve(station, station.viewers, settings) as url:
        assert url == station.url


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"listen": "8750"}, "HOST:PORT"),
        ({"listen": "[:1]:80", "token": TOKEN}, "HOST:PORT"),
        ({"public_url": "http://[:1]"}, "write it as"),
        ({"listen": "localhost:99999"}, "HOST:PORT"),
        ({"listen": "0.0.0.0:8750"}, "set http.token"),
        ({"listen": "[::]:8750"}, "set http.token"),
        ({"listen": "0.0.0.0:8750", "token": ""}, "1 to 512"),
        ({"token": "hunter2 "}, "no spaces"),
        ({"public_watch": False}, "set http.token"),
        ({"public_url": "https://mira:hunter2@story.test"}, "no password"),
        ({"allow_origins": ["https://story.test/page"]}, "no path"),
    ],
)
def test_bad_settings_are_explained(given, said):
    with pytest.raises(ValueError, match=said) as caught:
        HttpSettings(**given)
    assert "hunter2" not in str(caught.value)


def test_urls():
    assert HttpSettings().base_url == "http://127.0.0.1:8750"
    everywhere = HttpSettings(listen="[::]:80", token=TOKEN)
    assert (everywhere.host, everywhere.port, everywhere.base_url) == ("::", 80, "http://[::1]:80")
    assert HttpSettings(public_url="https://story.test/a/").base_url == "https://story.test/a"
