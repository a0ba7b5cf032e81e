import pytest

from stages.chunking.grouping import speech_seconds
from stages.chunking.sentences import MAX_CHARACTERS, MAX_SECONDS, SentenceCutter, split_sentences


def cut(pieces, **options):
    cutter = SentenceCutter(**options)
    return [sentence for piece in pieces for sentence in cutter.feed(piece)] + cutter.flush()


# A bar marks where a sentence ends.
PROSE = [
    ("en", "Capt. Orrel met Mrs. Vane at 6 p.m. by the weir."),
    ("en", "Dr. J. R. Smith came to No. 5 at 3 p.m. |Then he left."),
    ("en", '"Run!" she said. |"Who?" Mira asked. |"Go!" |Mira ran off.'),
    ("en", "“Stop. Wait. Look!” he said. |Nobody did."),
    ("en", "'Hello. It's me,' he said. |'Tis late. |The boys' hats fell."),
    ("en", "I... I don't know. |Well… maybe . . . not. |It faded... |Night fell."),
    ("en", "She said no. |He sat in the sun. |It was I. |They met Max. |He ate a fig. |It rained."),
    ("en", "The plank was 6\" wide. |It held."),
    ("en", "Use snake_case in C# for 2 * 3 or 2*3. |Visit example.com today."),
    ("en", "What?! |No! |(It was odd. Very odd.) |Fine."),
    ("en", "The dragon slept 🐉. |Hooray! 🎉 |It woke."),
    ("de", "Am 3. Mai kam er z.B. nicht. |Das 19. Jahrhundert endete. |Er war 12. |Dann ging er."),
    ("de_AT", "„Lauf! Schnell!“, rief sie. |„Gut.“ |»Wer?« fragte er. |»Ich.« |Ende."),
    ("fr", "« Viens ! Vite ! » dit-elle. |M. Dupont rit. |« Non. » |Quoi ? |Rien."),
    ("es", "¿Qué? |¡Corre! —gritó ella. |El Sr. Paz vino."),
    ("pt-BR", "O Sr. Silva chegou. |Choveu."),
    ("ru", "«Беги!» — сказала она. |Он побежал."),
    ("hi", "डॉ. राम आए। |बारिश हुई। |कौन है? |कोई नहीं॥"),
    ("ar", "كيف حالك؟ |أنا بخير. |شكرا."),
    ("zh", "雨停了。|猫出门了！|它去哪儿？"),
    ("zh", "他说：“好。走吧。”|然后走了。"),
    ("ja", "「はい。そうです。」と言った。|「いいえ。」|雨が降った。"),
    ("no such language", "It rained. |It stopped."),
    ("", "It rained. |It stopped."),
]  # fmt: skip


@pytest.mark.parametrize(("language", "marked"), PROSE)
def test_prose(language, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert cut(marked.replace("|", ""), language=language) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It was a\ndark and well-\nknown night.\r\nIt rained.",
            ["It was a dark and well-known night.", "It rained."],
        ),
        ("It burned in\n1742. Nobody came.", ["It burned in 1742.", "Nobody came."]),
        ("雨停\n了。", ["雨停了。"]),
        ("No stop\n\nNext", ["No stop", "Next"]),
        ("Title\n=====\n# Part #\nText", ["Title", "Part", "Text"]),
        (
            "Take:\n- a rope\n  and hook\n* [x] oil\n1. one\n2) two\nGo",
            ["Take:", "a rope and hook", "oil", "one", "two", "Go"],
        ),
        ("> It was\n> ~~not~~ _so_ `late`.", ["It was not so late."]),
        (
            "See [the map](http://localhost/a_(b)).[^1] ![A fox](f.png) Go [now].",
            ["See the map.", "Go [now]."],
        ),
        ("| Who | Age |\n|---|:-:|\n| Fox | 3 |", ["Who, Age", "Fox, 3"]),
        ("<b>Salt</b> &amp; tar<br>1 < 2<!-- a note -->\\!", ["Salt & tar", "1 < 2!"]),
        ("```text\nDawn came.\n```\n~~~ The End ~~~", ["Dawn came.", "The End"]),
        ("It slept.\n" + "-" * 500 + "\n* * *\nIt woke.", ["It slept.", "It woke."]),
        ("\ufeffA\x00 fox\tran.", ["A fox ran."]),
        ("\x1b[32mA fox\x1b[0m ran.", ["A fox ran."]),
        (" \n\n", []),
    ],
)
def test_markup(text, expected):
    assert split_sentences(text) == expected


def test_tokens_that_split_a_number_a_quote_or_a_mark():
    assert cut(["The toll was 4", ".", "75 crowns. She paid."]) == [
        "The toll was 4.75 crowns.",
        "She paid.",
    ]
    assert cut(['"Bar the gate.', '"', " He ran."]) == ['"Bar the gate."', "He ran."]
    assert cut(["## Part Two\n", "It was **ve", "ry** late."]) == ["Part Two", "It was very late."]


def test_a_sentence_is_released_once_the_next_word_starts():
    cutter = SentenceCutter()
    assert cutter.feed("The mill burned in 1742. ") == []
    assert cutter.feed("N") == ["The mill burned in 1742."]
    assert cutter.feed("obody rebuilt") == []
    assert cutter.flush() == ["Nobody rebuilt"]
    assert cutter.feed("# Again\n") == ["Again"]


def test_abbreviations_can_be_added():
    text = "They met Archm. Vane there."
    assert len(split_sentences(text)) == 2
    assert split_sentences(text, abbreviations=["ARCHM."]) == [text]


def test_an_unclosed_quote_gives_way_at_a_sentence_end():
    text = '"' + "The gate is barred. " * 20
    cutter = SentenceCutter()
    released = cutter.feed(text)
    assert all(sentence.endswith("barred.") for sentence in released)
    assert cutter.flush() == ["The gate is barred."]
    assert " ".join(released).count("barred") == 19


@pytest.mark.parametrize(
    ("unit", "joint", "ending"),
    [
        ("and on it went, ", " ", ","),
        ("onward ", " ", "onward"),
        ("a", "", "a"),
        ("雨", "", "雨"),
        ("ฝนตกหนักทั้งคืน ", " ", "คืน"),
        ("कि", "", "कि"),
        ("a.", "", ""),
        ("[!", "", ""),
        ("<!--", "", ""),
    ],
)
def test_endless_text_is_cut_at_the_best_place_and_loses_nothing(unit, joint, ending):
    text = (unit * (3000 // len(unit))).strip()
    cutter = SentenceCutter()
    released, rest = cutter.feed(text), cutter.flush()
    assert len("".join(rest)) < 2 * MAX_CHARACTERS
    assert joint.join(released + rest) == text
    for sentence in released:
        assert sentence.endswith(ending)
        assert len(sentence) <= MAX_CHARACTERS and speech_seconds(sentence) <= MAX_SECONDS
