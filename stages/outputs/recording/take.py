"""One fragmented MP4 and its WebVTT file, while they are being written."""

from stages.encoding.encoders import audio_frame
from stages.encoding.muxing import Muxer, aac_encoder
from stages.encoding.packets import Packet
from stages.graphics.settings import VideoSettings
from stages.outputs.offload import sample_of
from stages.outputs.recording.cues import Cue, one_line, vtt_block
from stages.outputs.recording.shelf import GrowingFile, Shelf
from stages.segment import Passage

_OPTIONS = {
    "movflags": "empty_moov+delay_moov+default_base_moof+frag_keyframe",
    "frag_duration": "1000000",
    "flush_packets": "1",
}


class Take:
    def __init__(
        self, shelf: Shelf, video: VideoSettings, passage: Passage, keyframe: Packet
    ) -> None:
        self.story = passage.story
        self.start = sample_of(keyframe)
        stem = shelf.new_stem(passage.story, passage.title)
        self._origin = keyframe.pts
        self._movie = GrowingFile(shelf, f"{stem}.mp4")
        self._captions = GrowingFile(shelf, f"{stem}.vtt")
        self._unsaved_text = f"WEBVTT\n\nNOTE {shelf.mark(stem)}\n\n"
        self._aac = aac_encoder()
        title = one_line(passage.title)[:200]
        self._muxer = Muxer("mp4", video, _OPTIONS, title=title, comment=shelf.mark(stem))

    @property
    def size(self) -> int:
        return self._movie.size

    def add_video(self, packet: Packet) -> None:
        self._muxer.add_video(packet, self._origin)

    def add_sound(self, pcm: bytes, at: int) -> None:
        self._muxer.add_audio(self._aac.encode(audio_frame(pcm, at - self.start)))

    def add_cue(self, cue: Cue, until: int) -> None:
        self._unsaved_text += vtt_block(cue, self.start, until)

    def save(self) -> None:
        if fragment := self._muxer.take():
            self._movie.append(fragment)
        if self._unsaved_text and self._movie.size:
            self._captions.append(self._unsaved_text.encode())
            self._unsaved_text = ""

    def finish(self) -> None:
        self._muxer.add_audio(self._aac.encode(None))
        self._muxer.close()
        self.save()
        self.close()

    def discard(self) -> None:
        self._movie.discard()
        self._captions.discard()
        self._muxer.close()

    def close(self) -> None:
        """Leave the files as they are, which is playable."""
        self._movie.close()
        self._captions.close()
        self._muxer.close()
