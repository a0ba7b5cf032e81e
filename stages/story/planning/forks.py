"""The planner's turn of the story: the model says what the hero could do, and one is done."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from stages.story import prompts
from stages.story.editor import is_assistant_talk
from stages.story.planning.events import has_room, insert, scenes_ahead
from stages.story.planning.questions import (
    BadAnswer,
    Desk,
    Question,
    answer_line,
    answer_sentence,
    note_job,
)
from stages.story.planning.state import Beat, Crossroads, Episode, Way
from stages.story.protocol import WAYS, Fork
from stages.story.words import COMMON, capital, words
from stages.story.world import is_english
from stages.text.protocol import Exchange

_MOST_CHARACTERS = 72
_MOST_ALIKE = 0.5
_LINES_OF_PLOT = 5
_ASK = "Story: {}\nWhat does {} decide to do now? Answer in one short sentence."
_EXAMPLES = (
    Exchange(
        _ASK.format("Greta had to fly a letter to the port. But fog hid the way.", "Greta"),
        "Greta decided to follow the shepherd's dog.",
    ),
    Exchange(
        _ASK.format("Pocket glued a cracked egg. But something inside kept pushing.", "Pocket"),
        "Pocket decided to knock on the shell.",
    ),
)
# Asked the same thing three times, a small writer gives the same answer. One of each row leads it.
_VERBS = (("ask", "tell", "invite"), ("go", "search", "follow"), ("make", "use", "offer"))
_AFTERTHOUGHT = regex.compile(r",|;| (?:and|so|because|in order|hoping|which|who|while|to) ")


def _label(deed: str) -> str:
    """A long one is cut before an afterthought. The story still gets all of it."""
    ends = [*(found.start() for found in _AFTERTHOUGHT.finditer(deed)), len(deed)]
    fitting = [end for end in ends if end <= _MOST_CHARACTERS and len(deed[:end].split()) > 1]
    if not fitting:
        raise BadAnswer("it is too long for a poll")
    return capital(deed[: fitting[-1]])


def _is_at_a_turn(episode: Episode) -> bool:
    """Past the middle, and not where the outline has a setback ready for whatever is chosen."""
    ahead = scenes_ahead(episode)
    late = episode.at >= (episode.at + len(ahead)) // 2
    return has_room(episode) and late and len(ahead) > 1 and ahead[0].role != "obstacle"


class PlannerForks:
    """`Forks`, with one in each episode."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._wanted = False

    @property
    def _hero(self) -> str:
        return self._desk.state.series.cast[0].name

    def _crossroads(self) -> Crossroads | None:
        """The one that the episode stands at."""
        episode = self._desk.state.current
        found = episode.crossroads if episode else None
        return found if episode and found and found.at == episode.at and not found.passed else None

    def offer(self, wanted: bool) -> Fork | None:
        self._wanted = wanted
        found = self._crossroads()
        if not (wanted and found and found.asked >= WAYS):
            return None
        ways = tuple(way.label for way in found.ways)
        if len(ways) < 2 or not all(ways):
            return None
        return Fork(self._desk.state.story, f"What should {self._hero} do?", ways)

    def take(self, among: Sequence[str]) -> str:
        episode, found = self._desk.state.current, self._crossroads()
        assert episode and found
        way = self._desk.rng("way").choice([each for each in found.ways if each.label in among])
        insert(episode, Beat(role="event", text=way.text))
        found.passed = True
        return way.label

    def question(self, episode: Episode) -> Question | None:
        """The next step towards a fork, if one is wanted here."""
        if not (self._wanted and _is_at_a_turn(episode)):
            return None
        episode.crossroads = episode.crossroads or Crossroads(at=episode.at)
        if not (found := self._crossroads()):
            return None
        if way := next((each for each in found.ways if not each.label), None):
            return self._translation(found, way)
        return self._way(episode, found) if found.asked < WAYS else None

    def _way(self, episode: Episode, found: Crossroads) -> Question:
        desk, lead = self._desk, f"{capital(self._hero)} decided to"
        plot = [beat.text or beat.what for beat in episode.beats[: episode.at]]
        del plot[2 : 2 - _LINES_OF_PLOT]
        request = _ASK.format(" ".join(plot), self._hero)
        if desk.large and found.ways:
            request += f" It must be unlike this: {' '.join(way.text for way in found.ways)}"
        given = lead if desk.large else f"{lead} {desk.rng('verb').choice(_VERBS[found.asked])}"

        def deed(text: str) -> str:
            return text.removeprefix(lead).strip(" .!")

        def check(reply: str) -> str:
            text = answer_sentence(reply, given)
            if is_assistant_talk(text) or not text.startswith(lead):
                raise BadAnswer("it is no decision")
            new = {*words(_label(deed(text)))} - COMMON
            if not new or any(
                len(new & {*words(deed(way.text))}) > _MOST_ALIKE * len(new) for way in found.ways
            ):
                raise BadAnswer("it is on offer already")
            if (new & {"greta", "pocket", "shepherd", "shell"}) - {*words(request)}:
                raise BadAnswer("it borrows from an example")
            return text

        def keep(text: str) -> None:
            label = _label(deed(text)) if is_english(desk.persona) else ""
            found.ways.append(Way(text=text, label=label))
            found.asked += 1

        def do_without() -> None:
            found.asked += 1

        job = note_job(request, given, _EXAMPLES, 40, temperature=0.7)
        return Question("way", job, check, keep, do_without, tries=2)

    def _translation(self, found: Crossroads, way: Way) -> Question:
        """Outlines are in English, and the audience may not read that."""
        english = _label(way.text.partition(" decided to ")[2].strip(" .!"))
        job = note_job(f'Translate this: "{english}"', "", (), 48)
        job = replace(job, request=prompts.in_language(job.request, self._desk.persona))

        def check(reply: str) -> str:
            label = answer_line(reply, "").strip('"“”„«»「」.。! ')
            taken = any(each.label == label for each in found.ways)
            if taken or not 0 < len(label) <= 1.5 * _MOST_CHARACTERS or is_assistant_talk(label):
                raise BadAnswer("it is no translation")
            return label

        def keep(label: str) -> None:
            way.label = label

        return Question("way", job, check, keep, lambda: keep(english), tries=2)
