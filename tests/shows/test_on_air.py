"""A real daemon and a real broker, over stand-ins for the models' servers."""

import asyncio
import signal
import time
from datetime import datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

from rigs.running import Daemon
from rigs.waiting import until
from tests.e2e.test_integrations import remote_config, servers  # noqa: F401
from tests.mosquitto import Mosquitto, Subscriber

ZONE = "Asia/Kathmandu"


async def test_a_play_during_off_and_a_show_that_starts_by_the_clock(tmp_path, servers):  # noqa: F811
    (tmp_path / "book.txt").write_text(
        "Chapter 1\n\nThe fox slept.\n\nChapter 2\n\nThe fox woke.\n"
    )
    shows = {"book": {"read": "book.txt"}, "evening": {"title": "Evening tales"}}
    off = {
        "at": f"{datetime.fromtimestamp(time.time() - 3600, ZoneInfo(ZONE)):%H:%M}",
        "show": "off",
    }

    def configure(*schedule):
        return remote_config(
            tmp_path, servers, broker=broker.url, shows=shows, schedule=schedule, buffer_s=5
        )

    with (
        Mosquitto(tmp_path) as broker,
        Subscriber(broker.port) as seen,
        Daemon(tmp_path, f"timezone={ZONE}", config=configure(off)) as daemon,
    ):

        def events():
            return [tuple(each.values()) for each in seen.json("storycast/main/story")]

        status = await daemon.wait(lambda now: now["channels"]["main"]["buffer_s"], "an opening")
        channel = status["channels"]["main"]
        assert (status["state"], channel["show"], channel["quiet"]) == ("on_air", "off", True)
        assert daemon.get("/readyz")[0] == 200 and not channel["segments_aired"]
        assert daemon.command("play", show="nothing")[0] == 404

        await until(lambda: seen.payloads("storycast/availability"))
        seen.publish("storycast/main/command", {"action": "play", "show": "book"})
        await until(lambda: len(events()) == 2, "the chapter's end", 60)
        story = events()[0][1]
        assert events() == [(each, story, "Chapter 1", "book") for each in ("started", "ended")]
        await daemon.wait(lambda now: now["channels"]["main"]["show"] == "off", "the card")
        assert b"The fox slept." in daemon.get(f"/main/stories/{story}.html")[1]

        due = datetime.fromtimestamp(int(time.time()) + 6, ZoneInfo(ZONE))
        configure(off, {"at": f"{due:%H:%M:%S}", "show": "evening"})
        daemon.process.send_signal(signal.SIGHUP)
        await until(lambda: len(events()) == 3, "the evening show", 60)
        first = await until(lambda: seen.json("storycast/main/segment")[1:])
        assert datetime.fromisoformat(first[0]["aired_at"]) >= due
        assert daemon.channel()["show_title"] == "Evening tales"

        assert (await daemon.cli("send", "play", "book"))[0] == 0
        await until(lambda: events()[-1][::2] == ("started", "Chapter 2"), "the next chapter", 60)
        await asyncio.sleep(0.5)
        assert not daemon.status()["warnings"] and daemon.json("/api/incidents") == []
    numbers = [each["seq"] for each in seen.json("storycast/main/segment")]
    assert all(other == one + 1 for one, other in pairwise(numbers))
