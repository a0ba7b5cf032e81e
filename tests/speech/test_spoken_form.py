from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rigs.sounds import RATE, syllables
from stages.backend import Context
from stages.books.reader import Reader
from stages.graphics.timing import time_units
from stages.segment import Line, Word
from stages.speech.checked import Checked
from stages.speech.protocol import SpeechJob, SpeechSpec, Waveform
from stages.speech.spoken_form.form import spoken_form
from stages.story.persona import Persona

READINGS = """
Mr. Toad waved. > Mister Toad waved.
Lt. Gray and Sgt Bell > Lieutenant Gray and Sergeant Bell
St. Ives is on Baker St. Then call the Dr. at once. > Saint Ives is on Baker Street. Then call the Doctor at once.
J. R. Hartley and Tom A. Lee, etc. Then > J R Hartley and Tom A-Lee, et cetera. Then
The U.S. Army, e.g. in vol. 2 > The U.S Army, for example in volume two
Wait... I hear it… or not. > Wait. I hear it, or not.
The fox—a thin one—ran (fast). > The fox, a thin one, ran, fast.
"But—" he said. — Well...! > "But," he said. Well!
In 1742 ships took 1742 sheep. > In seventeen forty-two ships took one thousand seven hundred forty-two sheep.
the 1906 quake, 1939–45, the '60s > the nineteen oh six quake, nineteen thirty-nine to forty-five, the sixties
$4.50, $1.01, £0.02, 5€, $5k > four dollars fifty, one dollar and one cent, two pence, five euros, five thousand dollars
a $3 fine of $2 million > a three dollar fine of two million dollars
9:05, 10:00, 18:00, 10:00 o'clock > nine oh five, ten o'clock, eighteen hundred, ten o'clock
At 5 p.m. he left at 6:15am. > At five P.M he left at six fifteen A.M.
On Oct. 2 and 3 May, 2024-03-05 > On October second and the third of May, March fifth, twenty twenty-four
2 3/4, 1⅛, 24/7, 3.05, -.5, 007 > two and three quarters, one and an eighth, twenty-four seven, three point zero five, minus point five, zero zero seven
1 km, a 6-ft wall, 10-15%, R2D2 > one kilometer, a six foot wall, ten to fifteen percent, R two D two
He left. 12 men came. > He left. Twelve men came.
Henry VIII, Ozma II's, King Olaf I > Henry the Eighth, Ozma the Second's, King Olaf the First
World War I, Book XL, MDCCXLII > World War one, Book forty, seventeen forty-two
GIVE IT TO US. I AM A CAT, not the FBI. > give it to us. I am a cat, not the FBI.
Shh! W-what? M-m-Mira! Brrr, sooo cooold, goood. > Shush! what? Mira! Burr, so cold, good.
"""  # noqa: E501
UNCHANGED = (
    "The part I played. I told King Olaf I would come. Tom and I. Malcolm X spoke.",
    "It was plan B. Then a T-shirt to re-read on D-Day, so-so. The friend(s) said no.",
    "Gen said no to the Rev. It was a fig. The BBC is OK.",
)


@pytest.mark.parametrize("row", READINGS.strip().splitlines())
def test_english(row):
    written, said = row.split(" > ")
    assert spoken_form(written, "en-GB").text == said


@pytest.mark.parametrize("text", UNCHANGED)
def test_what_only_looks_like_a_case_is_left_alone(text):
    assert spoken_form(text).text == text


@pytest.mark.parametrize(
    ("language", "written", "said"),
    [
        ("de", "1742 mit 3,5", "siebzehnhundertzweiundvierzig mit drei Komma fünf"),
        ("de", "am 3. Mai um 9:05 für 5 €, Dr. W", "am 3. Mai um 9:05 für 5 €, Dr. W"),
        ("fr-CH", "70… le 1er", "septante, le 1er"),
        ("nb", "12", "tolv"),
        ("ru", "12 000, 3,05, 5-й", "двенадцать тысяч, 3,05, 5-й"),
        ("zh", "1905年有21只", "一九零五年有二十一只"),
        ("la", "XII et 12", "XII et 12"),
        ("en", "Пришли 12 человек", "Пришли 12 человек"),
    ],
)
def test_other_languages_get_their_numbers_or_are_left_alone(language, written, said):
    assert spoken_form(written, language).text == said


