"""Which output serves which URL scheme."""

import importlib.util
import re
from collections.abc import Sequence

from stages.outputs.protocol import Output, OutputContext
from stages.runtime.plugins import import_named, require_module

OUTPUTS = {
    "rtmp": "stages.outputs.push.output:PushOutput",
    "rtmps": "stages.outputs.push.output:PushOutput",
    "srt": "stages.outputs.push.output:PushOutput",
    "ndi": "stages.outputs.ndi:NdiOutput",
    "whip+http": "stages.outputs.webrtc.whip:WhipOutput",
    "whip+https": "stages.outputs.webrtc.whip:WhipOutput",
    "hls": "stages.outputs.hls:HlsOutput",
    "record": "stages.outputs.recording:RecordingOutput",
}
_EXTRAS = {"ndi": "cyndilib"}
"""Schemes that need the extra of the same name, and a module that it installs."""
_OWN = "python"
_OWN_URL = re.compile(r"://((?:[^\W\d]\w*\.)*[^\W\d]\w*:[^\W\d]\w*)(?:\?.*)?", re.DOTALL)


def _scheme(url: str) -> str:
    return url.partition(":")[0].lower()


def _class_name(url: str) -> str:
    scheme = _scheme(url)
    if scheme == _OWN:
        if own := _OWN_URL.fullmatch(url[len(_OWN) :]):
            return own[1]
        raise ValueError("name an output of your own as python://their_module:TheirClass?key=value")
    if scheme not in OUTPUTS:
        raise ValueError(f"an output URL must start with one of: {', '.join([*OUTPUTS, _OWN])}")
    return OUTPUTS[scheme]


def check_output(url: str, folders: Sequence[str] = ()) -> None:
    """Raise `ValueError`, with no secret in it, if no output can serve this.

    A built-in output may have `@staticmethod check(url)`. A user's module may be in `folders`.
    """
    scheme, name = _scheme(url), _class_name(url)
    if scheme == _OWN:
        require_module(name, folders)
        return
    if scheme in _EXTRAS and not importlib.util.find_spec(_EXTRAS[scheme]):
        raise ValueError(f"{scheme}:// needs the {scheme} extra: pip install '.[{scheme}]'")
    if check := getattr(import_named(name), "check", None):
        check(url)


def open_output(url: str, context: OutputContext) -> Output:
    output: Output = import_named(_class_name(url))(url, context)
    return output
