import asyncio
import ssl
import subprocess
from contextlib import asynccontextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.api.commands import Suggest, Transport
from daemon.config.sections.twitch import TwitchSettings
from daemon.twitch.chat import TwitchChat
from daemon.twitch.irc import parse_line
from daemon.twitch.rules import MAX_VIEWERS, ChatRules
from rigs.waiting import until
from tests.mqtt.fakes import FakeControl, running
from tests.twitch.server import Server


@asynccontextmanager
async def chatting(scheme="irc", tls=None):
    server, control = Server(), FakeControl()
    async with await asyncio.start_server(server.serve, "127.0.0.1", 0, ssl=tls) as listener:
        address = f"{scheme}://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        chat = TwitchChat(control, "main", TwitchSettings(channel="#Tales", server=address))
        async with running(chat.run()):
            yield server, control, chat
        for writer in server.writers:
            writer.close()


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("daemon.twitch.chat._FIRST_RETRY_S", 0.1)
    monkeypatch.setattr("daemon.twitch.chat._LAST_RETRY_S", 0.1)


async def test_viewers_suggest_and_moderators_command():
    async with chatting() as (server, control, chat):
        await server.joined()
        server.say("a", "hello !story no")
        server.say("a", "!story crash")
        server.say("b", "!STORY  a fox: 雨 \U000e0000")
        server.say("b", "!story too soon")
        server.say("c", "!story elsewhere", room="#other")
        server.say("c", "!story " + "x" * 501)
        server.say("c", "!story-skip")
        server.say("c", "!story-skip", "badges=subscriber/1;display-name=moderator/1\\:mod=1")
        server.say("d", "!story-pause", "badges=moderator/1;mod=1")
        server.say("tales", "!story-new", "badges=broadcaster/1,subscriber/0;mod=0")
        server.say("c", "!story last")
        await until(lambda: len(control.commands) >= 4)
        assert chat.warning is None
    assert set(control.commands) == {
        ("main", Suggest(text="a fox: 雨"), "twitch:b"),
        ("main", Transport(action="pause"), "twitch:d"),
        ("main", Transport(action="new_story"), "twitch:tales"),
        ("main", Suggest(text="last"), "twitch:c"),
    }


async def test_a_flood_is_bounded_and_delays_neither_pong_nor_moderator():
    async with chatting() as (server, control, _):
        control.moderation.clear()
        await server.joined()
        for number in range(500):
            server.say(f"viewer{number}", "!story more")
        server.say("d", "!story-pause", "mod=1")
        server.send("PING :tmi.twitch.tv")
        await until(lambda: "PONG :tmi.twitch.tv" in server.heard and control.actions == ["pause"])
        control.moderation.set()
        await until(lambda: len(control.commands) > 1)
    assert control.actions.count("suggest") in (16, 17)


@pytest.mark.parametrize("trouble", [":tmi.twitch.tv RECONNECT", "x" * 100_000, None], ids=range(3))
async def test_it_joins_again_and_remembers_cooldowns(trouble):
    async with chatting() as (server, control, chat):
        await server.joined()
        server.say("a", "!story one")
        await until(lambda: control.commands)
        server.send(trouble) if trouble else server.writers[-1].close()
        await server.joined(2)
        server.say("a", "!story two")
        server.say("b", "!story three")
        await until(lambda: len(control.commands) > 1)
        assert [command.text for _, command, _ in control.commands] == ["one", "three"]
        assert chat.warning is None


async def test_a_quiet_server_is_kept_and_a_silent_one_is_left(monkeypatch, caplog):
    monkeypatch.setattr("daemon.twitch.chat._QUIET_S", 0.05)
    async with chatting() as (server, _, _):
        await until(lambda: server.heard.count("PING :storycast") >= 3)
        assert len(server.writers) == 1
        monkeypatch.setattr("daemon.twitch.chat._ANSWER_S", 0.05)
        server.answers_pings = False
        await server.joined(2)
    assert "does not answer" in caplog.text


async def test_a_channel_that_does_not_exist_is_reported(monkeypatch):
    monkeypatch.setattr("daemon.twitch.chat._JOIN_S", 0.3)
    async with chatting() as (server, _, chat):
        server.lets_join = False
        await until(lambda: "check twitch.channel" in str(chat.warning))


async def test_tls_checks_the_certificate(tmp_path, monkeypatch):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=chat "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key -out cert"
    )
    await asyncio.to_thread(subprocess.check_call, command.split(), cwd=tmp_path)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    async with chatting("ircs", tls) as (server, _, chat):
        assert "verify failed" in await until(lambda: chat.warning)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        await server.joined()


def test_cooldowns_end_and_their_memory_is_bounded():
    rules = ChatRules(TwitchSettings(channel="tales", cooldown_s=60))
    taken = [now for now in range(0, 130, 10) if rules.read("a", False, "!story x", now)]
    assert taken == [0, 60, 120]
    assert rules.read("a", True, "!story x", 121)
    assert all(rules.read(str(n), False, "!story x", 130) for n in range(MAX_VIEWERS))
    assert not rules.read("0", False, "!story x", 131)
    assert rules.read("a", False, "!story x", 131), "the oldest viewer was not forgotten"


@given(st.text(), st.binary())
def test_nothing_that_a_viewer_types_makes_a_moderator_or_an_error(text, junk):
    line = parse_line(f"@mod=0 :a!a@a PRIVMSG #tales :!story{text}".encode() + junk)
    assert (line.verb, line.login, line.moderator) == ("PRIVMSG", "a", False)
    rules = ChatRules(TwitchSettings(channel="tales"))
    assert isinstance(rules.read("a", False, line.parameters[-1], 0), Suggest | None)
    assert isinstance(parse_line(junk).verb, str)
