from pathlib import Path

import pytest
import yaml

from daemon.config.schema import Config
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.story.persona import Persona
from stages.story.teller import Storyteller
from stages.text.checks import check_reply
from tests.story.scripted import PERSONA, prompt_of, reply_to, tell, turn


@pytest.mark.parametrize("persona", [Persona(), PERSONA], ids=["premise", "cast"])
@pytest.mark.parametrize("word", ["Mira", "fox", "lighthouse", "door", "said", "day"])
def test_a_blocked_word_is_never_put_into_the_models_mouth(persona, word):
    blocks = Blocklist(ModerationSettings(blocklist=[word], default_blocklist=False)).blocks
    teller, passages = Storyteller("main", persona, blocks=blocks), []
    for _ in range(25):
        job, new = turn(teller)
        passages += new
        # The request for an ingredient is the teller's own, and never airs.
        assert not (new and blocks(prompt_of(job)))
    assert sum(passage.closes_story for passage in passages) >= 2
    assert not any(blocks(f"{passage.title} {passage.text}") for passage in passages)


def test_the_rest_of_the_world_is_kept_and_the_owner_is_told(caplog):
    job = Storyteller("main", Persona(), blocks=lambda text: "fox" in text).next_job()
    assert "Mira keeps a lighthouse" in job.system
    assert "moderation.allow" in caplog.text


@pytest.mark.parametrize("name", ["default", "bedtime", "noir", "space"])
def test_the_shipped_ingredients_pass_the_default_blocklist(name):
    path = Path(__file__).parents[2] / "configs" / f"{name}.yaml"
    persona = Config.model_validate(yaml.safe_load(path.read_text())).channels["main"]
    blocklist, teller = Blocklist(ModerationSettings()), Storyteller("main", persona)
    for _ in range(25):
        job = teller.next_job()
        story = teller._story()
        texts = [job.system, story.title, story.last_words, *(step.opening for step in story.steps)]
        assert not [text for text in texts if blocklist.blocks(text)]
        teller.new_story()


@pytest.mark.parametrize("text", ["a" * 200, "the " + "ha" * 40])
def test_garbage_from_outside_does_not_make_a_healthy_reply_a_fault(text):
    teller = Storyteller("main", PERSONA)
    tell(teller, 2)
    teller.suggest(text)
    teller.set_fact("bell", text[:50])
    for _ in range(3):
        job, _ = turn(teller)
        check_reply(reply_to(job), job.opening)
