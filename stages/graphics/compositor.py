"""Turns each moment into a frame."""

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import lru_cache, partial
from typing import NamedTuple

from stages.graphics.artwork import Artwork
from stages.graphics.ballot import draw_ballot
from stages.graphics.brand import NO_BRAND, Brand, draw_brand_mark
from stages.graphics.captions import Captions
from stages.graphics.cards import (
    Card,
    draw_card,
    draw_notice,
    draw_pause_mark,
    draw_rerun_mark,
    draw_title,
)
from stages.graphics.moment import NOTICE_S, TITLE_S, Moment
from stages.graphics.planes import Frame, Overlay, Sprite, mix
from stages.graphics.settings import VideoSettings
from stages.graphics.stills import Still, prepare_still
from stages.segment import VIDEO_RATE, Segment

_BLANK = (Card(""), NO_BRAND)
_CARD_FADE_S = 0.2
"""Between cards, which may count a download several times a second."""
_UNWATCHED = 2 * VIDEO_RATE
_WARM_UP = VIDEO_RATE // 2


def _ease(share: float) -> float:
    share = min(1.0, max(0.0, share))
    return share * share * (3 - 2 * share)


class _Look(NamedTuple):
    """All that decides a frame's pixels."""

    shown: Still
    offset: int
    overlays: tuple[Overlay, ...]
    leaving: Still | None = None
    leaving_offset: int = 0
    leaving_share: float = 0.0


