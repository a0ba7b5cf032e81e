import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from stages.graphics import fonts
from stages.graphics.captions import Captions
from stages.graphics.paging import paginate
from stages.graphics.planes import Frame
from stages.graphics.settings import VideoSettings
from stages.graphics.timing import time_units
from stages.graphics.typeset import Type, is_right_to_left, units
from stages.segment import Speech, Word
from tests.playout.media import SMALL, segment_of, tone

SCRIPTS = {
    "Latin": "Søren met Việt at the café",
    "Cyrillic": "Лиса принесла письмо домой",
    "Greek": "Η αλεπού έφερε γράμμα",
    "Arabic": "وصل الثعلب إلى المنارة",
    "Hebrew": "השועל הביא מכתב ישן",
    "Devanagari": "लोमड़ी चिट्ठी लेकर आई",
    "Chinese": "雨停了。猫出门了！",
    "Japanese": "キツネは灯台へ行った。",
    "Korean": "여우가 편지를 가져왔다",
}


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", tuple)
    for cached in (fonts.font_for, fonts._warn_missing):
        cached.cache_clear()
    yield
    fonts.font_for.cache_clear()


def drawn(captions, at_s, video):
    frame = Frame(video.width, video.height)
    frame.data[:] = 128
    if page := captions.at(at_s):
        sprite, opacity = page
        sprite.draw(frame, opacity)
    return frame


def lit_column(frame):
    """Gold is the only colour on a grey frame."""
    columns = np.nonzero(frame.planes[1] < 100)[1]
    return columns.mean() if columns.size else None


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_highlight_moves_in_reading_order(script, no_system_fonts, caplog):
    text, video = SCRIPTS[script], VideoSettings()
    assert all(glyph.index for glyph in Type(32).shape(text))
    segment = segment_of(0, tone(4), text=text)
    captions = Captions(segment, video)
    times = time_units(units(text), segment.speech)
    columns = [lit_column(drawn(captions, (start + end) / 2, video)) for start, end in times]
    assert len(set(columns)) == len(columns) > 2
    assert columns == sorted(columns, reverse=script in ("Arabic", "Hebrew"))
    assert not caplog.records


def test_letters_are_shaped():
    def shapes(text):
        return [glyph.index for glyph in Type(32).shape(text, is_right_to_left(text))]

    assert not set(shapes("ععع")) & set(shapes("ع"))
    assert len(shapes("क्ष")) == 1


@pytest.mark.parametrize(
    ("text", "language", "leftward"),
    [
        ("Mira הלכה אל הים.", "he", True),
        ("Mira הלכה אל הים.", "", True),
        ("Mira Featherstone ذهبت.", "ar-EG", True),
        ("שלום עליכם, I say.", "en", False),
        ("Only English.", "he", False),
    ],
)
def test_the_direction_follows_the_language(text, language, leftward):
    assert is_right_to_left(text, language) == leftward


def test_the_first_word_of_a_hebrew_caption_is_on_the_right():
    def first_box(language):
        segment = segment_of(0, tone(1), text="Mira הלכה אל הים.", language=language)
        return Captions(segment, SMALL)._pages[0].boxes[0]

    assert first_box("he")[0] > first_box("en")[2]


def test_thai_breaks_only_between_its_words():
    words = ["สุนัขจิ้งจอก", "นำ", "จดหมาย", "กลับ", "บ้าน"] * 4
    text = "\u200b".join(words)
    assert [unit.rstrip("\u200b") for unit in units(text)] == words
    lines = Type(32).wrap(text, 400, 20)
    assert len(lines) > 2
    assert [word for line in lines for word in line.split("\u200b") if word] == words
    assert Type(32).width("นำ\u200b") == Type(32).width("นำ")


def test_numbers_and_latin_keep_their_direction_inside_hebrew():
    text = "אב 12.5 גד ab cd."
    order = "".join(text[glyph.char] for glyph in Type(32).shape(text, rtl=True))
    assert order == ".ab cd דג 12.5 בא"


def test_missing_glyphs_are_reported_once(no_system_fonts, caplog):
    with caplog.at_level(logging.WARNING):
        for text in ("ᏣᎳᎩ", "ᎦᏬᏂ"):
            Captions(segment_of(0, tone(1), text=text), SMALL)
    assert len(caplog.records) == 1
    assert "CHEROKEE" in caplog.text and "video.font" in caplog.text


