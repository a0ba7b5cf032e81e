"""One show of a channel, or the channel's own stories: a teller, its place, and its pipeline."""

import hashlib
import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from daemon.api.status import Kind
from daemon.channel.airtime import Airtime
from daemon.channel.director import HEALTHY, MOST_AHEAD_S
from daemon.channel.gate import ChannelGate, Gate
from daemon.channel.governor import Governor
from daemon.channel.pipeline import FINISHED, Pipeline
from daemon.channel.places import Places, source_of
from daemon.channel.producer import pause_s
from daemon.channel.steering import Steering
from daemon.channel.tellers import make_teller
from daemon.config.schema import ChannelSettings
from daemon.models.model import Model
from daemon.store.journal import Journal, Resumed
from daemon.store.records import Item
from daemon.system.errors import UsageError
from stages.books.reader import Reader
from stages.playout.playout import Playout
from stages.segment import Passage
from stages.story.persona import Persona
from stages.story.protocol import Renumbering, Teller, Timed
from stages.story.voices import lines_for

log = logging.getLogger(__name__)

_WRITTEN_FOR = "written for"
# A show that waits holds its opening in memory, and a channel may have many.
_MOST_READY_S = 60.0


@dataclass
class Common:
    """What the shows of one channel share."""

    channel: str
    models: Mapping[Kind, Model]
    gate: Gate
    playout: Playout
    governor: Governor
    notes: Callable[[], Mapping[str, str]]
    """The channel's, which are kept with those of its own stories."""
    without_withdrawn: Callable[[str], str]
    poll_changed: Callable[[], None]
    last_story: int = 0


def teller_name(channel: str, show: str | None) -> str:
    """Tells apart the shows' caches in the text model, and names their keys in errors."""
    return channel if show is None else f"{channel}.shows.{show}"


def teller_for(
    name: str, settings: ChannelSettings, gate: Gate, models: Mapping[Kind, Model], past: Resumed
) -> Teller:
    """It may read a book. Raises `UsageError`."""
    saved = Places(past.notes, past.teller).state_for(source_of(settings), past.teller)
    return make_teller(name, settings, gate, saved, models)


def _purpose(settings: ChannelSettings) -> str:
    persona = settings.model_dump_json(include={*Persona.model_fields}, exclude_defaults=True)
    return f"{hashlib.sha256(persona.encode()).hexdigest()[:16]} {source_of(settings)}"