class Compositor:
    """With an executor, `draw` never waits: what is not ready yet joins a later frame."""

    def __init__(self, video: VideoSettings, executor: Executor | None = None) -> None:
        self._video = video
        self._pictures = Artwork("a picture", partial(prepare_still, video=video), executor, 4)
        self._cards = Artwork("a card", self._draw_card, executor, 3)
        self._brands = Artwork("the logo", partial(draw_brand_mark, video=video), executor, 1)
        self._brand: Sprite | None = None
        self._beside = lru_cache(maxsize=1)(Sprite.beside)
        self._captions = Artwork("a caption", partial(Captions, video=video), executor, 3)
        self._titles = Artwork("a title", partial(draw_title, video=video), executor, 2)
        self._notices = Artwork("a notice", partial(draw_notice, video=video), executor, 1)
        self._ballots = Artwork("a poll", partial(draw_ballot, video=video), executor, 3)
        self._ballot: Sprite | None = None
        self._marks = Artwork("the pause mark", partial(draw_pause_mark, video), executor, 1)
        self._rerun_marks = Artwork("the rerun mark", partial(draw_rerun_mark, video), executor, 1)
        self._frame = Frame(video.width, video.height)
        self._scratch = Frame(video.width, video.height)
        night = Frame(video.width, video.height)
        for plane, level in zip(night.planes, (26, 132, 126), strict=True):
            plane[:] = level
        self._night = self._shown = self._leaving = Still(night)
        self._picture: Still | None = None
        self._shown_age_s = self._leaving_age_s = 0.0
        self._shows_card = False
        self._language = ""
        self._fade_s = self._fade_left_s = 0.0
        self._last_pts: int | None = None
        self._asked_pts: int | None = None
        self._look: _Look | None = None
        self._cuts = 0
        self.changed = True
        """Whether the last frame drawn differs from the one before it. Most do not."""

    def _draw_card(self, branded: tuple[Card, Brand]) -> Still:
        return draw_card(branded[0], self._video, branded[1])

    def ready(self, moment: Moment) -> bool:
        """False for an instant when a first viewer comes, whose first frame should be right."""
        if not self._unwatched(moment):
            return True
        if self._asked_pts is None:
            self._asked_pts = moment.pts
        self._backdrop(moment)
        self._brand_mark(moment)
        busy = self._pictures.busy or self._cards.busy or self._brands.busy
        return not busy or moment.pts - self._asked_pts >= _WARM_UP

    def _unwatched(self, moment: Moment) -> bool:
        return self._last_pts is None or moment.pts - self._last_pts > _UNWATCHED

    def draw(self, moment: Moment, motion: bool = True) -> Frame:
        """The frame is valid until the next call."""
        step_s = 0.0 if self._last_pts is None else (moment.pts - self._last_pts) / VIDEO_RATE
        unwatched = self._unwatched(moment)
        self._last_pts, self._asked_pts = moment.pts, None
        self._fade_left_s -= step_s
        if motion and not moment.paused:
            # Capped, so that the drift does not leap over frames that were not drawn.
            drift_s = min(step_s, 3 / self._video.fps)
            self._shown_age_s += drift_s
            self._leaving_age_s += drift_s
        self._change_to(self._backdrop(moment), cut=unwatched)
        look = self._look_of(tuple(self._overlays(moment)))
        self.changed, self._look = look != self._look, look
        if self.changed:
            self._paint(self._frame, look)
        self._look_ahead(moment)
        return self._frame

    def _backdrop(self, moment: Moment) -> Still:
        if moment.cuts != self._cuts:
            self._cuts, self._picture, self._fade_left_s = moment.cuts, None, 0.0
            self._shown = self._leaving = self._night
        picture = moment.picture
        self._picture = (self._pictures.get(picture.jpeg) or self._picture) if picture else None
        if self._picture and (moment.playing or not moment.card):
            return self._picture
        # A story's title takes the place of the card's words.
        card = (moment.card, moment.brand) if moment.card and not moment.title else _BLANK
        return self._cards.get(card) or self._shown

    def _brand_mark(self, moment: Moment) -> Sprite | None:
        """The last one stays up while the next is drawn. A card has the brand in its middle."""
        self._brand = (self._brands.get(moment.brand) or self._brand) if moment.brand else None
        return None if self._shows_card and moment.card and not moment.title else self._brand

    def _change_to(self, still: Still, cut: bool) -> None:
        if still is self._shown:
            return
        if self._fade_left_s > 0:
            # A fade that is cut short goes on from how it looks now.
            blend = Frame(self._video.width, self._video.height)
            self._paint(blend, self._look_of(()))
            leaving = Still(blend)
        else:
            leaving = self._shown
        # The first viewer gets a picture at once, not a fade from something nobody saw.
        cut = cut or self._shown is self._night
        self._leaving, self._leaving_age_s = leaving, self._shown_age_s
        self._shown, self._shown_age_s = still, 0.0
        was_card, self._shows_card = self._shows_card, still is not self._picture
        longest_s = 0.0 if cut else _CARD_FADE_S if was_card and self._shows_card else math.inf
        self._fade_s = self._fade_left_s = min(longest_s, self._video.crossfade_s)

    def _look_of(self, overlays: tuple[Overlay, ...]) -> _Look:
        look = _Look(self._shown, self._shown.offset(self._shown_age_s), overlays)
        if self._fade_left_s <= 0:
            return look
        return look._replace(
            leaving=self._leaving,
            leaving_offset=self._leaving.offset(self._leaving_age_s),
            leaving_share=_ease(self._fade_left_s / self._fade_s),
        )

    def _paint(self, frame: Frame, look: _Look) -> None:
        look.shown.draw(frame, look.offset)
        if look.leaving:
            look.leaving.draw(self._scratch, look.leaving_offset)
            mix(frame.data, self._scratch.data, look.leaving_share)
        for sprite, opacity in look.overlays:
            sprite.draw(frame, opacity)

    def _overlays(self, moment: Moment) -> Iterator[Overlay]:
        if (cue := moment.title) and (title := self._titles.get(cue.text)):
            yield title, _ease(min(cue.age_s - 0.5, TITLE_S - cue.age_s) / 0.9)
        playing = moment.playing
        if told := playing or next(iter(moment.upcoming), None):
            self._language = told.passage.language or self._language
        elif moment.card:
            self._language = moment.card.language
        captions = self._captions.get(playing) if playing and self._is_captioned(playing) else None
        if captions and (page := captions.at(moment.position_s, fade=not moment.paused)):
            yield page
        if (cue := moment.notice) and (notice := self._notices.get(cue.text)):
            yield notice, _ease(min(cue.age_s, NOTICE_S - cue.age_s) / 0.35)
        # The last count stays up while the next is drawn.
        self._ballot = (self._ballots.get(moment.ballot) or self._ballot) if moment.ballot else None
        if self._ballot:
            yield self._ballot, 1.0
        if moment.paused and (mark := self._marks.get(self._language)):
            yield mark, 1.0
        if brand := self._brand_mark(moment):
            yield brand, 1.0
        if playing and playing.rerun and (mark := self._rerun_marks.get(self._language)):
            yield self._beside(mark, brand) if brand else mark, 0.85

    def _is_captioned(self, segment: Segment) -> bool:
        return self._video.captions or segment.speech.unspoken

    def _look_ahead(self, moment: Moment) -> None:
        for segment in moment.upcoming:
            if segment.picture:
                self._pictures.get(segment.picture.jpeg)
        if moment.upcoming and self._is_captioned(moment.upcoming[0]):
            self._captions.get(moment.upcoming[0])
