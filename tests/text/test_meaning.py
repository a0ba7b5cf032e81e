"""The real sentence encoder, and the planner's limits on it."""

from stages.backend import Context
from stages.faults import Fault
from stages.story.planning.problems import OFF_PREMISE, TOO_ALIKE
from stages.text import meaning
from stages.text.checked import Checked
from stages.text.protocol import TextJob, TextSpec


def compare(text, *others):
    checked = Checked(None, TextSpec(backend="any"), Context())
    return [float(each) for each in checked.run(TextJob("", "", text, compare=others)).split()]


def test_the_same_plot_in_other_words_is_too_alike():
    same, other = compare(
        "a thief stole the baker's bread",
        "a robber took loaves from the bakery",
        "a flood spoiled the baker's flour",
    )
    assert other < TOO_ALIKE <= same


def test_a_problem_can_be_on_the_premise_with_none_of_its_words():
    on, off = compare(
        "someone keeps bees and sells honey.",
        "a swarm left the hive",
        "a singer forgot her lines on stage",
    )
    assert off < OFF_PREMISE <= on


def test_without_the_encoder_there_is_no_answer_and_one_try_at_a_download(monkeypatch, caplog):
    tries = []

    def fail(progress):
        tries.append(1)
        raise Fault("model_missing", "no network")

    monkeypatch.setattr(meaning, "MODEL", "nobody/nothing")
    monkeypatch.setattr(meaning, "fetch", fail)
    encoder = meaning.Meaning()
    for _ in range(3):
        assert encoder.compare("a", ["b"], print) == ""
        encoder._download.join()
    assert len(tries) == 1
    assert "storycast fetch" in caplog.text
