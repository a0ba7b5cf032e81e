import asyncio
import json
import sys

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from daemon.api.commands import Drill, Rebuild, Refused, Suggest, Transport
from daemon.api.status import Incident, ModelStatus
from daemon.cli import main
from daemon.cli.client import Client
from tests.http.station import TOKEN, serving


def storycast(*words):
    return asyncio.to_thread(main, words)


async def test_status_is_json_in_a_pipe_and_a_summary_on_a_terminal(capsys, monkeypatch):
    async with serving(["main", "night"]) as station:
        station.air("The fox\x1b[2J came.")
        station.models["image"] = ModelStatus("fallback", "sketch", 7, 2, detail="run fetch")
        listen = f"http.listen={station.url.removeprefix('http://')}"
        assert await storycast("status", "--set", listen) == 0
        assert json.loads(capsys.readouterr().out)["channels"]["night"]["buffer_s"] == 44.1

        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        assert await storycast("status", "--url", station.url, "--channel", "main") == 0
        shown = capsys.readouterr().out
        assert all(words in shown for words in ("on air", "fallback", "run fetch", "44.1 s", "fox"))
        assert "\x1b" not in shown
        assert "night" not in shown
        assert await storycast("status", "--url", station.url, "--json") == 0
        assert json.loads(capsys.readouterr().out)["state"] == "on_air"


async def test_send(capsys, tmp_path):
    config = tmp_path / "storycast.yaml"
    config.write_text(f"http: {{token: {TOKEN}}}")
    async with serving(["day", "night"], token=TOKEN) as station:
        there = ["--url", station.url, "-c", str(config)]
        for words, channel, command in [
            (["suggest", "a storm ⛈"], "day", Suggest(text="a storm ⛈")),
            (["pause", "--channel", "night"], "night", Transport(action="pause")),
            (["rebuild", "--model", "image"], "day", Rebuild(model="image")),
            (["rebuild", "text"], "day", Rebuild(model="text")),
            (["drill", "hang", "--model", "text"], "day", Drill(model="text", fault="hang")),
        ]:
            assert await storycast("send", *words, *there) == 0
            assert station.commands.pop()[:2] == (channel, command)

        assert await storycast("send", "skip", "--url", station.url) == 1
        assert "needs its token" in capsys.readouterr().err
        assert await storycast("send", "skip", "--channel", "noon", *there) == 1
        assert "no channel 'noon'" in capsys.readouterr().err
        station.refusal = Refused("drills are off", 403)
        assert await storycast("send", "drill", "hang", *there) == 1
        assert "drills are off" in capsys.readouterr().err

        station.incident_log = [Incident("1", "", "text", "x", "hang", "", "", "clone")]
        assert (await asyncio.to_thread(Client(station.url, TOKEN).incidents))[0]["fault"] == "hang"


@pytest.mark.parametrize(
    "words",
    [
        ["suggest"],
        ["suggest", "x" * 501],
        ["skip", "now"],
        ["skip", "--model", "text"],
        ["rebuild", "everything"],
        ["skip", "--url", "ftp://localhost"],
        ["skip", "--url", "http://mira:hunter2@localhost"],
        ["skip", "--url", "http://localhost:port"],
    ],
)
def test_bad_usage_exits_2(words, capsys):
    assert main(["send", *words]) == 2
    assert "hunter2" not in capsys.readouterr().err


async def test_no_daemon_or_another_program(capsys):
    async with Server(web.Application()) as other:
        url = f"http://127.0.0.1:{other.port}"
        assert await storycast("status", "--url", url) == 1
        assert "is not storycast" in capsys.readouterr().err
    assert await storycast("status", "--url", url) == 1
    assert "storycast run" in capsys.readouterr().err
