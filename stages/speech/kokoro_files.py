"""Finds the files of Kokoro."""

from pathlib import Path

from stages.faults import Cause, Fault
from stages.runtime.hub import Progress, cached_folder, find_model, names_folder
from stages.speech.kokoro_voices import NAME

DEFAULT_MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
DEFAULT_VOICE = "af_heart"
GRAPH, TOKENS = "onnx/model.onnx", "tokenizer.json"


def _missing(detail: str) -> Fault:
    return Fault("model_missing", detail, Cause.UNAVAILABLE)


def find_folder(model: str, voice: str, progress: Progress) -> Path:
    """The voices are small, so all come at once and no line ever waits for one.

    They come first, since without `voice` the large download would be of no use.
    """
    voice_file(find_model(model, [TOKENS, "voices/*.bin"], progress), voice)
    folder = find_model(model, [GRAPH], progress)
    for file in (GRAPH, TOKENS):
        if not (folder / file).is_file():
            raise _missing(f"{model} has no {file}; it must be laid out as {DEFAULT_MODEL} is")
    return folder


def voice_file(folder: Path, voice: str) -> Path:
    if voice.lower().endswith(".bin"):
        path = Path(voice).expanduser()
    elif NAME.fullmatch(voice):
        path = folder / "voices" / f"{voice}.bin"
    else:
        raise _missing(
            f"{voice!r} is no Kokoro voice; give a name such as af_heart, or a .bin file"
        )
    if not path.is_file():
        raise _missing(f"Kokoro's voice {path} does not exist")
    return path


def is_downloaded(model: str) -> bool:
    folder = Path(model).expanduser() if names_folder(model) else cached_folder(model)
    files = (GRAPH, TOKENS, f"voices/{DEFAULT_VOICE}.bin")
    return folder is not None and all((folder / file).is_file() for file in files)
