from dataclasses import asdict, replace
from string import Formatter

import pytest

from daemon.app.overview import card_for
from daemon.store.book import Leaf, book
from stages.graphics.cards import draw_pause_mark, draw_rerun_mark
from stages.graphics.compositor import Compositor
from stages.playout.programme import Programme
from stages.runtime.wording import ENGLISH, translations, wording
from stages.segment import Passage
from stages.story.persona import Persona
from stages.story.recap import recap_of
from tests.playout.media import SMALL, segment_of, tone


def slots(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", translations())
def test_a_translation_is_whole_and_keeps_its_slots(language):
    for key, text in asdict(wording(language)).items():
        assert text != getattr(ENGLISH, key) and slots(text) == slots(getattr(ENGLISH, key)), key


@pytest.mark.parametrize(
    ("language", "end"),
    [("de-AT", "Ende"), ("pt-PT", "Fim"), ("la", "The end"), ("", "The end"), ('"<', "The end")],
)
def test_a_book_ends_in_its_language(language, end):
    page = book("T", "", [Leaf("a")], True, language)
    assert f"<footer>{end}</footer>" in page and '""<' not in page
    assert ('lang="de-AT"' in page) == (language == "de-AT")


def test_the_card_and_the_recap_follow_the_language():
    assert card_for("", {}, True, True, 60, language="es").title.startswith("La historia")
    recap = recap_of(Passage("Es regnete.", (), title="{Die} Fähre"), Persona(language="German"))
    assert recap.text.startswith("Zurück zu {Die} Fähre.")


def test_the_marks_follow_the_language_of_what_plays(monkeypatch):
    asked = []
    for draw in (draw_pause_mark, draw_rerun_mark):
        monkeypatch.setattr(
            f"stages.graphics.compositor.{draw.__name__}",
            lambda video, language, draw=draw: asked.append(language) or draw(video, language),
        )
    programme, compositor = Programme(SMALL.fps), Compositor(SMALL)
    programme.schedule.add(replace(segment_of(1, tone(1), language="de"), rerun=True))
    programme.step()
    programme.schedule.pause()
    for moment in (each for _ in range(10) for each in programme.step().moments):
        compositor.draw(moment)
    assert asked == ["de", "de"]
