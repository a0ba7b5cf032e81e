"""The same models in a plain loop, called the way their libraries' examples do."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import diffusers
import torch
import transformers
from aiortc.codecs.h264 import H264Encoder
from PIL import Image
from piper import PiperVoice
from transformers import AutoModelForCausalLM, AutoTokenizer

from daemon.bench.image_peer import Stock
from daemon.bench.show import PICTURE_S, VIDEO
from stages.backend import Context
from stages.image.diffusion_files import ModelFiles
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch

_REPLY_TOKENS = 60
_REMEMBERED_TURNS = 3
_PAN_S = 3


class PlainLoop:
    def __init__(self, text: Path, image: ModelFiles, voice: Path) -> None:
        for library in (diffusers, transformers):
            library.utils.logging.disable_progress_bar()
        self._tokenizer = AutoTokenizer.from_pretrained(text)
        self._writer = AutoModelForCausalLM.from_pretrained(text, dtype=torch.float32)
        self._painter = Stock(image)
        self._voice = PiperVoice.load(voice)
        self._used: dict[str, float] = defaultdict(float)

    @contextmanager
    def _counting(self, part: str) -> Iterator[None]:
        began = time.process_time()
        yield
        self._used[part] += time.process_time() - began

    def _write(self, premise: str, story: list[str]) -> str:
        messages = [{"role": "system", "content": f"Tell a story. {premise}"}]
        ask = {"role": "user", "content": "Continue the story."}
        for reply in story[-_REMEMBERED_TURNS:]:
            messages += [ask, {"role": "assistant", "content": reply}]
        prompt = self._tokenizer.apply_chat_template(
            [*messages, ask], add_generation_prompt=True, return_tensors="pt"
        )
        length = {"min_new_tokens": _REPLY_TOKENS, "max_new_tokens": _REPLY_TOKENS}
        tokens = self._writer.generate(**prompt, **length, do_sample=True, temperature=0.8)
        return str(self._tokenizer.decode(tokens[0, -_REPLY_TOKENS:], skip_special_tokens=True))

    def _pan(self, picture: Image.Image, encoder: H264Encoder, first: int) -> None:
        width, height = picture.width * 0.9, picture.width * 0.9 * VIDEO.height / VIDEO.width
        for number in range(_PAN_S * VIDEO.fps):
            left = picture.width * 0.1 * number / (PICTURE_S * VIDEO.fps)
            box = (left, 0, left + width, height)
            view = picture.resize((VIDEO.width, VIDEO.height), Image.Resampling.BILINEAR, box)
            frame = av.VideoFrame.from_image(view)  # type: ignore[no-untyped-call]
            frame.pts, frame.time_base = first + number, Fraction(1, VIDEO.fps)
            encoder.encode(frame)

    def cores(self, premise: str, turns: int) -> dict[str, float]:
        """For a picture every `PICTURE_S`, and one viewer. The pan is a sample of each picture's,
        and shows a sketch, since the noise of random weights would be dearer to encode."""
        torch.manual_seed(0)
        sketch = Sketch(ImageSpec(backend="sketch", width=512, height=512), Context())
        story: list[str] = []
        encoder, spoken_s = H264Encoder(), 0.0
        for turn in range(turns):
            with self._counting("text"):
                story.append(self._write(premise, story))
            with self._counting("speech"):
                for chunk in self._voice.synthesize(story[-1]):
                    spoken_s += len(chunk.audio_float_array) / chunk.sample_rate
            with self._counting("image"):
                self._painter.timed(story[-1], turn)
            pixels = sketch.paint(ImageJob(story[-1])).clip(0, 1) * 255
            with self._counting("video"):
                self._pan(Image.fromarray(pixels.astype("uint8")), encoder, turn * 1000)
        covers_s = {"image": turns * PICTURE_S, "video": turns * _PAN_S}
        return {part: used / covers_s.get(part, spoken_s) for part, used in self._used.items()}
