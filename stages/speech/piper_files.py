"""Finds the files of a Piper voice."""

import re
from pathlib import Path

from stages.faults import Cause, Fault
from stages.runtime.hub import Progress, find_model

REPO = "rhasspy/piper-voices"
NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def find_voice(name: str, progress: Progress) -> Path:
    """Return the .onnx file. Its settings lie beside it, with .json added to the name."""
    if name.lower().endswith(".onnx"):
        path, advice = Path(name).expanduser(), "correct the path"
    elif match := NAME.fullmatch(name):
        locale, language, speaker, quality = match.groups()
        file = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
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
    return path
