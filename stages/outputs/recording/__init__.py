"""Each story as an MP4 and a WebVTT file, under a disk quota."""

from stages.outputs.recording.output import RecordingOutput
from stages.outputs.recording.shelf import slug

__all__ = ["RecordingOutput", "slug"]
