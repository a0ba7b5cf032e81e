"""What each rating makes of scripted scores. `blorp` stands for a sexual sentence."""

import pytest

from daemon.channel.gate import ChannelGate, Gate
from daemon.config.schema import ChannelSettings, Config
from daemon.doctor.entries import entries
from daemon.doctor.ratings import check_ratings
from daemon.models.roster import wanted_models
from daemon.observe.metrics import Metrics
from stages.backend import ModelSpec
from stages.moderation.blocklist import Blocklist
from stages.moderation.scope import Scope
from stages.moderation.settings import ModerationSettings
from stages.rating.minors import Company, has_child
from stages.rating.protocol import ENGLISH, MULTILINGUAL, VARIABLE
from stages.rating.rules import LIKELY, PLAIN, REASONS, objection

HARMLESS = dict.fromkeys(REASONS, -1.0)
WORDS = Blocklist(ModerationSettings(default_blocklist=False))


@pytest.mark.parametrize(
    ("score", "rating", "refused"),
    [
        (LIKELY - 0.01, "children", ""),
        (LIKELY, "children", "gore cruelty self_harm sexual terror secrets hate"),
        (LIKELY, "general", "sexual hate"),
        (PLAIN, "general", "gore self_harm sexual hate"),
        (LIKELY, "mature", "hate"),
        (9, "mature", "hate"),
    ],
)
def test_what_each_rating_rules_out(score, rating, refused):
    found = (objection(HARMLESS | {each: score}, rating, adults_only=True) for each in REASONS)
    assert [*filter(None, found)] == refused.split()


class Scripted:
    spec = ModelSpec(backend="judge", model=f"{ENGLISH} and {MULTILINGUAL}")

    async def submit(self, job):
        return [HARMLESS | {"sexual": LIKELY - ("blorp" not in text)} for text in job.texts]


def mature(**settings):
    gate = Gate(WORDS, None, Metrics())
    gate.judge = Scripted()
    return ChannelGate(gate, lambda: ChannelSettings(rating="mature", **settings))


@pytest.mark.parametrize(
    ("known", "turns", "allowed"),
    [
        ("Two pilots.", [["Ada blorp.", "It rained."]], [2]),
        ("Two pilots.", [["A child waved.", "It rained."]], [2]),
        ("Kim is 12.", [["It rained.", "Ada blorp."]], [1]),
        ("Two pilots.", [["Ada blorp.", "A child waved."]], [0]),
        ("Two pilots.", [["A child waved."], ["It rained."] * 50, ["Ada blorp."]], [1, 50, 0]),
        ("Two pilots.", [["Ada blorp."], ["It rained.", "A child waved."]], [1, 1]),
        ("Two pilots.", [["Ada blorp."], ["It rained."] * 20, ["A child waved."]], [1, 20, 1]),
    ],
)
async def test_mature_keeps_the_sexual_signal_away_from_any_child(known, turns, allowed):
    gate, company = mature(), Company(lambda: known)
    assert [await gate.allowed(turn, "story", company=company) for turn in turns] == allowed


async def test_where_a_child_cannot_be_ruled_out_mature_refuses_the_sexual_signal():
    assert not await mature().passes("Ada blorp.", "suggestion")
    assert not await mature().suits("Ada blorp.", "picture")
    assert await mature(language="de").allowed(["Ada blorp."], "story", "", Company(str)) == 0


def test_the_signs_of_a_child():
    signs = ["a nine-year-old", "Kim, 15, waved", "He was only twelve.", "her schoolbag", "teens"]
    assert [each for each in signs if not has_child(each)] == []
    others = ["a twenty-nine-year-old", "Kim, 45, waved", "It was twelve miles.", "a kidney bean"]
    assert [*filter(has_child, others)] == []


def test_some_words_are_refused_for_children_alone():
    text = "It was a sUiiicide note."
    assert WORDS.blocks(text, Scope(rating="children"))
    assert not WORDS.blocks(text, Scope(rating="general"))
    assert not WORDS.blocks("Ich habe keine Lust.", Scope("de", rating="children"))
    allowing = Blocklist(ModerationSettings(default_blocklist=False, allow=("corpse flower",)))
    assert not allowing.blocks("A corpse flower bloomed.", Scope(rating="children"))


@pytest.mark.parametrize(
    ("languages", "encoders"),
    [
        (["en-GB"], [ENGLISH]),
        (["de", "fr"], [MULTILINGUAL]),
        (["de", "en"], [ENGLISH, MULTILINGUAL]),
    ],
)
def test_the_judge_needs_no_setting_up_and_follows_the_languages(monkeypatch, languages, encoders):
    monkeypatch.delenv(VARIABLE)
    channels = {f"c{n}": {"language": each} for n, each in enumerate(languages)}
    config = Config.model_validate({"channels": channels})
    assert len(wanted_models(config)["rating"]) == 1
    assert [each.spec.model for each in entries(config) if each.kind == "rating"] == encoders


def test_doctor_warns_of_a_childrens_channel_with_no_judge(monkeypatch):
    def cures(**more):
        config = Config.model_validate({"channels": {"a": {"rating": "children"}, "b": {}}, **more})
        return [each.cure for each in check_ratings(config)]

    assert cures() == [f"Unset {VARIABLE}"]
    monkeypatch.delenv(VARIABLE)
    assert cures(moderation={"judge": False}) == ["Set moderation.judge to true"]
    assert cures() == [""]
