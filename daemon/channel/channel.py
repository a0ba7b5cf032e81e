"""A channel on air: its flow, playout and outputs, and the commands that steer them."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from daemon.api.commands import Refused, Transport
from daemon.api.status import ChannelStatus, Kind, SegmentReport, timestamp
from daemon.channel.audience import SuggestionLimit
from daemon.channel.backlog import Backlog
from daemon.channel.flow import Flow
from daemon.channel.gate import Gate
from daemon.channel.governor import economy_note
from daemon.channel.outputs import OutputRunner
from daemon.channel.producer import Producer
from daemon.channel.tellers import make_teller
from daemon.config.schema import ChannelSettings
from daemon.models.model import Model
from daemon.store.journal import Journal, Resumed
from daemon.system.errors import UsageError
from daemon.system.tasks import crew
from stages.encoding.ogg import ogg_opus
from stages.outputs.protocol import Output, OutputContext
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.feed import Feed
from stages.playout.playout import Playout
from stages.runtime.backoff import Backoff
from stages.segment import Aired
from stages.story.protocol import Teller

log = logging.getLogger(__name__)

_RECENT_REPORTS = 50
# The newest media come from memory, so that their links work with a full disk too.
_RECENT_MEDIA = 4
_GATE_S = 5.0
_MAX_FACT_CHARS = 200


@dataclass(frozen=True)
class Shared:
    """What all channels of a station use."""

    models: Mapping[Kind, Model]
    gate: Gate
    state_dir: Path
    base_url: Callable[[], str]
    report: Callable[[SegmentReport], None]
    webrtc: WebrtcSettings


class Channel:
    def __init__(
        self, name: str, settings: ChannelSettings, shared: Shared, journal: Journal, past: Resumed
    ) -> None:
        self.name = name
        self.settings = settings
        self.journal = journal
        self.feed = Feed()
        self.playout = Playout(self.feed, settings.video, settings.music, self._on_aired)
        self.recent: deque[SegmentReport] = deque(maxlen=_RECENT_REPORTS)
        self.segments_aired = 0
        self._dead_air_before_s = 0.0
        self._shared = shared
        self._media: deque[Aired] = deque(maxlen=_RECENT_MEDIA)
        self._limit = SuggestionLimit()
        folder = shared.state_dir / "channels" / name
        self._outputs = OutputRunner(
            OutputContext(name, self.feed, settings.video, folder, shared.webrtc)
        )
        self._producer = Producer(
            shared.models, shared.gate, settings, lambda: self.playout.buffer_s
        )
        teller = make_teller(name, settings, shared.gate, past.teller)
        self._flow = Flow(
            name,
            teller,
            self._producer,
            self.playout,
            journal,
            Backlog(past.items),
            settings.buffer_s,
        )
        self._flow.picture_every_s = settings.picture_every_s

    async def run(self) -> None:
        try:
            await self._outputs.set(self.settings.outputs)
            async with crew() as tasks:
                tasks.start(f"flow {self.name}", self._keep_flowing())
                tasks.start(f"governor {self.name}", self._govern())
                await self.playout.run()
        finally:
            await self._outputs.set(())

    async def _keep_flowing(self) -> None:
        """A story that trips the teller must not stop this channel for good, or the others."""
        backoff = Backoff(1, 60)
        while True:
            try:
                await self._flow.run()
            except Exception:
                log.exception("channel %s: the story failed; a new one begins", self.name)
                self._flow.teller.new_story()
                await asyncio.sleep(backoff.next_s())

    async def _govern(self) -> None:
        governor = self._flow.governor
        while True:
            await asyncio.sleep(1)
            voice = (model for kind, model in self._shared.models.items() if kind != "image")
            if self.playout.paused or not self.segments_aired:
                continue
            if any(model.held_up_elsewhere for model in voice):
                governor.excuse()
            before = governor.economy
            now = asyncio.get_running_loop().time()
            governor.observe(now, self.playout.buffer_s, self.settings.buffer_s)
            self.playout.motion = governor.economy == "full"
            if governor.economy != before:
                log.warning("%s", economy_note(self.name, governor.economy))

    async def reconfigure(self, settings: ChannelSettings) -> None:
        def next_teller(saved: str) -> Teller:
            try:
                return make_teller(self.name, settings, self._shared.gate, saved)
            except UsageError as error:
                log.error("%s; the story goes on as before", error)
                return self._flow.teller

        # Also under the same settings: the blocklist or a file that is read may have changed.
        self._flow.next_teller = next_teller
        self.settings = self._producer.persona = settings
        self._flow.target_s = settings.buffer_s
        self._flow.picture_every_s = settings.picture_every_s
        await self._outputs.set(settings.outputs)

    @property
    def silent_s(self) -> float:
        """Dead air since the last segment."""
        return self.playout.dead_air_s - self._dead_air_before_s

    def status(self, viewers: int) -> ChannelStatus:
        last = self.recent[-1] if self.recent else None
        return ChannelStatus(
            buffer_s=round(self.playout.buffer_s, 1),
            segments_aired=self.segments_aired,
            dead_air_s=round(self.playout.dead_air_s, 2),
            viewers=viewers,
            paused=self.playout.paused,
            title=last.title if last else "",
            text=last.text if last else "",
            outputs=self._outputs.statuses(),
            economy=self._flow.governor.economy,
        )

    def outputs(self) -> list[Output]:
        return self._outputs.running()

    def _on_aired(self, aired: Aired) -> None:
        segment, picture = aired.segment, aired.on_screen
        media = f"{self._shared.base_url().rstrip('/')}/{self.name}/media/{segment.seq}"
        report = SegmentReport(
            channel=self.name,
            seq=segment.seq,
            text=segment.passage.text,
            duration_s=round(segment.speech.duration_s, 3),
            aired_at=timestamp(),
            image_url=f"{media}.jpg" if picture else None,
            audio_url=f"{media}.ogg",
            image_backend=picture.backend if picture else None,
            story=segment.passage.story,
            title=segment.passage.title,
        )
        self.segments_aired += 1
        self._dead_air_before_s = self.playout.dead_air_s
        self.recent.append(report)
        self._media.append(aired)
        self.journal.aired(segment, report.aired_at)
        self._flow.on_air(segment.seq)
        self._shared.report(report)

    def _has_aired(self, seq: int) -> bool:
        return bool(self.recent) and 0 < seq <= self.recent[-1].seq

    def _in_memory(self, seq: int) -> Aired | None:
        return next((each for each in self._media if each.segment.seq == seq), None)

    async def image(self, seq: int) -> bytes | None:
        if aired := self._in_memory(seq):
            return aired.on_screen.jpeg if aired.on_screen else None
        return await self.journal.image(seq) if self._has_aired(seq) else None

    async def audio(self, seq: int) -> bytes | None:
        stored = await self.journal.audio(seq) if self._has_aired(seq) else None
        if stored is None and (aired := self._in_memory(seq)):
            return await asyncio.to_thread(ogg_opus, aired.segment.speech)
        return stored

    def transport(self, command: Transport) -> None:
        log.info("channel %s: %s", self.name, command.action)
        match command.action:
            case "pause":
                self.playout.pause()
            case "resume":
                self.playout.resume()
            case "skip":
                self.playout.skip()
                self._flow.governor.excuse()
            case "new_story":
                self._flow.teller.new_story()
                self.playout.announce("A new story is on its way")

    async def suggest(self, text: str, sender: str) -> None:
        if self.settings.read:
            raise Refused("this channel reads from a file, so it takes no suggestions", 409)
        if not any(map(str.isalnum, text)):
            raise Refused("text: a suggestion needs at least one word")
        if wait_s := self._limit.admit(sender, asyncio.get_running_loop().time()):
            raise Refused(f"too many suggestions; try again in {math.ceil(wait_s)} s", 429)
        text = await self._moderated(text, "suggestion")
        if not self._flow.teller.suggest(text):
            raise Refused("the story has enough suggestions waiting; try again later", 429)
        self.playout.announce(f"Suggested: {text}")
        await self.journal.wrote(self._flow.teller.save(), ())

    async def set_fact(self, name: str, value: str) -> None:
        try:
            value = await self._moderated(value[:_MAX_FACT_CHARS], "fact")
        except Refused as refusal:
            log.info("channel %s: the fact %s was not taken: %s", self.name, name, refusal)
        else:
            self._flow.teller.set_fact(name, value)

    async def _moderated(self, text: str, source: str) -> str:
        text = " ".join(text.split())
        try:
            async with asyncio.timeout(_GATE_S):
                if await self._shared.gate.passes(text, source):
                    return text
        except TimeoutError:
            raise Refused("moderation is not available; try again later", 429) from None
        raise Refused("moderation refused this text", 422)
