"""HLS from a rolling window in memory."""

from stages.outputs.hls._output import HlsOutput

__all__ = ["HlsOutput"]
