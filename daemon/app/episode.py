"""The files of an episode. Each takes its name only when it is whole."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from daemon.app.brands import read_brand
from daemon.config.schema import ChannelSettings
from daemon.system.errors import Failure, UsageError
from daemon.system.files import write_whole
from stages.outputs.recording.cues import cues_of, one_line, vtt_block
from stages.playout.movie import SOUND_FORMATS, Movie
from stages.runtime.wording import wording
from stages.segment import Aired, Segment

log = logging.getLogger(__name__)


def kind_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    return suffix if suffix in SOUND_FORMATS else "mp4"


def script_paths(media: Path) -> tuple[Path, Path]:
    """The subtitles and the transcript. A plain `story.txt` could be the book that is read."""
    return media.with_name(f"{media.stem}.vtt"), media.with_name(f"{media.stem}.transcript.txt")


class Script:
    """The subtitles and the transcript of segments that play back to back."""

    def __init__(self) -> None:
        self._cues: list[str] = []
        self._paragraphs: list[str] = []
        self._story: int | None = None
        self._samples = 0

    def add(self, segment: Segment) -> None:
        passage, start = segment.passage, self._samples
        self._samples += segment.speech.samples
        cues = cues_of(Aired(segment, start, None))
        self._cues += (vtt_block(cue, 0, self._samples) for cue in cues)
        if passage.story != self._story:
            self._story = passage.story
            untitled = wording(passage.language).story.format(number=passage.story)
            title = one_line(passage.title) or untitled
            self._paragraphs.append(f"# {title}")
        self._paragraphs.append(one_line(passage.text))

    def write_beside(self, media: Path) -> None:
        subtitles, transcript = script_paths(media)
        write_whole(subtitles, "WEBVTT\n\n" + "".join(self._cues))
        write_whole(transcript, "\n\n".join(self._paragraphs) + "\n")


@contextmanager
def episode(
    output: Path,
    kind: str,
    settings: ChannelSettings,
    title: str = "",
    script: Script | None = None,
) -> Iterator[Movie]:
    """An earlier file of that name stays until the new one is whole."""
    if not os.path.isdir(output.parent) or (os.path.exists(output) and not output.is_file()):
        raise UsageError(f"-o: {output} must name a file in a folder that exists")
    partial = output.with_name(f"{output.stem}.partial.{kind}")
    movie = Movie(partial, settings.video, settings.music, kind, title, read_brand(settings))
    try:
        with movie:
            yield movie
        partial.replace(output)
    except OSError as error:
        raise Failure(f"{output} cannot be written: {error.strerror}") from None
    finally:
        if movie.duration_s and os.path.exists(partial):
            log.warning("the first %.0f s are in %s", movie.duration_s, partial)
            if script:
                script.write_beside(partial)
        elif os.path.exists(partial):
            partial.unlink()
    if script:
        script.write_beside(output)
