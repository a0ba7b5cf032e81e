import json
from importlib.metadata import distribution

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from stages.chunking.sentences import SentenceCutter
from stages.moderation.blocklist import Blocklist
from stages.moderation.default_list import default_list
from stages.moderation.settings import ModerationSettings
from stages.moderation.words import entry_words


def blocklist(*entries, language="en", **settings):
    return Blocklist(ModerationSettings(blocklist=entries, languages=(language,), **settings))


def listed(name):
    file = f"glin_profanity/data/dictionaries/{name}.json"
    return json.loads(distribution("glin-profanity").locate_file(file).read_text("utf-8"))["words"]


@pytest.mark.parametrize(
    "word",
    [
        "BLORP", "blörp", "blo\u0308rp", "bløRp", "ｂｌｏｒｐ", "𝐁𝐥𝐨𝐫𝐩", "bl\u200borp",
        "bl\u00adorp", "blorp's", "_blorp_", "bl**or**p", "b.l.o.r.p",
        "b l o r p", "bl0rp", "blоrp",
        "half-blorp", "猫blorp猫",
    ],
)  # fmt: skip
def test_sees_through_disguises(word):
    assert blocklist("Blorp").blocks(f"They said {word} twice.")


@pytest.mark.parametrize(
    ("entry", "refused", "passed"),
    [
        ("blorp", "A blorp!", "Scunblorpe and blorpish"),
        ("hell", "Oh hell.", "He'll say hello."),
        ("Straße", "STRASSE", "Strassenbahn"),
        ("green  moon", "A green, moon", "A green moonbeam"),
        ("坏猫", "那只坏\u200b猫来了", "坏了的猫"),
        ("ガラス", "そのｶﾞﾗｽは", "そのカラスは"),
        ("แมว", "มีแมวดำ", "มีหมาดำ"),
        ("कम", "बहुत कम है", "काम कमल"),
        ("قط", "هذا قِطّ", "هذا قطار"),
        ("$pam", "Buy $PAM!", "Pam came."),
        ("c++", "In C++.", "Plan C."),
        ("🦑", "Look🦑!", "Look🐙!"),
    ],
)
def test_whole_words_where_the_script_has_them(entry, refused, passed):
    assert blocklist(entry).blocks(refused)
    assert not blocklist(entry).blocks(passed)


def test_a_phrase_is_charged_to_the_sentence_that_completes_it():
    gate = blocklist("green moon", "blorp")
    assert gate.first_blocked(["Fine.", "It was green.", "Moon rose.", "Blorp."]) == 2
    assert gate.first_blocked(["Moon rose."], before="It was green.") == 0
    assert gate.first_blocked(["Fine."], before="A blorp under a green moon.") is None
    assert gate.first_blocked([]) is None


@given(st.integers(0, 32))
def test_a_word_split_across_tokens_is_caught(at):
    text, cutter = "It rained. A bl**orp** came. Oh.", SentenceCutter()
    sentences = cutter.feed(text[:at]) + cutter.feed(text[at:]) + cutter.flush()
    assert blocklist("blorp").first_blocked(sentences) == 1


def test_allow_excuses_only_its_own_phrase():
    gate = blocklist("blorp", allow=("Captain Blorp",))
    assert not gate.blocks("Captain Blorp waved.")
    assert gate.blocks("Captain Blorp saw a blorp.")


def test_the_default_list_blocks_and_can_be_trimmed_or_switched_off():
    gate, words = blocklist(), listed("english")
    caught = [word for word in words if gate.blocks(f"So {word.upper()}, then.")]
    assert len(caught) > 0.85 * len(words)
    word = next(word for word in caught if word.isalpha())
    assert not blocklist(allow=(word,)).blocks(word)
    assert not blocklist(default_blocklist=False).blocks(word)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Hell, they would kill for a strip of bacon, a pot of tea and one gay tune."),
        ("en", "To the naked eye the screw was tied up with the hoe, in Scunthorpe, Essex."),
        ("en", "The girl on the big black horse hit a butt of spiced wine as the cock crowed."),
        ("en", "Poof! Dick groped for a match to snatch the blue tits from the pussy willow."),
        ("en", "A class of assassins came to assess the cocktail, cumin and therapist."),
        ("de", "Der dicke Mops sah den Vögeln zu, und das Eis war dick."),
        ("es", "El gato negro vio a la heroína con un martillo."),
        ("fr", "La veuve, en retard, donna un baiser à la chatte."),
        ("it", "La regina vide venire un pesce."),
        ("zh", "他妈妈的性格很好，奶奶爱喝牛奶。"),
        ("ja", "王は国を支配し、ななめの道を歩いた。"),
    ],
)
def test_ordinary_story_words_pass(language, text):
    assert not blocklist(language=language).blocks(text)


def test_the_users_own_entry_beats_the_built_in_exceptions():
    assert blocklist("hoe").blocks("She took the hoe.")


def test_no_english_entry_of_either_package_is_lost():
    """Their files are read here only as a witness to what their interfaces give."""
    file = distribution("badwords-py").locate_file("badwords/resource/words/en.txt")
    words = {*file.read_text("utf-8").splitlines(), *listed("english")}
    gate, (_, ordinary) = blocklist(), default_list(("en",))
    meant = [word for word in words if entry_words(word) not in ordinary]
    assert len(meant) >= 700
    assert [word for word in meant if not gate.blocks(f"So {word}, then.")] == []
    plain = [word for word in meant if word.isalpha() and not word.endswith("s")]
    forms = [form for w in plain for form in (f"{w}s", f"{w.removesuffix('e')}ing")]
    assert all(gate.blocks(form) for form in forms if entry_words(form) not in ordinary)


def test_a_language_adds_its_own_list():
    words = listed("german")
    english, german = blocklist(), blocklist(language="de-AT")
    assert sum(map(english.blocks, words)) < 10 < 50 < sum(map(german.blocks, words))
    with pytest.raises(ValidationError, match="no default list for 'xx'"):
        blocklist(language="xx")


@pytest.mark.parametrize("entry", ["", " ", "...", "\u200b"])
def test_an_entry_that_could_never_match_is_refused(entry):
    with pytest.raises(ValidationError, match="no letter"):
        blocklist(entry)
