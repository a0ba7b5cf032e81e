"""The built-in ingredients of stories."""

from functools import cache
from importlib.resources import files

import yaml

from stages.settings import Settings
from stages.story.plots import Beat, Plot, Template


class Stock(Settings):
    names: tuple[str, ...]
    colours: tuple[str, ...]
    clothes: tuple[str, ...]
    times: tuple[str, ...]
    weather: tuple[str, ...]
    places: tuple[str, ...]
    things: tuple[str, ...]
    visitors: tuple[str, ...]
    plots: tuple[Plot, ...]
    beginnings: tuple[Template, ...]
    detours: tuple[Beat, ...]
    endings: tuple[Beat, ...]
    last_words: tuple[Template, ...]
    sleepy_endings: tuple[Beat, ...]
    sleepy_last_words: tuple[Template, ...]


@cache
def stock() -> Stock:
    text = files("stages.story").joinpath("stock.yaml").read_text(encoding="utf-8")
    return Stock.model_validate(yaml.safe_load(text))
