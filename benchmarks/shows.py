"""How promptly shows and plays start, with configs/smoke.yaml: python -m benchmarks.shows"""

import argparse
import asyncio
import json
import os
import signal
import tempfile
import time
from datetime import UTC, datetime
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any

import aiomqtt
import yaml

from rigs.network import ROOT, free_port, leave_the_network
from rigs.running import SMOKE, Daemon

_NOTICE_S = 15
_SHORT_SLOT_S = 20
_SLOTS = ("", "bedtime", "book", "off")
_PLAYS = ("bedtime", "bedtime", "book", "", "", "book")
_BETWEEN_PLAYS_S = 10
_STAND_INS = (
    "models.text=[{backend: 'benchmarks.stand_ins:Babbler'}]",
    "models.image=[{backend: 'benchmarks.stand_ins:Gradients'}]",
    "models.speech=[{backend: 'benchmarks.stand_ins:SlowVoice'}]",
    "moderation.judge=false",
)


def _configure(folder: Path, slots: list[tuple[int, str]]) -> Path:
    sentences = (f"On day {day} the ship sailed on, and nobody saw any land." for day in range(900))
    (folder / "book.txt").write_text("Chapter 1\n\n" + "\n\n".join(sentences))
    shows = {"bedtime": {"gentle": True, "speed": 0.9}, "book": {"read": "book.txt"}}
    schedule = [
        {"at": f"{datetime.fromtimestamp(at, UTC):%H:%M:%S}", "show": show or None}
        for at, show in slots
    ]
    config = yaml.safe_load(SMOKE.read_text().replace("../", f"{ROOT}/"))
    config |= {"timezone": "UTC", "channels": {"main": {"shows": shows, "schedule": schedule}}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return folder / "config.yaml"


async def _set_schedule(daemon: Daemon, count: int, slot_s: int) -> list[tuple[int, str]]:
    """Once every show has its opening, as on a channel that has been running."""

    def ready(status: dict[str, Any]) -> bool:
        channel = status["channels"]["main"]
        return channel["buffer_s"] > 30 and all(each["ready"] for each in channel["shows"])

    await daemon.wait(ready, "the openings", 1200)
    at, slots = int(time.time()) + _NOTICE_S, []
    for show in islice(cycle(_SLOTS), count):
        slots.append((at, show))
        at += slot_s if show in ("", "bedtime") else _SHORT_SLOT_S
    _configure(daemon.state_dir.parent, [(slots[0][0] - 3600, "off"), *slots])
    daemon.process.send_signal(signal.SIGHUP)
    return slots


def _spread(seconds: list[float]) -> str:
    return f"median {median(seconds):.2f} s, most {max(seconds):.2f} s, of {len(seconds)}"


async def measure(daemon: Daemon, count: int, slot_s: int, port: int) -> None:
    """A start is the arrival of its segment's message at a subscriber."""
    segments: list[tuple[float, dict[str, object]]] = []
    ends: list[float] = []

    async def listen(client: aiomqtt.Client) -> None:
        async for message in client.messages:
            told = json.loads(bytes(message.payload))
            if message.topic.matches("+/+/segment"):
                segments.append((time.time(), told))
            elif told["event"] == "ended":
                ends.append(time.time())

    def delay_s(since: float) -> float:
        return next(at for at, _ in segments if at >= since) - since

    slots = await _set_schedule(daemon, count, slot_s)
    async with aiomqtt.Client("127.0.0.1", port) as client, asyncio.TaskGroup() as tasks:
        await client.subscribe([("storycast/main/segment", 1), ("storycast/main/story", 1)])
        listening = tasks.create_task(listen(client))
        await asyncio.sleep(slots[-1][0] + 5 - time.time())
        on_schedule, asked = daemon.channel(), []
        for show in _PLAYS * 2:
            asked.append(time.time())
            await client.publish(
                "storycast/main/command", json.dumps({"action": "play", "show": show})
            )
            await asyncio.sleep(_BETWEEN_PLAYS_S)
        listening.cancel()
    print("A show's start after its time:", _spread([delay_s(at) for at, s in slots if s != "off"]))
    print("A play's start after the command:", _spread([delay_s(at) for at in asked]))
    firsts = [next(told for at, told in segments if at >= since) for since in asked]
    print("Plays that began a story again:", sum(bool(each["rerun"]) for each in firsts))
    print("Unspoken segments:", daemon.channel()["segments_unspoken"])
    print(f"Load average: {os.getloadavg()[1]:.1f}")
    print(f"Dead air on schedule: {on_schedule['dead_air_s']} s")
    print(f"Dead air with the plays: {daemon.channel()['dead_air_s']} s")
    for (_, show), (end, _) in pairwise(slots):
        if show in ("", "bedtime"):
            at, last = next(each for each in reversed(segments) if each[0] < end)
            card_s = end - at - float(str(last["duration_s"]))
            fate = (
                "ended" if any(at < each < end for each in ends) else "ran to the end of the slot"
            )
            print(f"{show or 'own'}: {fate}, {card_s:.0f} s of card: {last['text']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slots", type=int, default=8)
    parser.add_argument("--slot-s", type=int, default=200, help="for the shows that invent")
    parser.add_argument("--stand-ins", action="store_true", help="in place of the models")
    args = parser.parse_args()
    leave_the_network()
    port = free_port()
    with tempfile.TemporaryDirectory() as name:
        config = _configure(Path(name), [(0, "off")])
        settings = [f"mqtt.listen=127.0.0.1:{port}", *_STAND_INS * args.stand_ins]
        with Daemon(Path(name), *settings, config=config) as daemon:
            asyncio.run(measure(daemon, args.slots, args.slot_s, port))


if __name__ == "__main__":
    main()
