"""A real daemon whose models cannot be loaded."""

import asyncio
from itertools import pairwise

import pytest

from rigs.judge import flaws
from rigs.removable import RemovableModels
from rigs.running import Daemon


def main(status):
    return status["channels"]["main"]


async def skip_until(daemon, check, what):
    def skipping(status):
        if check(main(status)):
            return True
        if main(status)["rerun"] or main(status)["reserve_s"]:
            daemon.command("skip")
        return False

    await daemon.wait(skipping, what)


@pytest.mark.timeout(600)
async def test_reruns_cover_an_outage_and_a_start_with_no_model(tmp_path):
    models = RemovableModels(tmp_path)
    daemon = Daemon(tmp_path, models.setting, "channels.main.buffer_s=20", env=models.env)
    with daemon:
        await daemon.wait(lambda now: main(now)["reserve_s"] > 10, "something to rerun")
        models.remove(daemon)
        await daemon.wait(lambda now: now["models"]["text"]["state"] == "down", "the outage")
        await skip_until(daemon, lambda channel: channel["rerun_s"] > 0, "a rerun")
        status = daemon.status()
        assert (status["state"], main(status)["rerun"]) == ("degraded", True)
        assert daemon.get("/readyz")[0] == 200
        assert b'storycast_rerun{channel="main"} 1.0' in daemon.get("/metrics")[1]
        await asyncio.sleep(0.5)
        before = daemon.json("/main/recent")
        assert before[-1]["text"] in {each["text"] for each in before if not each["rerun"]}

    with daemon:
        await daemon.wait(lambda now: main(now)["rerun"], "a rerun with no model")
        assert daemon.model("text")["state"] != "healthy"
        models.restore()
        await daemon.wait(lambda now: not main(now)["rerun"], "live story", 300)
        await daemon.aired(daemon.channel()["segments_aired"] + 1)
        after = daemon.json("/main/recent")
        assert before[-1] in after[:-1]
        assert all(b["seq"] == a["seq"] + 1 for a, b in pairwise(after))
        assert [flaw for each in (*before, *after) for flaw in flaws(daemon, each)] == []
