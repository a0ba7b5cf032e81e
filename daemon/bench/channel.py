"""The real daemon with one channel and one viewer, beside the same models in a plain loop."""

import asyncio
from contextlib import suppress

from daemon.bench import sdxs_shape
from daemon.bench.audience import LOOPBACK, audience
from daemon.bench.rows import Row
from daemon.bench.sdxs_load import with_picture_load
from daemon.bench.show import PICTURE_S
from daemon.bench.trial import Status, Trial, trial
from daemon.bench.usage import Reading, cores_per_channel, read
from daemon.config.schema import Config
from daemon.system.errors import Failure
from stages.image.diffusion_files import find_files as find_image
from stages.speech.piper import DEFAULT_VOICE
from stages.speech.piper_files import find_voice
from stages.text.local.loading import find_files as find_text

_START_S = 1800.0
_FILL_S = 90.0
_WATCH_S, _QUICK_S = 120.0, 10.0
_SAMPLE_S = 5.0
_MEMORY_GIB = 4


async def _watch(daemon: Trial, channel: str, seconds: float) -> list[Reading]:
    async with audience(f"{daemon.url}/{channel}/whep") as viewers:
        await viewers.grow_to(1)
        readings = [read(daemon)]
        while readings[-1].at_s - readings[0].at_s < seconds:
            await asyncio.sleep(_SAMPLE_S)
            readings.append(read(daemon))
        return readings


def _ours(config: Config, quick: bool) -> tuple[list[Reading], Status]:
    name, channel = next(iter(config.channels.items()))
    channel = channel.model_copy(update={"picture_every_s": PICTURE_S})

    def on_air(status: Status) -> bool:
        loaded = all(each["state"] != "loading" for each in status["models"].values())
        return loaded and status["channels"].get(name, {}).get("segments_aired", 0) > 0

    def full(status: Status) -> bool:
        return bool(status["channels"][name]["buffer_s"] > 0.9 * channel.buffer_s)

    changes = {"channels": {name: channel}, "webrtc": LOOPBACK}
    with trial(config.model_copy(update=changes)) as daemon:
        daemon.wait(on_air, "the first speech", _START_S)
        with suppress(Failure):  # A machine too slow to fill the buffer is measured too.
            daemon.wait(full, "a full buffer", 0 if quick else _FILL_S)
        return asyncio.run(_watch(daemon, name, _QUICK_S if quick else _WATCH_S)), daemon.status()


def _plain(config: Config, shaped: bool) -> dict[str, float] | None:
    text, image, speech = config.models.text[0], config.models.image[0], config.models.speech[0]
    if (text.backend, image.backend, speech.backend) != ("transformers", "diffusers", "piper"):
        return None
    from daemon.bench.plain_loop import PlainLoop

    loop = PlainLoop(
        find_text(text, print),
        find_image(sdxs_shape.in_place_of(image) if shaped else image, print),
        find_voice(speech.model or DEFAULT_VOICE, print),
    )
    return loop.cores(next(iter(config.channels.values())).premise, turns=5)


def _parts(cores: dict[str, float]) -> str:
    return ", ".join(f"{part} {share:.2f}" for part, share in cores.items())


def measure(config: Config, quick: bool) -> list[Row]:
    loaded, label = with_picture_load(config, quick)
    readings, status = _ours(loaded, quick)
    ours = cores_per_channel(readings[0], readings[-1])
    theirs = None if quick else _plain(config, bool(label))
    notes = [label, f"ours: {_parts(ours)}", theirs and f"plain loop: {_parts(theirs)}"]
    # Otherwise the figure would pass for that of a tuned channel with nothing given up.
    notes += [
        f"{kind}: {each['tuning']}" for kind, each in status["models"].items() if each["tuning"]
    ]
    return [
        Row(
            *("channel.cores", f"The whole channel, a picture every {PICTURE_S} s", "cores"),
            ours=sum(ours.values()),
            peer="the same parts in a plain loop",
            theirs=sum(theirs.values()) if theirs else None,
            target_gain=2,
            note="; ".join(each for each in (*notes, *status["warnings"]) if each),
        ),
        Row(
            *("channel.memory_gib", "Its peak memory", "GiB"),
            ours=max(each.memory_gib for each in readings),
            limit=_MEMORY_GIB,
            note=label,
        ),
        Row("channel.dead_air_s", "Its dead air", "s", readings[-1].dead_air_s, limit=0),
    ]
