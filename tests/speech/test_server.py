import pytest

from rigs.sounds import noise, syllables, wav
from stages.backend import Context
from stages.segment import Line
from stages.speech.checked import PROBE, Checked
from stages.speech.openai import OpenAiSpeech
from stages.speech.protocol import SpeechJob, SpeechSpec
from tests.remote.servers import Reply, fault_of, serving

GOOD = wav(syllables(2, 24_000), 24_000)


def checked(server):
    spec = SpeechSpec(backend="openai", url=f"{server.url}/v1", model="kokoro", voice="sky")
    return Checked(OpenAiSpeech(spec, Context()), spec, Context())


@pytest.mark.parametrize("length", [GOOD[40:44], b"\xff" * 4, bytes(4)])
def test_speech_arrives_whatever_length_its_header_claims(length):
    with serving(Reply(GOOD[:40] + length + GOOD[44:])) as server:
        speech = checked(server).run(SpeechJob((Line("Dawn came."),), speed=1.25, pause_s=0))
    assert speech.duration_s == pytest.approx(2, abs=0.01)
    assert [word.text for word in speech.words] == ["Dawn", "came."]
    assert server.seen[0].path == "/v1/audio/speech"
    assert server.seen[0].json == {
        "model": "kokoro",
        "input": "Dawn came.",
        "voice": "sky",
        "speed": 1.25,
        "response_format": "wav",
    }


@pytest.mark.parametrize(
    ("reply", "name", "words"),
    [
        (Reply({"error": "no GPU"}), "bad_reply", "no GPU"),
        (Reply(b""), "bad_reply", "not WAV"),
        (Reply(GOOD[:9000]), "bad_reply", "cut short"),
        (Reply(wav(noise())), "noise", "noise"),
        (Reply(wav(noise() * 0)), "silence", "silent"),
        (Reply(b"loading", 503), "server_busy", "loading"),
    ],
)
def test_a_bad_server_is_a_fault(reply, name, words):
    with serving(reply) as server:
        fault = fault_of(checked(server).run, PROBE)
    assert fault.name == name
    assert words in fault.detail


def test_a_refused_voice_gives_way_once(caplog):
    with serving(Reply(b"no such voice", 400), Reply(GOOD), Reply(GOOD)) as server:
        checked(server).run(SpeechJob((Line("Who goes there?", "ghost"),) * 2))
    assert [seen.json["voice"] for seen in server.seen] == ["ghost", "sky", "sky"]
    assert len(caplog.records) == 1


def test_options_are_sent_but_cannot_replace_the_words():
    with serving(Reply(GOOD)) as server:
        options = {"instructions": "Read slowly.", "input": "x"}
        spec = SpeechSpec(backend="openai", url=server.url, options=options)
        OpenAiSpeech(spec, Context()).speak("Dawn came.", None, 1)
    assert server.seen[0].json.items() >= (options | {"input": "Dawn came."}).items()


def test_characters_get_the_voices_that_the_model_is_known_to_have():
    lines = (Line("Halt.", role="male-1"), Line("Why?", role="female-1"), Line("Dawn came."))
    with serving(*[Reply(GOOD)] * 3) as server:
        checked(server).run(SpeechJob(lines))
    assert [seen.json["voice"] for seen in server.seen] == ["am_michael", "af_heart", "sky"]
