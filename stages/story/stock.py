"""The built-in ingredients of stories."""

from functools import cache
from importlib.resources import files

import yaml

from stages.settings import Settings
from stages.story.plots import Beat, Plot, Template


class Backdrop(Settings):
    """A climate or a period. What it lists replaces the general list."""

    signs: tuple[str, ...]
    """Words of a premise that call for it."""
    without: tuple[str, ...] = ()
    """An ingredient or a scene with one of these words is left out."""
    home: str = ""
    clothes: tuple[str, ...] = ()
    times: tuple[str, ...] = ()
    weather: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    visitors: tuple[str, ...] = ()


class Stock(Settings):
    names: tuple[str, ...]
    womens_names: tuple[str, ...] = ()
    colours: tuple[str, ...]
    clothes: tuple[str, ...]
    times: tuple[str, ...]
    weather: tuple[str, ...]
    places: tuple[str, ...]
    things: tuple[str, ...]
    visitors: tuple[str, ...]
    backdrops: tuple[Backdrop, ...] = ()
    plots: tuple[Plot, ...]
    work_plots: tuple[Plot, ...] = ()
    arrivals: tuple[Beat, ...] = ()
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
