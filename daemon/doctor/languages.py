"""Whether the voices and the text model fit each channel's language."""

from collections.abc import Iterator

from daemon.config.schema import ChannelSettings, Config
from daemon.doctor.child import ChildFailed, in_child
from daemon.doctor.finding import Finding
from stages.faults import Fault
from stages.runtime.languages import language_name, same_language
from stages.speech import kokoro_voices
from stages.speech.piper import DEFAULT_VOICE
from stages.speech.piper_files import find_voice
from stages.speech.piper_languages import misfit, needs_other_voice, voice_for

_DEADLINE_S = 120.0
_ENGLISH_ONLY = "smollm"


def chosen_voice(key: str, language: str) -> Finding:
    """This runs in a child, which downloads nothing."""
    name, voice = language_name(language), "a voice"
    try:
        voice = voice_for(language, lambda _: None)
        find_voice(voice, lambda _: None)
    except Fault as fault:
        if fault.name == "no_voice":
            cure = f"Set {key}.voice to a .onnx file, or use a speech server"
            return Finding("locale", "fail", f"{key}: Piper has no voice for {name}", cure)
        cure = "Run `storycast fetch` with this config; otherwise the daemon does when it needs it"
        return Finding("locale", "warn", f"{key}: {voice} for {name} is not downloaded", cure)
    return Finding("locale", "ok", f"{key}: {voice} speaks {name}")


def _voices(key: str, channel: ChannelSettings, own: str) -> Iterator[Finding]:
    language, named = channel.language_tag, channel.voices()
    if channel.voice is None and needs_other_voice(own, language):
        try:
            yield in_child(_DEADLINE_S, chosen_voice, key, language)
        except ChildFailed as error:
            cure = "Check that the disk with the models answers"
            yield Finding("locale", "warn", f"{key}: the voices were not examined: {error}", cure)
    elif channel.voice is None:
        named.add(own)
    for voice in sorted(named):
        if spoken := misfit(voice, language):
            yield Finding(
                "locale",
                "warn",
                f"{key} is in {language_name(language)}, "
                f"but {voice} speaks {language_name(spoken)}",
                f"Name another voice, or correct {key}.language",
            )


def check_languages(config: Config) -> Iterator[Finding]:
    speech, writer = config.models.speech[0], config.models.text[0]
    # An entry that names no model takes the default one, which is of this family.
    english_only = _ENGLISH_ONLY in (writer.model or "").lower() or (
        writer.backend == "transformers" and writer.model in (None, "auto")
    )
    spoken = kokoro_voices.LANGUAGES.values()
    for key, channel in config.personas("language", "voice", "cast", "read").items():
        language = channel.language_tag
        if speech.backend == "piper":
            yield from _voices(key, channel, speech.model or DEFAULT_VOICE)
        if speech.backend == "kokoro" and not any(same_language(language, each) for each in spoken):
            detail = f"{key} is in {language_name(language)}, for which Kokoro has no voice here"
            yield Finding("locale", "warn", detail, "Put Piper or a server first in models.speech")
        if english_only and channel.read is None and not same_language(language, "en"):
            wanted = language_name(language)
            yield Finding(
                "locale",
                "warn",
                f"{key} is in {wanted}, but the text model was trained on English and writes "
                "little sense in other languages",
                f"Set models.text to a model or a server that knows {wanted}",
            )
