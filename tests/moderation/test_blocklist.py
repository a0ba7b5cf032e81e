import json
from importlib.metadata import distribution

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from daemon.cli import main
from stages.chunking.sentences import SentenceCutter
from stages.moderation.blocklist import Blocklist
from stages.moderation.default_list import default_list
from stages.moderation.scope import Scope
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


@pytest.mark.parametrize(
    ("language", "entry", "refused", "passed"),
    [
        ("en", "kill", "kills killed killing kiiill killlled", "skill kiln kilt"),
        ("en", "monster", "monsters monster's monsters' mooonsters", "monstrance"),
        ("en", "blorp", "blorps blorped blorping blooorp bloorp bbblllooorrrppp", "blorpish"),
        ("en", "slay", "slew slain slaying", "sleigh"),
        ("en", "knife", "knives knifed", "knave"),
        ("en", "stab", "stabbed stabbing", "stable"),
        ("en", "her", "herrr", "herring herd"),
        ("en", "lose", "lost looose", "loose"),
        ("en", "zorby", "zorbies", "zorb"),
        ("de", "Ungeheuer", "Ungeheuern Ungeheuers", "geheuer"),
        ("es-MX", "matar", "mataron matando", "materia"),
        ("ru", "монстр", "монстры монстрами мооонстр", "монета"),
    ],
)
def test_an_entry_covers_its_inflections_and_stretched_letters(language, entry, refused, passed):
    gate, scope = blocklist(entry, default_blocklist=False), Scope(language)
    assert [word for word in refused.split() if not gate.blocks(word, scope)] == []
    assert [word for word in passed.split() if gate.blocks(word, scope)] == []


def test_each_word_of_a_phrase_may_be_inflected_and_a_form_can_be_allowed():
    gate = blocklist("eat child", "kill", allow=("killing time",))
    assert gate.first_blocked(["Killing time.", "It ate", "children."]) == 2


def test_the_default_list_sees_through_stretched_letters():
    gate = blocklist()
    words = [word for word in listed("english") if word.isalpha() and gate.blocks(word)]
    stretched = [w[:at] + w[at] * 3 + w[at:] for w in words for at in (1, len(w) - 1)]
    assert len(words) > 100 and [word for word in stretched if not gate.blocks(word)] == []
    assert not gate.blocks("Sooo coool, hmmm, brrr! Yesss, said the looong snake. Shhh, aaah.")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Er aß einen Apfel."),
        ("de-AT", "Ich ho\u0308re den Wind."),
        ("sv", "Hon var sex år."),
        ("nl", "Je kunt naar huis gaan."),
        ("tr", "Çok güzel bir gün."),
        ("pl", "Kot poszedł spać."),
        ("ro", "Cum te cheamă?"),
        ("no", "Kan du høre meg?"),
    ],
)
def test_everyday_words_pass_in_their_own_language_alone(language, text):
    gate, scope = blocklist(), Scope(language)
    assert gate.blocks(text) and not gate.blocks(text, scope)
    assert gate.blocks(f"{text} Fück.", scope)


def test_a_harmless_word_excuses_neither_its_look_alike_nor_the_users_entry():
    danish = blocklist(language="da")
    assert not danish.blocks("høre", Scope("da")) and danish.blocks("hore", Scope("da"))
    assert blocklist("sex").blocks("sex år", Scope("sv"))


def test_check_lists_what_a_book_would_lose_and_old_animal_words_stay(tmp_path, capsys):
    fable = "The Ass's load fell on two asses. Pussy, _pussy_, where is the Jackass?"
    (tmp_path / "b.txt").write_text(f"{fable} Two blorps came. All slept. Oh shit, said one.")
    config = tmp_path / "c.yaml"
    config.write_text("{channels: {a: {read: b.txt}, b: {}}, moderation: {blocklist: [blorp]}}")
    assert main(["check", "-c", str(config)]) == 0
    cut = [line for line in capsys.readouterr().out.splitlines() if line.startswith("cut")]
    assert cut == ["cut from a: Two blorps came.", "cut from a: Oh shit, said one."]
    assert blocklist().blocks(fable)


@pytest.mark.parametrize("name", ["blorp", "xx_bl0rp_xx", "iloveblorps99", "b_l_o_r_p", "big7ass"])
def test_an_entry_counts_anywhere_in_a_chat_name(name):
    gate = blocklist("blorp")
    assert gate.blocks_name(name)
    assert not any(map(gate.blocks_name, ["cassie_2011", "moonwhale", "the_quiet_librarian"]))
