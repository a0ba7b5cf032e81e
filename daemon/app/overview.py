"""Sums up the models and channels, for the status and for the card on screen."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from daemon.api.status import ChannelStatus, Kind, ModelStatus, NextSlot
from stages.graphics.cards import Card
from stages.runtime.wording import wording

_MAX_TITLE_CHARS = 120
_HOLD_PICTURE_S = 10.0
_DAY_S = 86_400


def overall_state(
    models: Mapping[Kind, ModelStatus], channels: Mapping[str, ChannelStatus], store_is_well: bool
) -> Literal["starting", "on_air", "degraded"]:
    states = {model.state for model in models.values()}
    begun = any(
        each.segments_aired or each.paused or each.quiet or (each.resting and each.buffer_s)
        for each in channels.values()
    )
    if "down" not in states and not begun:
        return "starting"
    silent = any(
        each.segments_aired and not (each.buffer_s or each.paused or each.resting or each.quiet)
        for each in channels.values()
    )
    # A `play` takes the story on air back to its beginning, and so to what has aired before.
    making_do = any(
        each.unspoken or (each.rerun and not (each.stories_to_play and each.buffer_s))
        for each in channels.values()
    )
    well = (
        store_is_well and not (silent or making_do) and states <= {"healthy", "loading", "resting"}
    )
    return "on_air" if well else "degraded"


def card_for(
    premise: str,
    models: Mapping[Kind, ModelStatus],
    on_air: bool,
    has_picture: bool,
    silent_s: float,
    playing: bool = False,
    language: str = "",
) -> Card | None:
    """What the audience sees when there is no segment or no picture. `None` holds the picture."""
    words = wording(language)
    needed = [model for kind, model in models.items() if kind != "image"]
    stranded = not playing and any(model.state == "down" for model in needed)
    if silent_s > _HOLD_PICTURE_S or stranded:
        return Card(words.shortly, language=language)
    if has_picture:
        return None
    title = premise if 0 < len(premise) <= _MAX_TITLE_CHARS else words.about_to_begin
    if on_air:
        return Card(title, language=language)
    loading = [model.detail for model in needed if model.state == "loading"]
    doing = words.waking if loading else words.writing
    return Card(title, f"{doing} …{_share_downloaded(loading)}", language)


def quiet_card(off: bool, back: NextSlot | None, now: float, language: str = "") -> Card:
    """For a planned silence. `back` is the next slot that is not off."""
    words = wording(language)
    if back is None:
        return Card(words.off_air, language=language)
    at = datetime.fromisoformat(back.at)
    when = f"{at:%H:%M}" if at.timestamp() - now < _DAY_S else f"{at:%H:%M, %Y-%m-%d}"
    if off:
        detail = words.back_at.format(time=when)
        return Card(words.off_air, f"{detail} · {back.title}" if back.title else detail, language)
    return Card(back.title or words.about_to_begin, words.starts_at.format(time=when), language)


def _share_downloaded(details: Sequence[str]) -> str:
    """Of the largest download under way. The audience is not told what it is of."""
    found = (re.fullmatch(r"downloading .*: (\d+) of ([1-9]\d*) MB", each) for each in details)
    total, arrived = max(((int(each[2]), int(each[1])) for each in found if each), default=(0, 0))
    return f" {100 * arrived // total}%" if total else ""
