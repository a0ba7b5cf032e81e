"""Whether the optional packages, fonts and files that the config calls for are there."""

import importlib.util
import sys
from collections.abc import Iterator, Sequence

from daemon.config.missing import missing
from daemon.config.schema import ChannelSettings, Config
from daemon.doctor.finding import Finding
from stages.graphics.fonts import covers, font_for

_LETTERS = {"zh": "雨们", "ja": "雨の", "ko": "비"}


def _install(package: str) -> str:
    return f"{sys.executable} -m pip install {package}"


def _without_font(channel: ChannelSettings) -> str:
    letters = _LETTERS.get(channel.language_tag.partition("-")[0], "") + channel.premise
    return "".join(
        each
        for each in dict.fromkeys(letters)
        if each.isalpha() and not covers(font_for(each, channel.video.font), each)
    )


def _lacking(config: Config, folders: Sequence[str]) -> Iterator[Finding]:
    for key, problem in missing(config, folders):
        yield Finding(
            "extras", "fail", f"{key}: {problem}", f"Put one that works there, or correct {key}"
        )
    if config.ray and not importlib.util.find_spec("ray"):
        yield Finding("extras", "fail", "models on Ray need the ray extra", _install("ray"))
    for key, channel in config.personas("premise", "language").items():
        if letters := _without_font(channel):
            whole = key.partition(".shows.")[0]
            cure = (
                f"Set {whole}.video.font; or for Chinese, Japanese and Korean, "
                f"install the cjk extra: {_install('manimgx-fonts-cjk')}"
            )
            yield Finding("extras", "fail", f"{key}: no font has {letters[:8]}", cure)


def check_extras(config: Config, folders: Sequence[str]) -> list[Finding]:
    fine = Finding("extras", "ok", "the packages, fonts and files that the config needs are there")
    return list(_lacking(config, folders)) or [fine]
