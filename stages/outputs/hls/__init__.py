"""HLS from a rolling window in memory."""

from stages.outputs.hls.output import HlsOutput

__all__ = ["HlsOutput"]