def test_a_system_font_fills_a_gap(no_system_fonts, monkeypatch, tmp_path):
    hebrew = next(path for path in fonts._packaged() if "Hebrew" in path.name)
    rest = tuple(path for path in fonts._packaged() if path != hebrew)
    (tmp_path / "a.ttf").write_bytes(b"damaged")
    monkeypatch.setattr(fonts, "_packaged", lambda: rest)
    monkeypatch.setattr(fonts, "_installed", lambda: (tmp_path / "a.ttf", hebrew))
    assert Type(32).shape("ש")[0].index


def test_the_font_setting_comes_first_and_is_checked(tmp_path):
    sans = next(path for path in fonts._packaged() if path.name.startswith("NotoSans["))
    assert Type(32, VideoSettings(font=sans).font).width("Mira") != Type(32).width("Mira")
    with pytest.raises(ValidationError, match="No such file"):
        VideoSettings(font=tmp_path / "gone.ttf")
    with pytest.raises(ValidationError, match="not a font"):
        VideoSettings(font=__file__)


@given(st.text(st.sampled_from("ab Z.,!—“”「」。雨猫אבع́1\n🐉"), max_size=120))
def test_paging_loses_nothing_and_keeps_to_two_lines(text):
    face = Type(10)
    pieces = list(face.fitting(text, 90))
    widths = [face.width(piece) for piece in pieces]
    pages = paginate(pieces, widths, 90)
    lines = [line for page in pages for line in page]
    assert "".join(pieces[index] for line in lines for index in line) == " ".join(text.split())
    assert all(len(page) <= 2 for page in pages)
    assert all(sum(widths[index] for index in line) <= 90.001 for line in lines)


def test_pages_turn_at_sentences_and_lines_at_clauses():
    pieces = units("The rain had stopped, and Mr. Fox went out. Nobody saw him leave the old mill.")
    pages = paginate(pieces, [len(piece) for piece in pieces], 34)
    assert [["".join(pieces[i] for i in line).strip() for line in page] for page in pages] == [
        ["The rain had stopped,", "and Mr. Fox went out."],
        ["Nobody saw him leave the old mill."],
    ]


def test_a_line_never_starts_with_closing_punctuation():
    assert units("猫は「雨だ」。Oui !") == ["猫", "は", "「雨", "だ」。", "Oui !"]


@given(st.text(st.characters(), max_size=30))
def test_any_text_can_be_drawn(text):
    frame = drawn(Captions(segment_of(0, tone(0.5), text=text), SMALL), 0.25, SMALL)
    assert (frame.planes[0][: SMALL.height // 2] == 128).all()
    assert (frame.planes[0] != 128).any() == bool(units(text))


def test_words_keep_their_times_when_the_spoken_text_differs():
    spoken = ["in", "seventeen", "forty", "two", "Doctor", "Vane", "slept"]
    words = tuple(Word(word, n, n + 0.8) for n, word in enumerate(spoken))
    times = time_units(units("In 1742, Dr. Vane slept 🐉."), Speech(tone(8), words))
    assert times[0] == pytest.approx((0, 0.8), abs=0.01)
    assert 0.8 <= times[1][0] < times[1][1] <= 5
    assert times[3] == pytest.approx((5, 5.8), abs=0.01)
    assert times[4] == pytest.approx((6, 6.8), abs=0.01)


def test_without_words_time_is_spread_over_the_sound_and_not_the_pauses():
    speech = Speech(tone(1, level=0) + tone(3) + tone(2, level=0))
    assert np.allclose(time_units(["ab ", "cdef"], speech), [(1, 2), (2, 4)], atol=0.01)


def test_the_page_turns_with_the_voice():
    first, second = (
        "The rain had stopped at last and the fox went out. " * 2,
        "Nobody saw him go " * 4,
    )
    starts = [n * 0.1 for n in range(22)] + [6 + n * 0.1 for n in range(16)]
    words = zip((first + second).split(), starts, strict=True)
    timed = tuple(Word(word, start, start + 0.1) for word, start in words)
    captions = Captions(segment_of(0, tone(9), text=first + second, words=timed), SMALL)
    early, late, turned = (drawn(captions, at_s, SMALL) for at_s in (3, 5.7, 5.95))
    assert (early.data == late.data).all() and lit_column(late) is None
    assert (late.data != turned.data).any()