def test_a_pronunciation_wins_and_is_not_rewritten():
    own = {"Nice": "Neess", "R2": "Artoo 2", "St. John": "Sinjin", "John": "Jon", "o'er": "ore"}
    text = "Nice's nice, NICE Nicer R2; St. John, John. O’er"
    said = "Neess's nice, Neess Nicer Artoo 2; Sinjin, Jon. Ore"
    assert spoken_form(text, "en", tuple(own.items())).text == said
    assert spoken_form("彼は東海林です", "ja", (("東海林", "しょうじ"),)).text == "彼はしょうじです"


class Even:
    """Says one word every half second."""

    def __init__(self, language=""):
        self.asked = []
        self.language_of = lambda voice: language

    def speak(self, text, voice, speed):
        self.asked.append(text)
        words = tuple(Word(each, n / 2, n / 2 + 0.4) for n, each in enumerate(text.split()))
        return Waveform(syllables(len(words) / 2), RATE, words)


def speak(backend, text, **job):
    return Checked(backend, SpeechSpec(backend="x"), Context()).run(SpeechJob((Line(text),), **job))


def test_any_backend_gets_the_spoken_form_and_captions_the_written_one():
    backend, text = Even(), "Niamh paid $4.50 in 1742 today."
    speech = speak(backend, text, pronounce=(("Niamh", "Neev"),))
    assert backend.asked == ["Neev paid four dollars fifty in seventeen forty-two today."]
    assert [word.text for word in speech.words] == text.split()
    times = [(0, 0.4), (0.5, 0.9), (1, 2.4), (2.5, 2.9), (3, 3.9), (4, 4.4)]
    assert time_units(text.split(), speech) == [pytest.approx(each, abs=0.01) for each in times]


def test_a_foreign_voice_gets_no_english_numbers_from_the_default_language():
    speak(backend := Even("de"), "Es waren 12")
    assert backend.asked == ["Es waren zwölf"]


def test_words_keep_their_times_when_the_voice_left_some_out():
    heard = (Word("twelve", 1, 2), Word("boats", 2, 3))
    assert spoken_form("Hm 12 boats").as_written(heard)[1:] == (Word("12", 1, 2), heard[1])


def test_a_books_list_gets_a_stop_after_each_item_for_the_voice_alone(tmp_path):
    (path := tmp_path / "book.md").write_text("Take:\n\n* bread\n* cheese\n* 2 eggs\n")
    reader = Reader(path, Persona())
    reader.next_job()
    (passage,) = reader.commit(draft := reader.read(""), len(draft.sentences))
    assert passage.text == "Take: bread cheese 2 eggs"
    assert spoken_form(passage.lines[0].text).text == "Take: bread; cheese. Two eggs"


PARTS = [*"0159$£½%°:/,.-–—…()'\"\n AIVXß٣²", "St", "Mr", "May", "th", "s", "am", "ooo", "9" * 20]


@given(st.lists(st.sampled_from(PARTS)).map("".join), st.sampled_from(["en", "de", "ar", "zh"]))
def test_any_text_has_a_form_whose_words_come_back_in_order(text, language):
    form = spoken_form(text, language)
    assert language != "en" or not set(form.text) & set("0123456789")
    heard = [Word(each, n, n + 0.9) for n, each in enumerate(form.text.split())]
    words = form.as_written(heard)
    assert [word.text for word in words] == (text.split() if heard else [])
    assert all(a.start_s <= a.end_s <= b.start_s for a, b in pairwise(words))
