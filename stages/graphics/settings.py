"""The settings of a channel's picture."""

from pathlib import Path

from pydantic import Field, field_validator

from stages.settings import Settings

_FONT_MARKS = (b"\0\1\0\0", b"OTTO", b"ttcf", b"true")


class VideoSettings(Settings):
    width: int = Field(default=1280, ge=160, le=3840, multiple_of=2)
    """In pixels, an even number."""
    height: int = Field(default=720, ge=90, le=2160, multiple_of=2)
    """In pixels, an even number."""
    fps: int = Field(default=30, ge=1, le=60)
    """Frames a second."""
    bitrate_kbps: int = Field(default=3000, ge=100, le=50_000)
    """The most that the video may use."""
    captions: bool = True
    """Draw captions into the picture."""
    motion: bool = True
    """Drift slowly across each picture."""
    crossfade_s: float = Field(default=1.2, ge=0, le=10)
    """How long one picture takes to become the next. 0 cuts."""
    font: Path | None = None
    """A TrueType or OpenType file, tried before the built-in fonts."""

    @property
    def aspect(self) -> float:
        return self.width / self.height

    @field_validator("font")
    @classmethod
    def _is_a_font(cls, font: Path | None) -> Path | None:
        if font is None:
            return None
        font = font.expanduser()
        try:
            with font.open("rb") as file:
                mark = file.read(4)
        except OSError as error:
            raise ValueError(f"{font}: {error.strerror}; give the path of a font file") from None
        if mark not in _FONT_MARKS:
            raise ValueError(f"{font} is not a font; give a .ttf, .otf or .ttc file")
        return font
