"""Which output serves which URL scheme."""

from stages.outputs.protocol import Output, OutputContext
from stages.plugins import import_named

OUTPUTS = {
    "whip+http": "stages.outputs.webrtc.whip:WhipOutput",
    "whip+https": "stages.outputs.webrtc.whip:WhipOutput",
}


def _scheme(url: str) -> str:
    return url.partition(":")[0].lower()


def check_output(url: str) -> None:
    """Raise `ValueError`, with no part of the URL in it, if no output can serve this."""
    if _scheme(url) not in OUTPUTS:
        raise ValueError(f"an output URL must start with one of: {', '.join(OUTPUTS)}")


def open_output(url: str, context: OutputContext) -> Output:
    output: Output = import_named(OUTPUTS[_scheme(url)])(url, context)
    return output