class Show:
    """It starts off the air, where it keeps the beginning of its next story ready."""

    def __init__(
        self,
        name: str | None,
        settings: ChannelSettings,
        common: Common,
        journal: Journal,
        past: Resumed,
        teller: Teller,
    ) -> None:
        self.name = name
        self.settings = settings
        self.journal = journal
        self._common = common
        gate = ChannelGate(common.gate, lambda: self.settings)
        self.pipeline = Pipeline(
            common.channel, settings, common.models, gate, journal, past, teller, common.playout
        )
        self.director, self.flow = self.pipeline.director, self.pipeline.flow
        self.pipeline.stand_by()
        self.flow.governor, self.flow.turns = common.governor, self
        self.flow.teller_changed = self._turn_from
        self.pipeline.polls.changed = common.poll_changed
        self.pipeline.not_retold = self._begin_another
        self._steering = Steering()
        self._last_story = past.items[-1].passage.story if past.items else None
        self._purpose = _purpose(settings)
        self._notes = {_WRITTEN_FOR: past.notes.get(_WRITTEN_FOR, self._purpose)}
        self._notes[FINISHED] = past.notes.get(FINISHED, "")
        self._places = Places(past.notes, past.teller)
        self._places.turn_to(source_of(settings), past.teller)

    def keep(self) -> None:
        notes = self._places.notes | self._notes
        of_channel = self._common.notes() if self.name is None else {}
        self.journal.keep(self.flow.teller.save(), {**notes, **of_channel})

    def _turn_from(self, saved: str) -> None:
        self._places.turn_to(source_of(self.settings), saved)
        self.keep()

    def reconfigure(self, settings: ChannelSettings) -> None:
        """Also under the same settings: the blocklist or a file that is read may have changed."""
        if settings.read != self.settings.read:
            self.flow.drop_turn()
        self.settings, self._purpose = settings, _purpose(settings)
        if self.director.airtime:
            self._notes[_WRITTEN_FOR] = self._purpose
        self.renew_teller()
        self.pipeline.reconfigure(settings)

    def renew_teller(self) -> None:
        """Between two turns, under the present settings, and without what has been withdrawn."""
        settings, common = self.settings, self._common

        def next_teller(saved: str) -> Teller:
            state = self._places.state_for(source_of(settings), common.without_withdrawn(saved))
            name = teller_name(common.channel, self.name)
            try:
                return make_teller(name, settings, common.gate, state, common.models)
            except UsageError as error:
                log.error("%s; the story goes on as before", error)
                return self.flow.teller

        self.flow.next_teller = next_teller

    def forget(self, story: int, dropped: list[Item] | None, sender: str) -> None:
        self.pipeline.forget(story, dropped, sender)
        self._places.forget(story)
        self.keep()

    def before_turn(self) -> None:
        teller, director, pipeline = self.flow.teller, self.director, self.pipeline
        if not isinstance(teller, Timed):
            return
        self._steering.listen(pipeline.backlog)
        within_s = math.inf
        if airtime := director.airtime:
            ahead_s, between = self._common.playout.buffer_s, pipeline.between_stories
            within_s = self._steering.within_s(airtime, ahead_s, pipeline.waiting, between)
        teller.end_within(within_s)

    def after_turn(self, passages: Sequence[Passage], took_s: float) -> Sequence[Passage]:
        """A new story gets a number that no show of the channel has used."""
        self._steering.turn_took(took_s, passages)
        if not passages or (story := passages[0].story) == self._last_story:
            return passages
        by = self._move_past_all(story, story)
        return [replace(each, story=each.story + by) for each in passages]

    def _move_past_all(self, first: int, last: int) -> int:
        """Give the teller's stories from `first` on higher numbers if need be. Say by how much."""
        teller, by = self.flow.teller, 0
        if isinstance(teller, Renumbering) and first <= self._common.last_story:
            by = self._common.last_story + 1 - first
            teller.renumber(first, by)
        self._last_story = self._common.last_story = last + by
        return by

    def shortest_s(self) -> float:
        return self._steering.shortest_s(self.flow.teller)

    @property
    def ready_s(self) -> float:
        """How much it makes ahead while it waits, without any lead for loading models."""
        return min(self.settings.buffer_s, _MOST_READY_S)

    @property
    def is_ready(self) -> bool:
        """Models that are too slow to keep up must have made the whole story."""
        flow = self.flow
        if self.director.whole_stories and flow.written_s < MOST_AHEAD_S:
            return any(each.passage.closes_story for each in self.pipeline.waiting)
        return flow.written_s >= self.ready_s + flow.lead_s

    @property
    def can_start(self) -> bool:
        director = self.director
        return director.airtime is not None or director.buffer_s >= HEALTHY * self.ready_s

    @property
    def can_spare_models(self) -> bool:
        director = self.director
        return director.covering or director.buffer_s >= HEALTHY * self.settings.buffer_s

    def wait(self, may_write: bool, due_s: float) -> None:
        self.flow.target_s, self.flow.due_s = self.ready_s, min(due_s, MOST_AHEAD_S)
        self.flow.may_write = may_write

    def take_air(self, airtime: Airtime, last_seq: int, from_the_top: bool) -> None:
        """`last_seq` is what the channel's last segment aired as."""
        flow, unbegun = self.flow, self.pipeline.unbegun
        # The archive is in the order of the numbers, and these were given long before their time.
        if unbegun and (last := unbegun[-1].passage.story) < self._common.last_story:
            self.pipeline.renumber(self._move_past_all(unbegun[0].passage.story, last))
        flow.target_s, flow.due_s, flow.may_write = self.settings.buffer_s, 0.0, True
        self._notes[_WRITTEN_FOR] = self._purpose
        self.pipeline.take_air(airtime, last_seq, from_the_top)
        self.keep()

    def leave_air(self) -> bool:
        """Call it while playout is held. True if words were cut off, which it will say again."""
        playout = self._common.playout
        playing = playout.playing
        cut = playing if playing and playout.left_s > pause_s(playing.passage) else None
        self.pipeline.leave_air(cut, playout.picture)
        playout.clear_screen()
        self._notes[FINISHED] = str(self.director.last_seq)
        self.keep()
        return cut is not None

    def _begin_another(self) -> None:
        """A book goes on from its bookmark instead, for it would lose the rest of a chapter."""
        if not self.settings.read:
            self._give_up_story()

    def tidy(self) -> bool:
        """Off the air, prepare to start afresh. True if the story that it was in is given up."""
        before, self._notes[_WRITTEN_FOR] = self._notes[_WRITTEN_FOR], self._purpose
        if before != self._purpose:
            same_book = self.settings.read and before.endswith(f" {source_of(self.settings)}")
            self._start_again(keep_text=bool(same_book))
            return not same_book
        if self.settings.read or not self.pipeline.mid_story:
            return False
        self._give_up_story()
        return True

    def _give_up_story(self) -> None:
        later = self.pipeline.unbegun
        if not (later or self.pipeline.between_stories):
            self.flow.teller.new_story()
        self._put_in_place(later)

    def _start_again(self, keep_text: bool) -> None:
        """What was made ahead is for settings that have changed since."""
        if not isinstance(self.flow.teller, Reader):
            self.flow.teller.new_story()
        kept = self.pipeline.unheard if keep_text else []
        self._put_in_place(
            [
                Item(
                    each.seq,
                    replace(each.passage, lines=lines_for(each.passage.text, self.settings)),
                )
                for each in kept
            ]
        )

    def _put_in_place(self, items: Sequence[Item]) -> None:
        self.pipeline.replace_unheard(items)
        self._notes[FINISHED] = str(self.director.last_seq)
        self.keep()
