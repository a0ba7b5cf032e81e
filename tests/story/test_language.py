"""The voices are chosen from a stand-in for the hub's list, and English ones play the others."""

import json

import pytest
from pydantic import ValidationError

from daemon.cli import fetch, main
from daemon.config.load import load_config
from daemon.doctor import languages
from stages.backend import Context
from stages.faults import Fault
from stages.segment import Line
from stages.speech import piper, piper_languages
from stages.speech.checked import Checked
from stages.speech.piper_files import find_voice
from stages.speech.piper_languages import voice_for
from stages.speech.protocol import SpeechJob, SpeechSpec
from stages.story.persona import Persona
from stages.story.teller import Storyteller

VOICES = """de_DE-anna-medium de_DE-bert-low de_DE-bert-medium de_DE-bert-high de_DE-all-medium
    pt_BR-caio-medium pt_PT-duarte-low no_NO-eli-medium zh_CN-fan-x_low"""


@pytest.fixture
def listed(tmp_path, monkeypatch):
    voices = {name: {"num_speakers": 9 if "-all-" in name else 1} for name in VOICES.split()}
    (tmp_path / "voices.json").write_text(json.dumps(voices))
    monkeypatch.setattr(piper_languages, "find_model", lambda *_: tmp_path)


WRITTEN = """EN=en|eng=en|English=en|en_US.UTF-8=en-US|english-us=en-US|pt_br=pt-BR
Deutsch=de|ger=de
no=no|Brazilian Portuguese=pt-BR|Simple English=en|中文=zh|zh-Hant=zh-Hant|grc=grc"""


@pytest.mark.parametrize("pair", WRITTEN.replace("\n", "|").split("|"))
def test_a_language_is_taken_as_people_write_it(pair):
    written, tag = pair.split("=")
    persona = Persona(language=written)
    assert (persona.language, persona.language_tag) == (written, tag)


@pytest.mark.parametrize("pair", ["en.=en", "enn=en", "englsh=en", "Deutch=de", "jp=ja", "sp=es"])
def test_a_typo_is_refused_with_the_nearest_code(pair):
    written, code = pair.split("=")
    with pytest.raises(ValidationError, match=f"did you mean `{code}`"):
        Persona(language=written)


def test_the_model_is_told_the_languages_name():
    assert "only in Latvian." in Storyteller("main", Persona(language="lv")).next_job().system


@pytest.mark.parametrize(
    ("language", "speaker"),
    [
        ("de-AT", "bert-medium"),
        ("pt", "caio"),
        ("pt-PT", "duarte"),
        ("nb", "eli"),
        ("zh-TW", "fan"),
    ],
)
def test_the_voice_fits_the_language_and_region(listed, language, speaker):
    assert speaker in voice_for(language, print)


def test_piper_speaks_with_the_chosen_voice_unless_one_is_named(listed, monkeypatch, caplog):
    loaded = []

    def find(name, progress):
        loaded.append(name)
        return find_voice(piper.DEFAULT_VOICE, progress)

    monkeypatch.setattr(piper, "find_voice", find)
    spec = SpeechSpec(backend="piper")
    checked = Checked(piper.Piper(spec, Context()), spec, Context())
    for language, voice in (
        ("en-GB", None),
        ("pt", piper.DEFAULT_VOICE),
        ("la", None),
        ("de", None),
    ):
        assert checked.run(SpeechJob((Line("Hallo Welt.", voice),), language=language)).words
    assert loaded == [piper.DEFAULT_VOICE, "de_DE-bert-medium"]
    assert "no voice for Latin" in caplog.text


def test_fetch_gets_the_chosen_voice(listed, monkeypatch):
    fetched = []
    monkeypatch.setattr(fetch, "prepare", lambda args: None)
    monkeypatch.setattr(fetch, "_downloads", lambda config: ())
    monkeypatch.setattr(fetch, "find_voice", lambda name, progress: fetched.append(name))
    assert main(["fetch", "--set", "channels.main.language=German"]) == 0
    assert fetched == ["de_DE-bert-medium"]
    assert main(["fetch", "--set", "channels.main.language=la"]) == 1


def test_doctor_names_what_does_not_fit(listed, monkeypatch):
    def absent(name, progress):
        raise Fault("model_missing", name)

    def report(*overrides):
        config = load_config(None, [f"channels.main.{each}" for each in overrides])
        return " ".join(f"{f.level}: {f.detail}" for f in languages.check_languages(config))

    monkeypatch.setattr(languages, "in_child", lambda _, function, *args: function(*args))
    monkeypatch.setattr(languages, "find_voice", absent)
    assert report() == ""
    assert "de_DE-bert-medium for German is not downloaded" in report("language=de")
    assert "trained on English" in report("language=de")
    assert "fail: channels.main: Piper has no voice for Latin" in report("language=la")
    assert "en_US-john-medium speaks English" in report("language=de", "voice=en_US-john-medium")
    assert "de_DE-anna-medium speaks German" in report("voice=de_DE-anna-medium")
