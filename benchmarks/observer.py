"""Watches a daemon for a long time, as a viewer, a judge of what airs and a process monitor."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from statistics import median

import psutil
from prometheus_client.parser import text_string_to_metric_families

from daemon.cli.bench import processor
from daemon.system.tasks import crew
from rigs.judge import flaws
from rigs.player import Player
from rigs.running import Daemon

MIB = 2**20
_AUDIBLE = 300


@dataclass(frozen=True)
class Sample:
    at_s: float
    buffers_s: dict[str, float]
    memory_mb: dict[str, float]
    descriptors: int
    tasks: float
    daemon_own_mb: float
    """Without mapped files, whose share depends on what else the machine runs."""
    writer: str


def hardware() -> str:
    return f"{psutil.cpu_count()} cores of {processor()}"


def metric(daemon: Daemon, name: str, **labels: str) -> float:
    families = text_string_to_metric_families(daemon.get("/metrics")[1].decode())
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"storycast_{name}" and labels.items() <= sample.labels.items()
    )


def canary_shares(daemon: Daemon) -> str:
    def share(stage: str) -> float:
        canary_s = metric(daemon, "canary_seconds_sum", stage=stage)
        return canary_s / (canary_s + metric(daemon, "stage_seconds_sum", stage=stage))

    labels = [{"stage": stage} for stage in ("text", "image", "speech")]
    canary_s = metric(daemon, "canary_seconds_sum")
    overall = canary_s / (canary_s + metric(daemon, "stage_seconds_sum"))
    return ", ".join(
        [*(f"{each['stage']} {share(**each):.1%}" for each in labels), f"all {overall:.1%}"]
    )


class Observer:
    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self.samples: list[Sample] = []
        self.judged: dict[tuple[str, int], dict] = {}
        self.flaws: list[str] = []
        self.cpu_s: dict[int, tuple[str, float]] = {}
        """The role and the CPU time of each process, as last seen. Those that ended stay."""
        self.frames = 0
        self.longest_freeze_s = 0.0
        self.longest_silence_s = 0.0
        self._heard_at: float | None = None

    def elapsed_s(self) -> float:
        return time.monotonic() - self.daemon.started_at

    def roles(self, status: dict) -> dict[str, psutil.Process]:
        names = {model["pid"]: kind for kind, model in status["models"].items()}
        names[self.daemon.process.pid] = "daemon"
        return {names.get(each.pid, f"pid {each.pid}"): each for each in self.daemon.family()}

    def look(self) -> None:
        status = self.daemon.status()
        memory, descriptors = {}, 0
        for role, process in self.roles(status).items():
            with suppress(psutil.Error):
                memory[role] = process.memory_full_info().pss / MIB
                descriptors += process.num_fds()
                self.cpu_s[process.pid] = role, sum(process.cpu_times()[:2])
        buffers = {name: each["buffer_s"] for name, each in status["channels"].items()}
        tasks = metric(self.daemon, "tasks")
        own = psutil.Process(self.daemon.process.pid).memory_info()
        own_mb = (own.rss - own.shared) / MIB
        writer = status["models"].get("text", {}).get("model") or ""
        self.samples.append(
            Sample(self.elapsed_s(), buffers, memory, descriptors, tasks, own_mb, writer)
        )
        for name in status["channels"]:
            for segment in self.daemon.json(f"/{name}/recent"):
                if (name, segment["seq"]) not in self.judged:
                    self.judged[name, segment["seq"]] = segment
                    self.flaws += flaws(self.daemon, segment)

    def growth(self, value, warm_up_s: float, window_s: float) -> str:
        """The median of the window after the warm-up, against that of the last window."""
        end_s = self.samples[-1].at_s
        early, late = (
            median(value(each) for each in self.samples if start <= each.at_s <= start + window_s)
            for start in (warm_up_s, end_s - window_s)
        )
        return f"{early:.0f} → {late:.0f} ({late / early - 1:+.1%})"

    async def _sample(self) -> None:
        while True:
            await asyncio.to_thread(self.look)
            await asyncio.sleep(1)

    async def _view(self, player: Player, kind: str) -> None:
        await player.frames(kind, 1)
        while True:
            began = time.monotonic()
            (frame,) = await player.frames(kind, 1)
            self.longest_freeze_s = max(self.longest_freeze_s, time.monotonic() - began)
            self.frames += kind == "video"
            if kind == "audio" and frame.to_ndarray().max() > _AUDIBLE:
                silent_s = began - (self._heard_at or began)
                self.longest_silence_s = max(self.longest_silence_s, silent_s)
                self._heard_at = began

    @asynccontextmanager
    async def watching(self, channel: str = "main"):
        """One WebRTC viewer, which decodes everything and never reconnects."""
        player = Player()
        offer = (await player.offer()).encode()
        _, answer = self.daemon.get(f"/{channel}/whep", offer, {"Content-Type": "application/sdp"})
        await player.accept(answer.decode())
        try:
            async with crew() as tasks:
                tasks.start("sample", self._sample())
                for kind in ("video", "audio"):
                    tasks.start(kind, self._view(player, kind))
                yield
        finally:
            await player.peer.close()

    def report(self, rows: dict[str, object]) -> None:
        status = self.daemon.status()
        channels = status["channels"].values()
        common = {
            "Hardware": hardware(),
            "Duration": f"{self.elapsed_s() / 60:.1f} min",
            "Segments aired": sum(each["segments_aired"] for each in channels),
            "Reruns": ", ".join(f"{each['rerun_s']} s" for each in channels),
            "Dead air": ", ".join(f"{each['dead_air_s']} s" for each in channels),
            "Bad outputs aired": f"{len(self.flaws)} of {len(self.judged)} {self.flaws or ''}",
            "Rebuilds": sum(each["rebuilds"] for each in status["models"].values()),
            "Canaries' share of model time": canary_shares(self.daemon),
        }
        if self.frames:
            common["Viewer"] = f"{self.frames} frames; longest gap {self.longest_freeze_s:.2f} s"
        print("| Measure | Result |\n|---|---|")
        for name, value in (common | rows).items():
            print(f"| {name} | {value} |")
