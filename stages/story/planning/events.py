"""Has the model retell a suggestion or a live fact as an event, which changes the outline."""

from collections.abc import Callable

import regex

from stages.story.asides import due_fact
from stages.story.echoes import echoes, gist
from stages.story.editor import is_assistant_talk
from stages.story.planning.questions import BadAnswer, Desk, Question, answer_sentence, note_job
from stages.story.planning.state import Beat, Episode
from stages.story.words import COMMON, words
from stages.story.world import is_english
from stages.text.protocol import Exchange

_MOST_EVENTS = 4
_LEAD = "Just then,"
_ASK = "Story: {}\nIdea: {}\nTell the idea as the next event of the story."
_EXAMPLES = (
    Exchange(
        _ASK.format("Greta threw out her sandbags.", '"pls add a penguin!!"'),
        "Just then, a penguin climbed out of Greta's mailbag and bit the rope.",
    ),
    Exchange(
        _ASK.format("Pocket hid the broken egg.", 'The wind is now "40 km/h".'),
        "Just then, a wind of 40 km/h blew the window open above Pocket.",
    ),
)


def _quoted(text: str) -> str:
    """Without double quotes of its own, the text cannot end the quotation that holds it."""
    return '"' + regex.sub(r'["“”„«»]', "'", text) + '"'


def scenes_ahead(episode: Episode) -> list[Beat]:
    return [beat for beat in episode.beats[episode.at :] if beat.role != "hook"]


def has_room(episode: Episode) -> bool:
    """An event needs a story that has begun, and scenes after it that can answer it."""
    ahead = scenes_ahead(episode)
    events = sum(beat.role == "event" for beat in episode.beats)
    want = episode.beat("want")
    begun = episode.opened and not any(beat is want for beat in ahead)
    return begun and len(ahead) > 0 and ahead[0].role != "event" and events < _MOST_EVENTS


def insert(episode: Episode, event: Beat) -> None:
    for beat in episode.beats[episode.at :]:
        beat.place, beat.drafts = None, []
        if beat.role not in ("trouble", "own", "recall", "hook"):
            beat.text = beat.what = ""
    episode.beats.insert(episode.at, event)


def _question(
    desk: Desk, episode: Episode, idea: str, done: Callable[[], None], typed: str = ""
) -> Question:
    """`typed` is a stranger's wording. It gets no further than this question."""
    names = [one.name for one in desk.state.series.cast]
    own = " ".join((*names, *episode.guests))
    last = episode.beats[episode.at - 1]
    stems = {word[:4] for word in words(idea) if word not in COMMON}

    def check(reply: str) -> str:
        text = answer_sentence(reply, _LEAD)
        if is_assistant_talk(text):
            raise BadAnswer("it talks about the story")
        if is_english(desk.persona) and not stems & {word[:4] for word in words(text)}:
            raise BadAnswer("it leaves the idea out")
        if typed and echoes(text, typed, own):
            raise BadAnswer("it copies the idea")
        return text

    def keep(text: str) -> None:
        insert(episode, Beat(role="event", lead=_LEAD, text=text))
        done()

    def as_it_is() -> None:
        if not typed:
            insert(episode, Beat(role="event", what=f"This happens: {idea}", opening=_LEAD))
        elif event := gist(typed, names[0], names[-1], own):
            insert(episode, Beat(role="event", lead=_LEAD, text=f"{_LEAD} {event}."))
        done()

    request = _ASK.format(last.text or last.what, idea)
    job = note_job(request, _LEAD, _EXAMPLES, 56, temperature=0.6)
    return Question("event", job, check, keep, as_it_is)


def event_question(desk: Desk, episode: Episode) -> Question | None:
    state = desk.state
    if not has_room(episode):
        return None
    if state.suggestions:
        text = state.suggestions[0]
        return _question(desk, episode, _quoted(text), lambda: state.suggestions.remove(text), text)
    if name := due_fact(state.facts, state.scenes):
        value = state.facts[name].value

        def told() -> None:
            if fact := state.facts.get(name):
                fact.told, fact.told_at = value, state.scenes

        return _question(
            desk, episode, f"The {' '.join(words(name))} is now {_quoted(value)}.", told
        )
    return None
