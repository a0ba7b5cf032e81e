"""Writes segments to a file as fast as the machine goes, looking and sounding as they do live."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import av
from av.stream import Disposition

from stages.encoding.encoders import audio_frame, set_up_x264, video_frame
from stages.graphics.brand import NO_BRAND, Brand
from stages.graphics.cards import COVER_SIDE, draw_cover
from stages.graphics.compositor import Compositor
from stages.graphics.settings import VideoSettings
from stages.playout.mixer import Mixer
from stages.playout.music import play_folder
from stages.playout.programme import BLOCK, Programme
from stages.playout.settings import MusicSettings
from stages.segment import SAMPLE_RATE, Segment

SOUND_FORMATS = {
    "mp3": ("mp3", "libmp3lame"),
    "m4a": ("ipod", "aac"),
    "opus": ("opus", "libopus"),
    "ogg": ("ogg", "libopus"),
    "flac": ("flac", "flac"),
    "wav": ("wav", "pcm_s16le"),
}
"""The container and the codec for each kind of file that has no picture."""

_WITH_COVER = ("mp3", "flac")
_OPTIONS = {
    "mp4": {"movflags": "+faststart"},
    "ipod": {"movflags": "+faststart"},
    "wav": {"rf64": "auto"},  # A plain WAV ends at 4 GB, which is twelve hours.
}


class Movie:
    """Entering raises `OSError` if the file cannot be made. Leaving finishes it, come what may.

    `kind` is `mp4`, or one of `SOUND_FORMATS`.
    """

    def __init__(
        self,
        path: Path,
        video: VideoSettings,
        music: MusicSettings | None,
        kind: str = "mp4",
        title: str = "",
        brand: Brand = NO_BRAND,
    ) -> None:
        self._path = Path(path)
        self._video = video
        self._music = music
        self._format, self._codec = SOUND_FORMATS.get(kind, ("mp4", "aac"))
        self._title = title
        self._programme = Programme(video.fps)
        self._programme.brand = self._brand = brand
        self._compositor = None if kind in SOUND_FORMATS else Compositor(video)
        self._mixer = Mixer()
        self._samples = 0

    @property
    def duration_s(self) -> float:
        return self._samples / SAMPLE_RATE

    @property
    def has_pictures(self) -> bool:
        return self._compositor is not None

    def __enter__(self) -> "Movie":
        self._path.open("wb").close()  # FFmpeg's own error does not name the file.
        with ExitStack() as stack:
            self._file = stack.enter_context(
                av.open(f"file:{self._path}", "w", self._format, _OPTIONS.get(self._format))
            )
            if self._title:
                self._file.metadata["title"] = self._title
            if self._brand.title:
                self._file.metadata.update(artist=self._brand.title, album=self._brand.title)
            if self._compositor:
                self._pictures = self._file.add_stream("libx264", self._video.fps)
                set_up_x264(self._pictures.codec_context, self._video, burst_s=2)
            sound = self._file.add_stream(self._codec, SAMPLE_RATE, layout="mono")
            assert isinstance(sound, av.AudioStream)
            self._sound, sound.bit_rate = sound, 96_000
            if self._brand and self._format in _WITH_COVER:
                self._add_cover()
            self._file.start_encoding()
            if self._music:
                music = stack.enter_context(closing(play_folder(self._music.folder)))
                self._mixer = Mixer(music, self._music.volume)
            self._resources = stack.pop_all()
        return self

    def _add_cover(self) -> None:
        """It is the last stream to be added, since this writes the file's header."""
        stream = self._file.add_mux_stream("mjpeg", width=COVER_SIDE, height=COVER_SIDE)
        stream.disposition = Disposition.attached_pic
        stream.metadata["comment"] = "Cover (front)"
        unit: av.Packet[Any] = av.Packet(
            draw_cover(self._brand.title, self._brand.logo, self._video.font)
        )
        unit.stream, unit.pts, unit.dts = stream, 0, 0
        self._file.mux(unit)

    def write(self, segment: Segment) -> None:
        self._programme.schedule.add(segment)
        self._samples += segment.speech.samples
        # Less than a block is left over for the next segment, so that there is no gap.
        while self._programme.schedule.now + BLOCK < self._samples:
            self._step()

    def _step(self) -> None:
        block = self._programme.step()
        self._file.mux(self._sound.encode(audio_frame(self._mixer.mix(block), block.at_sample)))
        if self._compositor:
            for moment in block.moments:
                frame = video_frame(self._compositor.draw(moment), moment.pts)
                self._file.mux(self._pictures.encode(frame))

    def __exit__(self, *exception: object) -> None:
        with self._resources:
            if exception[0] is None:
                self._step()
            if self._compositor:
                self._file.mux(self._pictures.encode(None))
            self._file.mux(self._sound.encode(None))
