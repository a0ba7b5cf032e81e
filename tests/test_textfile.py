import pytest

from stages.runtime.textfile import TextFileError, decode_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
WESTERN = [
    "“It’s naïve,” said Zoë — and left the café.\n" * 20,
    "Søren så på æblet, og ræven løb hjem.\n" * 20,
    "The fox went home.\n" * 900 + "The café was shut.\n",
]


@pytest.mark.parametrize("prose", [False, True])
@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize(
    "text", ["", "version: 1\n", "premise: Søren 森 🐉\n", "# coding: cp1252\nname: Zoë\n"]
)
def test_unicode_is_read_in_every_form(text, encoding, prose):
    assert decode_text(text.replace("\n", "\r\n").encode(encoding), "a", prose=prose) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in WESTERN),
        ("Лиса несла письмо к маяку, а ветер гнал её обратно.\n" * 20, "cp1251"),
    ],
    ids=["english", "danish", "one accent", "russian"],
)
def test_only_prose_may_be_in_a_windows_encoding(text, encoding):
    assert decode_text(text.encode(encoding), "a", prose=True) == text
    with pytest.raises(TextFileError, match="save the file as UTF-8"):
        decode_text(text.encode(encoding), "a")
