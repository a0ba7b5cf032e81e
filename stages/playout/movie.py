"""Writes segments to an MP4 as fast as the machine goes, looking and sounding as they do live."""

from contextlib import ExitStack, closing
from pathlib import Path

import av

from stages.encoding.encoders import audio_frame, set_up_x264, video_frame
from stages.graphics.compositor import Compositor
from stages.graphics.settings import VideoSettings
from stages.playout.mixer import Mixer
from stages.playout.music import play_folder
from stages.playout.programme import BLOCK, Programme
from stages.playout.settings import MusicSettings
from stages.segment import SAMPLE_RATE, Segment


class Movie:
    """Entering raises `OSError` if the file cannot be made. Leaving finishes it, come what may."""

    def __init__(self, path: Path, video: VideoSettings, music: MusicSettings | None) -> None:
        self._path = Path(path)
        self._video = video
        self._music = music
        self._programme = Programme(video.fps)
        self._compositor = Compositor(video)
        self._mixer = Mixer()
        self._samples = 0

    @property
    def duration_s(self) -> float:
        return self._samples / SAMPLE_RATE

    def __enter__(self) -> "Movie":
        self._path.open("wb").close()  # FFmpeg's own error does not name the file.
        with ExitStack() as stack:
            self._file = stack.enter_context(
                av.open(f"file:{self._path}", "w", "mp4", options={"movflags": "+faststart"})
            )
            self._pictures = self._file.add_stream("libx264", self._video.fps)
            set_up_x264(self._pictures.codec_context, self._video, burst_s=2)
            self._sound = self._file.add_stream("aac", SAMPLE_RATE, layout="mono")
            self._sound.bit_rate = 96_000
            self._file.start_encoding()
            if self._music:
                music = stack.enter_context(closing(play_folder(self._music.folder)))
                self._mixer = Mixer(music, self._music.volume)
            self._resources = stack.pop_all()
        return self

    def write(self, segment: Segment) -> None:
        self._programme.schedule.add(segment)
        self._samples += segment.speech.samples
        # Less than a block is left over for the next segment, so that there is no gap.
        while self._programme.schedule.now + BLOCK < self._samples:
            self._step()

    def _step(self) -> None:
        block = self._programme.step()
        self._file.mux(self._sound.encode(audio_frame(self._mixer.mix(block), block.at_sample)))
        for moment in block.moments:
            frame = video_frame(self._compositor.draw(moment), moment.pts)
            self._file.mux(self._pictures.encode(frame))

    def __exit__(self, *exception: object) -> None:
        with self._resources:
            if exception[0] is None:
                self._step()
            self._file.mux(self._pictures.encode(None))
            self._file.mux(self._sound.encode(None))
