"""Which language a Piper voice speaks, and which voice to take for a language."""

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from stages.faults import Cause, Fault
from stages.runtime.hub import Progress, find_model
from stages.runtime.languages import home_region, language_name, language_tag, same_language
from stages.speech.piper_files import NAME, REPO, split_speaker

_LIST = "voices.json"
# `high` takes several times the work of `medium`, and `low` is muffled.
_QUALITIES = ("medium", "high", "low", "x_low")


def misfit(voice: str, language: str) -> str:
    """The voice's own language, if that is known and is not `language`. Empty if it may fit."""
    voice = split_speaker(voice)[0]
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        if match := NAME.fullmatch(voice):
            own = language_tag(match[1])
        else:
            settings = json.loads(Path(f"{voice}.json").expanduser().read_bytes())
            own = language_tag(settings["espeak"]["voice"].partition("-")[0])
        return "" if same_language(language, own) else own
    return ""


def needs_other_voice(own: str, language: str) -> bool:
    """English is the default of `language`, so it is no reason to pass over a configured voice."""
    return not same_language(language, "en") and bool(misfit(own, language))


def voice_for(language: str, progress: Progress) -> str:
    """The best voice on the hub's list. Raise `Fault` if it has none, or cannot be had."""
    path = find_model(REPO, [_LIST], progress) / _LIST
    try:
        speakers = {
            name: int(v["num_speakers"]) for name, v in json.loads(path.read_bytes()).items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        detail = f"the list of voices, {path}, cannot be read; run `storycast fetch`"
        raise Fault("model_missing", detail, Cause.UNAVAILABLE) from error
    named = (match for match in map(NAME.fullmatch, sorted(speakers)) if match)
    fitting = [match for match in named if same_language(language, match[2])]
    if not fitting:
        detail = f"{REPO} has no voice for {language_name(language)}; set the channel's `voice`"
        raise Fault("no_voice", detail, Cause.UNAVAILABLE)
    # A speaker who was trained in several qualities is an established one.
    editions = Counter(match[3] for match in fitting)
    best = min(
        fitting,
        key=lambda match: (
            not match[1].endswith(home_region(language)),
            speakers[match[0]] > 1,
            _QUALITIES.index(match[4]),
            -editions[match[3]],
        ),
    )
    return best[0]
