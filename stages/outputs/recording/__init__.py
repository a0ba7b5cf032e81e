"""Each story as an MP4 and a WebVTT file, under a disk quota."""

from stages.outputs.recording._output import RecordingOutput
from stages.outputs.recording._shelf import slug

__all__ = ["RecordingOutput", "slug"]
