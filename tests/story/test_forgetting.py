"""Nothing of a dumped story reaches the model again, whichever teller told it."""

import re

import pytest

from stages.story.persona import Persona
from stages.story.planning.choice import ChosenTeller
from tests.story.scripted import prompt_of, reply_to
from tests.story.writer import PREMISE, Show

# Each word of the stand-in model is new, so it marks the story that it was written for.
_INVENTED = re.compile(r"\b(?:[bdklmnprtv][aeiou]){3}\b")
WRITERS = pytest.mark.parametrize("writer", ["small", "able"])


def show_of(writer):
    teller = ChosenTeller("main", Persona(premise=PREMISE), lambda: writer)
    return Show(teller, **({"scene": reply_to} if writer == "small" else {}))


def invented(text):
    return set(_INVENTED.findall(text.lower())) - {"polite", "relate", "debate"}


def into_story(show, story):
    return show.until(lambda: sum(each.story == story for each in show.passages) >= 3)


@WRITERS
@pytest.mark.parametrize(("story", "with_later"), [(3, True), (2, True), (2, False)])
def test_the_model_never_sees_it_again(writer, story, with_later):
    show = into_story(show_of(writer), 3)
    gone = invented(show.text(story) + show.text(3) * with_later)
    gone -= invented(show.text(1) + show.text(3) * (not with_later))
    assert len(gone & invented(show.teller.save())) > 10
    asked, told = len(show.jobs), len(show.passages)
    show.teller.forget(story, with_later)
    assert not gone & invented(show.teller.save())

    show.until(lambda: len(show.passages) > told)
    assert not gone & invented(" ".join(map(prompt_of, show.jobs[asked:])))
    following = show.passages[told]
    assert (following.story, following.opens_story) == ((4, True) if with_later else (3, False))


def test_the_series_keeps_its_cast_and_its_other_episodes():
    show = into_story(show_of("able"), 4)
    show.teller.forget(2, with_later=False)
    assert [each.story for each in show.stories(4).state.record.episodes] == [1, 3, 4]
    assert len(show.asked("cast")) == 1
