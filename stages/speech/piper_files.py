"""Finds the files of a Piper voice."""

import json
import re
from pathlib import Path

from stages.faults import Cause, Fault
from stages.runtime.hub import Progress, cached_folder, find_model, load_failure
from stages.runtime.textfile import TextFileError, read_text

REPO = "rhasspy/piper-voices"
NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def split_speaker(name: str) -> tuple[str, str]:
    """`en_GB-vctk-medium#p239` is one speaker of a voice that has several."""
    voice, mark, speaker = name.rpartition("#")
    return (voice, speaker) if mark and not name.lower().endswith(".onnx") else (name, "")


def _file(name: re.Match[str]) -> str:
    locale, language, speaker, quality = name.groups()
    return f"{language}/{locale}/{speaker}/{quality}/{name[0]}.onnx"


def is_downloaded(name: str) -> bool:
    if not ((match := NAME.fullmatch(name)) and (folder := cached_folder(REPO))):
        return False
    return all((folder / f"{_file(match)}{end}").is_file() for end in ("", ".json"))


def speaker_number(path: Path, speaker: str) -> int | None:
    """`None` is the voice's default. A speaker's name wins over a number that looks the same."""
    if not speaker:
        return None
    try:
        settings = json.loads(read_text(Path(f"{path}.json"), 4_000_000))
        names = {str(name): int(n) for name, n in settings.get("speaker_id_map", {}).items()}
        numbers = {str(n): n for n in range(min(int(settings["num_speakers"]), 100_000))}
    except (TextFileError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise load_failure(path.name, path.parent, error) from error
    if (number := (numbers | names).get(speaker)) is None:
        some = ", ".join([*(names or numbers)][:8]) + (", …" if len(numbers) > 8 else "")
        detail = f"{path.stem} has no speaker {speaker!r}; it has {some}"
        raise Fault("model_missing", detail, Cause.UNAVAILABLE)
    return number


def find_voice(name: str, progress: Progress) -> Path:
    """Return the .onnx file. Its settings lie beside it, with .json added to the name."""
    name, speaker = split_speaker(name)
    if name.lower().endswith(".onnx"):
        path, advice = Path(name).expanduser(), "correct the path"
    elif match := NAME.fullmatch(name):
        file = _file(match)
        try:
            path = find_model(REPO, [file, f"{file}.json"], progress) / file
        except Fault as fault:
            raise Fault(fault.name, f"voice {name}: {fault.detail}", fault.cause) from fault
        advice = f"check that {REPO} has a voice of this name, then run `storycast fetch`"
    else:
        detail = (
            f"{name!r} is no Piper voice; give a name such as en_US-john-medium, or a .onnx file"
        )
        raise Fault("model_missing", detail, Cause.UNAVAILABLE)
    for needed in (path, Path(f"{path}.json")):
        if not needed.is_file():
            raise Fault("model_missing", f"{needed} does not exist; {advice}", Cause.UNAVAILABLE)
    speaker_number(path, speaker)
    return path
