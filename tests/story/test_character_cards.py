import base64
import json
import os

import jsonschema
import pytest
from PIL import Image, PngImagePlugin

from daemon.cli import main
from daemon.config.json_schema import json_schema
from daemon.config.load import load_config
from daemon.install.sandbox import config_paths
from stages.story import character_cards
from stages.story.character_cards import CardError, read_card
from stages.story.lore import Lore, triggered
from stages.story.persona import Persona
from stages.story.teller import Storyteller
from tests.story.scripted import tell, turn

ENTRIES = [
    {"keys": ["Kestrel"], "content": "@@depth 4\nThe Kestrel is {{Char}}'s ship.", "id": None},
    {"keys": ["debt."], "secondary_keys": ["guild"], "selective": True, "content": "She owes it."},
    {"keys": ["Kestrel"], "content": "Switched off.", "enabled": False},
    {"keys": [], "content": "Nothing brings this up."},
    {"keys": ["x"], "content": "Salt is money.", "constant": True, "priority": 9},
]
DATA = {
    "name": "Vex",
    "description": "{{char}} is a smuggler from Zürich.\r\nVex never lies to {{user}}.{{// no}}",
    "personality": None,
    "character_book": {"entries": ENTRIES},
}


def card(version=2, **changes):
    return json.dumps({"spec": f"chara_card_v{version}", "data": DATA | changes}).encode()


def picture(path, **chunks):
    info = PngImagePlugin.PngInfo()
    for key, text in chunks.items():
        info.add_text(key, base64.b64encode(text).decode())
    Image.new("RGB", (8, 8)).save(path, pnginfo=info)
    return path


@pytest.fixture
def file(tmp_path):
    (tmp_path / "vex.json").write_bytes(card())
    return tmp_path / "vex.json"


def test_a_card_gives_a_name_a_line_and_lore(file):
    read = read_card(file)
    assert (read.name, read.who) == ("Vex", "a smuggler from Zürich. Vex never lies to the visitor")
    assert read.lore[1:] == (
        Lore(text="Salt is money."),
        Lore(text="The Kestrel is Vex's ship.", keys=["Kestrel"]),
        Lore(text="She owes it.", keys=["debt"], also=["guild"]),
    )


def test_every_form_reads_alike(file, tmp_path):
    (tmp_path / "wide.json").write_text(card(3).decode(), encoding="utf-16")
    (tmp_path / "flat.json").write_text(json.dumps(DATA))
    picture(tmp_path / "v2.png", chara=card())
    late = picture(tmp_path / "v3.png", chara=card(name="Old"), ccv3=card(3))
    # Exporters put the text after the pixels.
    data = late.read_bytes()
    text, pixels, end = (data.index(name) - 4 for name in (b"tEXt", b"IDAT", b"IEND"))
    late.write_bytes(data[:text] + data[pixels:end] + data[text:pixels] + data[end:])
    assert [read_card(path) for path in tmp_path.iterdir()] == [read_card(file)] * 5


def test_the_config_wins_and_finds_the_card_beside_it(tmp_path):
    path = picture(tmp_path / "vex.png", chara=card())
    config_file = tmp_path / "config.yaml"
    cast = [{"card": "./vex.png"}, {"card": "vex.png", "name": "Rue", "who": "a pilot"}]
    written = {"channels": {"main": {"cast": cast}}}
    config_file.write_text(json.dumps(written))
    config = load_config(config_file)
    vex, rue = config.channels["main"].cast
    assert (vex.name, rue.name, rue.who) == ("Vex", "Rue", "a pilot")
    assert "Vex" not in repr(rue.lore)
    assert path in config_paths(config_file, config)
    jsonschema.validate(written, json_schema())
    with pytest.raises(jsonschema.ValidationError, match="'name' is a required"):
        jsonschema.validate({"channels": {"main": {"cast": [{"who": "x"}]}}}, json_schema())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"data":\n{', "not valid JSON at line 2"),
        (b"[1]", "no character card"),
        (b'{"data": 5}', "data: should be an object"),
        (card(name=" "), "name is empty"),
        (card(description=["x"]), "data.description"),
        (card(character_book={"entries": [{}] * 1001}), "at most 1000"),
        (b"[" * 33 + b"]" * 33, "32 levels"),
        (b"[" * 100_000 + b"]" * 100_000, "32 levels"),
        (b" " * 2_000_001, "2,000,000 bytes"),
        (b"\x89PNG\r\n\x1a\n\0\0", "damaged"),
        (b"\xff\xd8\xff\xe0", "neither PNG nor JSON"),
    ],
    ids=range(11),
)
def test_check_names_the_file_and_the_cause(file, content, cause, capsys):
    file.write_bytes(content)
    assert main(["check", "--set", f"channels.main.cast=[{{card: {file}}}]"])
    error = capsys.readouterr().err
    assert f"cast.0: {file}: " in error
    assert cause in error


def test_what_is_no_card_is_refused(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "pipe")
    plain = picture(tmp_path / "plain.png")
    for name, cause in (("pipe", "not a file"), ("no", "No such"), ("plain.png", "carries no")):
        with pytest.raises(CardError, match=f"{name}: .*{cause}"):
            read_card(tmp_path / name)
    for limit, cause in (("MAX_PIXELS", "10 pixels"), ("MAX_FILE_BYTES", "10 bytes")):
        monkeypatch.setattr(character_cards, limit, 10)
        with pytest.raises(CardError, match=cause):
            read_card(plain)


def test_keys_are_whole_words_and_the_texts_are_bounded():
    cat, both = Lore(text="Cats.", keys=["cat", "猫"]), Lore(text="Owed.", keys=["a"], also=["b"])
    cues = ("The ＣAT sat.", "雨の猫だ", "catch a", "a b")
    assert [triggered([cat, both], cue, 99) for cue in cues] == [
        ["Cats."],
        ["Cats."],
        [],
        ["Owed."],
    ]
    many = [Lore(text=f"Fact {n} is long. " * 9, keys=["cat"]) for n in range(500)]
    assert 300 < len("".join(triggered(many, "cat", 400))) <= 400


def test_lore_reaches_the_model_once_when_the_story_touches_it(file):
    teller = Storyteller("main", Persona(cast=[{"card": file}]), blocks=lambda text: "Salt" in text)
    tell(teller, 1)
    early = turn(teller, "She saw the Kestrel.")[0].request
    assert "smuggler" in early
    assert "ship" not in early
    requests = [turn(teller, f"The Kestrel rocked {n} times.")[0].request for n in range(3)]
    assert ["is Vex's ship" in request for request in requests] == [True, False, False]
    assert "Salt" not in early + "".join(requests)
