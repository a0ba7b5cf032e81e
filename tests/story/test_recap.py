from stages.segment import Passage
from stages.story.persona import Persona
from stages.story.recap import recap_of


def test_a_recap_names_the_story_and_repeats_enough_of_its_end():
    text = 'Rain fell. The ferry had not come, and the lamp on the quay was out. "No," said Odile.'
    recap = recap_of(Passage(text, (), story=4, title="The Late Ferry"), Persona())
    assert recap.text == (
        "Now back to The Late Ferry. This is where we left it: "
        'The ferry had not come, and the lamp on the quay was out. "No," said Odile.'
    )
    assert (recap.story, recap.opens_story, bool(recap.lines)) == (4, False, True)


def test_a_language_with_no_translation_gets_no_english():
    last = Passage("Die Fähre kam nicht.", (), title="Am Kai")
    assert recap_of(last, Persona(language="fi")).text == "Am Kai. … Die Fähre kam nicht."
