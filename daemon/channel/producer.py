"""Turns one channel's story into checked text, speech and pictures, through the shared models."""

import asyncio
import logging
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from daemon.api.status import Kind
from daemon.channel.gate import Gate
from daemon.channel.shots import Camera
from daemon.models.jobs import SetAside
from daemon.models.model import Model
from daemon.system.tasks import cancel
from stages.books.reader import Reader
from stages.chunking.grouping import speech_seconds
from stages.image.protocol import ImageJob
from stages.rating.minors import Company
from stages.runtime.backoff import Backoff
from stages.segment import SAMPLE_RATE, Passage, Picture, Speech
from stages.story.persona import Persona
from stages.story.protocol import Reviser, Teller
from stages.story.voices import speech_job

log = logging.getLogger(__name__)

_PAUSE_S = 0.35
_PAUSE_AFTER_STORY_S = 3.0
# A turn can rightly give no passage: a title, or sentences too short to make one yet.
_FRUITLESS_TURNS = 4
_LOOK_S = 0.5


def _silence(seconds: float) -> Speech:
    return Speech(bytes(2 * round(seconds * SAMPLE_RATE)))


def pause_s(passage: Passage) -> float:
    return _PAUSE_AFTER_STORY_S if passage.closes_story else _PAUSE_S


def pause_after(passage: Passage) -> Speech:
    return _silence(pause_s(passage))


def blanked(passage: Passage) -> Passage:
    """What airs in place of a passage that moderation refuses after it was written."""
    return replace(passage, text="…", lines=(), scene="")


class Producer:
    def __init__(
        self,
        models: Mapping[Kind, Model],
        gate: Gate,
        persona: Persona,
        buffer_s: Callable[[], float],
        aspect: float | None = None,
    ) -> None:
        self._aspect = aspect
        self.persona = persona
        self.on_air = True
        """A better model takes over between two stories, of the show that is being heard."""
        self._models = models
        self._gate = gate
        self._buffer_s = buffer_s
        self._last_sentence = ""
        self._teller: Teller | None = None
        self._company = Company(self._known)
        self._title_verdict = (("", ""), True)
        self._style_verdict = (("", ""), True)
        self._camera = Camera()
        self._fruitless = 0
        self._backoff = Backoff(0.5, 30)
        self._story_ended = False

    @property
    def lead_s(self) -> float:
        """How far to write ahead of the usual buffer."""
        return self._models["text"].lead_s if "text" in self._models else 0.0

    async def write(self, teller: Teller, waiting_s: float = 0.0) -> Sequence[Passage]:
        """One turn of the story. It changes the teller only in its last, synchronous step.

        `waiting_s` of story is written, but not yet in the buffer.
        """
        if self._fruitless > _FRUITLESS_TURNS:
            await asyncio.sleep(self._backoff.next_s())
        self._fruitless += 1
        if isinstance(teller, Reader):
            await asyncio.to_thread(teller.load_changes)
        elif self._story_ended and self.on_air:
            await self._models["text"].story_ended()
        if isinstance(teller, Reviser):
            # Half of the lead is kept for dips, and is not spent on better drafts.
            teller.has_time(self._buffer_s() + waiting_s - self.lead_s / 2)
        try:
            job = teller.next_job()
            if job is None:
                draft = teller.read("")
            else:
                draft = await self._models["text"].submit(job, self._buffer_s, teller.read)
        except SetAside:
            teller.give_up()
            return ()
        before = "" if draft.planning else self._last_sentence
        self._teller = teller
        allowed = await self._gate.allowed(draft.sentences, "story", before, self._company)
        if draft.planning:
            self._fruitless -= 1
        elif allowed:
            self._last_sentence = draft.sentences[allowed - 1]
        if allowed < len(draft.sentences):
            log.info("moderation refused a sentence of the story")
        passages = teller.commit(draft, allowed)
        self._story_ended = any(passage.closes_story for passage in passages)
        if passages:
            self._fruitless = 0
            self._backoff.reset()
        return passages

    def _known(self) -> str:
        """The teller's state has the cast that the model invented, and outlasts a restart."""
        cast = self.persona.model_dump(include={"premise", "system", "cast", "visitors"})
        return f"{cast} {self._teller.save() if self._teller else ''}".replace("\\n", " ")

    def now_blocked(self, passage: Passage) -> bool:
        """A reload or a restart may have brought a longer blocklist since it was written."""
        return self._gate.blocks(passage.text)

    async def suits(self, passage: Passage) -> bool:
        for text in filter(None, (passage.title, passage.text, passage.scene)):
            if not await self._gate.suits(text, "story"):
                return False
        return True

    async def vet(self, passage: Passage) -> Passage:
        """The last look before it is spoken. The title is shown, so it passes the gate too."""
        passage = replace(passage, language=self.persona.language_tag)
        if self.now_blocked(passage):
            passage = blanked(passage)
        asked = (passage.title, self._gate.policy)
        if passage.title and asked != self._title_verdict[0]:
            self._title_verdict = (asked, await self._gate.passes(passage.title, "title"))
        return passage if self._title_verdict[1] else replace(passage, title="")

    async def speak(self, passage: Passage, urgent: Callable[[], bool] = lambda: False) -> Speech:
        """A passage that cannot be spoken still airs: as captions, with time to read them.

        A repair of the voice is waited for, but only until `urgent()`.
        """
        if not passage.lines:
            return pause_after(passage)
        after_s = pause_s(passage)
        model = self._models["speech"]
        if passage.opens_story and self.on_air:
            await model.story_ended()
        job = speech_job(passage.lines, self.persona, after_s)
        speaking: asyncio.Task[Speech] = asyncio.create_task(model.submit(job, self._buffer_s))
        try:
            while not speaking.done():
                await asyncio.wait([speaking], timeout=_LOOK_S)
                if urgent() and model.status().state in ("down", "rebuilding"):
                    break
            if speaking.done():
                with suppress(SetAside):
                    return speaking.result()
        finally:
            await cancel(speaking)
        return replace(_silence(after_s + speech_seconds(passage.text)), unspoken=True)

    async def paint(self, passage: Passage) -> Picture | None:
        """`None` holds the picture on screen."""
        if not passage.lines:
            return None
        persona = self.persona
        scene = passage.scene or passage.text
        if not await self._gate.suits(scene, "picture"):
            return None
        style = await self._vetted_style(persona.style)
        shot = self._camera.shoot(passage, persona)
        seed = random.randrange(2**31)
        job = ImageJob(scene, style, persona.negative, seed, shot, self._aspect)
        try:
            picture: Picture = await self._models["image"].submit(job, self._buffer_s)
        except SetAside:
            return None
        return picture

    async def _vetted_style(self, style: str) -> str:
        if style and (asked := (style, self._gate.policy)) != self._style_verdict[0]:
            self._style_verdict = (asked, await self._gate.suits(style, "picture"))
            if not self._style_verdict[1]:
                log.warning("moderation refuses the style %r, so pictures go without it", style)
        return style if self._style_verdict[1] else ""
