"""Edits over a config file, with no daemon: the rule, the allow-list, clashes and export."""

import json
import os
import subprocess
from contextlib import closing
from functools import partial

import pytest
from PIL import Image
from pydantic import ValidationError

from daemon.cli import main
from daemon.config.edits import uploads
from daemon.config.edits.changes import changed
from daemon.config.edits.export import as_yaml
from daemon.config.edits.forms import Change
from daemon.config.edits.history import KEPT_VERSIONS, history_file, read_history, write_draft
from daemon.config.edits.layers import with_edits
from daemon.config.edits.problems import Misfit, in_plain_words
from daemon.config.edits.view import edited_form
from daemon.config.load import load, load_config
from daemon.config.profiles import profiles
from daemon.store.store import Store
from rigs.running import STORYCAST
from tests.editing.files import BOOK, CARD, picture

FILE = """
channels:
  main:
    premise: Two robots bake.
    temperature: 0.5
    cast:
      - {name: Bao, who: an octopus, picture: ./bao.png, voice: ./bao.onnx}
      - {card: ./vex.json}
    shows:
      classic: {read: ./oz.txt, detours: 7}
      night: {gentle: true}
    schedule: [{at: "19:00", show: night}]
  news: {}
"""


class Home:
    def __init__(self, folder):
        self.folder, self.state, self.overrides = folder, folder / "state", []
        self.file = folder / "story.yaml"
        (folder / "bao.png").write_bytes(picture())
        (folder / "vex.json").write_text(CARD)
        (folder / "oz.txt").write_text(BOOK)
        self.write(FILE)

    def write(self, text):
        self.file.write_text(f"state_dir: {self.state}\n{text}")

    def now(self):
        return with_edits(load(self.file, self.overrides), thorough=True)

    def channel(self, name="main"):
        return self.now().config.channels[name]

    def form(self):
        return edited_form(load_config(self.file), self.now().applied, "main")

    def upload(self, kind, label, data):
        return uploads.keep_upload(self.state, kind, label, data).name

    def edit(self, forget=(), **channels):
        path, find = history_file(self.state), partial(uploads.find_upload, self.state)
        body = json.dumps({"revision": "", "channels": channels, "forget": forget})
        try:
            change, history = Change.model_validate_json(body), read_history(path)
        except ValidationError as error:
            raise Misfit(in_plain_words(error)) from None
        edits = changed(load(self.file, self.overrides), self.now(), history.edits, change, find)
        write_draft(history.followed_by(edits, "a test", {}), path).replace(path)
        return edits

    def refusal(self, **channels):
        with pytest.raises(Misfit) as refused:
            self.edit(**channels)
        return {each.key: each.message for each in refused.value.problems}

    def cli(self, *words):
        return main([*words, "-c", str(self.file)])


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_an_edit_wins_key_by_key_and_the_command_line_wins_over_it(home):
    edits = home.edit(main=home.form() | {"premise": "Ants dig.", "speed": 0.9})
    assert edits == {"channels.main.premise": "Ants dig.", "channels.main.speed": 0.9}

    home.write(FILE.replace("Two robots bake.", "Owls.\n    rating: children"))
    channel = home.channel()
    assert (channel.premise, channel.rating, channel.temperature) == ("Ants dig.", "children", 0.5)
    assert "system" not in channel.model_fields_set

    home.overrides = ["channels.main.premise=Bees."]
    assert (home.channel().premise, home.channel().speed) == ("Bees.", 0.9)
    assert "--set" in home.refusal(main={"premise": "Moles."})["channels.main.premise"]
    assert "--set" in home.refusal(main=None)["channels.main"]
    home.edit(main={"title": "Bees"})
    home.overrides = []
    assert home.channel().premise == "Ants dig."
    home.edit(forget=["channels.main"])
    assert home.now().config == load_config(home.file)


def test_a_cast_and_a_show_keep_what_only_the_file_can_give(home):
    form = home.form()
    assert str(home.folder) not in json.dumps(form)
    bao, vex = form["cast"]
    classic = form["shows"]["classic"] | {"speed": 0.8}
    home.edit(main={"cast": [vex, bao | {"name": "Boo"}], "shows": {"classic": classic}})

    (vex, boo), show = home.channel().cast, home.channel().shows["classic"]
    assert (boo.name, boo.picture) == ("Boo", home.folder / "bao.png")
    assert boo.voice == str(home.folder / "bao.onnx")
    assert "mends kites" in vex.lore[0].text
    assert show.given == {"read": home.folder / "oz.txt", "detours": 7, "speed": 0.8}
    assert "night" in home.channel().shows


@pytest.mark.parametrize(
    ("form", "key"),
    [
        ({"outputs": ["hls://"]}, "outputs"),
        ({"twitch": {"channel": "tales"}}, "twitch"),
        ({"music": {"folder": "."}}, "music"),
        ({"video": {"font": "a.ttf"}}, "video"),
        ({"backdrops": []}, "backdrops"),
        ({"read": "oz.txt"}, "read"),
        ({"read": "config"}, "read"),
        ({"logo": "../bao.png"}, "logo"),
        ({"logo": f"book-{'0' * 32}.txt"}, "logo"),
        ({"logo": f"picture-{'0' * 32}.png"}, "logo"),
        ({"voice": "./bao.onnx"}, "voice"),
        ({"voice": "someone/voices"}, "voice"),
        ({"voice": "de_DE-thorsten-high"}, "voice"),
        ({"cast": [{"name": "A", "voice": "bao.bin"}]}, "cast.0.voice"),
        ({"cast": [{"name": "A", "voice": "gpt2"}]}, "cast.0.voice"),
        ({"cast": [{"card": "vex.json"}]}, "cast.0.card"),
        ({"cast": [{"name": "A", "picture": "bao.png"}]}, "cast.0.picture"),
        ({"shows": {"a": {"read": "oz.txt"}}}, "shows.a.read"),
        ({"shows": {"a": {"read": "config"}}}, "shows.a.read"),
        ({"shows": {"a": {"backdrops": []}}}, "shows.a.backdrops"),
        ({"shows": {"pronounce": {"voice": "gpt2"}}}, "shows.pronounce.voice"),
        ({"shows": {"a": {"cast": [{"name": "A", "voice": "~"}]}}}, "shows.a.cast.0.voice"),
    ],
)
def test_no_path_module_or_address_can_be_set(home, form, key):
    assert [*home.refusal(main=form)] == [f"channels.main.{key}"]
    assert not history_file(home.state).exists()


def test_stored_edits_pass_the_allow_list_again(home):
    home.edit(main={"title": "Ours"})
    path = history_file(home.state)
    edits = {"channels.main.title": "Ours", "channels.main.read": str(home.folder / "oz.txt")}
    edits |= {"channels.main.outputs": ["hls://"], "state_dir": "elsewhere", "channels": 3}
    write_draft(read_history(path).followed_by(edits, "", {}), path).replace(path)
    assert {*home.now().clashes} == edits.keys() - {"channels.main.title"}
    assert (home.channel().title, home.channel().read, home.channel().outputs) == ("Ours", None, ())


def test_every_problem_is_named_at_once_in_plain_words(home):
    form = {"premise": " ", "speed": 9, "language": "Germen", "cast": [{"who": "x" * 200}]}
    problems = home.refusal(main=form | {"schedule": [{"at": "25:00"}]}, api={})
    assert problems.pop("channels.main.language").endswith("did you mean `de` (German)?")
    assert "24-hour clock" in problems.pop("channels.main.schedule.0.at")
    assert "reserved" in problems.pop("channels.api")
    assert problems == {
        "channels.main.premise": "this cannot be left empty",
        "channels.main.speed": "this can be at most 2",
        "channels.main.cast.0.name": "this cannot be left empty",
        "channels.main.cast.0.who": "this is too long; use at most 160 characters",
    }
    assert home.refusal(main=None, news=None) == {"channels": "the last channel cannot be removed"}
    assert [*home.refusal(main={"shows": {"night": None}})] == ["channels.main.schedule"]


def test_an_edit_that_no_longer_fits_is_set_aside_alone_and_comes_back(home, capsys):
    schedule = [{"at": "16:00", "show": "classic"}]
    home.edit(main={"schedule": schedule, "rating": "children"}, news={"title": "News"})
    fitting = home.now().config

    home.write("channels: {main: {premise: Owls.}}")
    assert {*home.now().clashes} == {"channels.main.schedule", "channels.news"}
    assert (home.channel().rating, [*home.now().config.channels]) == ("children", ["main"])
    assert home.cli("check") == 0
    said = capsys.readouterr()
    assert "an edit wins over the config file" in said.out
    assert "edited: channels.main.rating" in said.out
    assert "channels.main.schedule is kept but not in force" in said.err

    home.edit(main={"speed": 0.9})
    home.edit(main={"speed": 1})
    home.write(FILE)
    assert home.now().config == fitting


def test_the_last_channel_stays_whatever_was_removed(home):
    home.edit(main=None, family={"premise": "Otters."})
    assert [*home.now().config.channels] == ["news", "family"]
    home.edit(family=None)
    home.write("channels: {main: {}}")
    assert ([*home.now().config.channels], [*home.now().clashes]) == (["main"], ["channels.main"])


@pytest.mark.parametrize("text", ['{"format": 1, "versi', '{"format": 2}', "", "[]"])
def test_unreadable_edits_stop_no_command(home, text, capsys):
    home.edit(main={"title": "Ours"})
    history_file(home.state).write_text(text)
    assert home.cli("check") == 0
    assert "no edit is in force" in capsys.readouterr().err
    assert history_file(home.state).read_text() == text


def test_tell_reads_the_uploaded_book(home):
    book = home.upload("book", "heron.txt", b"A heron stood in the reeds all day.")
    home.edit(family={"read": book})
    command = [STORYCAST, "tell", "-c", home.file, "--channel", "family", "--minutes", "1"]
    told = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    assert json.loads(told)["text"] == "A heron stood in the reeds all day."


@pytest.mark.parametrize("profile", profiles())
def test_each_profile_is_exported_as_it_is(profile, tmp_path):
    class Anything(dict):
        def __contains__(self, name):
            return True

        def get(self, name, default=None):
            return "from-the-environment"

    loaded = load(profiles()[profile], environment=Anything())
    (file := tmp_path / "again.yaml").write_text(as_yaml(loaded.config, loaded.with_variables, {}))
    assert load_config(file, environment=Anything()) == loaded.config


def test_the_export_has_the_edits_and_no_secret(home, capsys, monkeypatch):
    secrets = """
http: {token: hush-the-token-0451}
mqtt: {broker: "mqtt://mira:hush-1@127.0.0.1", prefix: "${PREFIX}"}
models:
  text: [{backend: openai, url: "http://127.0.0.1:9/v1", options: {auth: {user: hush-2}}}]
"""
    outputs = '  news: {outputs: ["hls://", "rtmp://127.0.0.1/hush-3/${PREFIX}"]}'
    home.write(secrets + FILE.replace("  news: {}", outputs))
    monkeypatch.setenv("PREFIX", "hush-4")
    logo = home.upload("picture", "logo.png", picture())
    home.edit(family={"premise": "It costs ${PREFIX}: no.", "logo": logo, "title": "007"})
    assert home.channel("family").premise == "It costs ${PREFIX}: no."

    assert home.cli("check", "--yaml") == 0
    text = capsys.readouterr().out
    assert "hush" not in text and "mends kites." not in text
    (file := home.folder / "exported.yaml").write_text(text)
    variables = {
        "PREFIX": "hush-4",
        "STORYCAST_HTTP_TOKEN": "hush-the-token-0451",
        "STORYCAST_MQTT_BROKER": "mqtt://mira:hush-1@127.0.0.1",
        "STORYCAST_MODELS_TEXT_0_OPTIONS_AUTH": "x",
        "STORYCAST_CHANNELS_NEWS_OUTPUTS_1": "rtmp://127.0.0.1/hush-3/hush-4",
    }
    again, now = load_config(file, environment=variables), home.now().config
    assert (again.channels, again.http, again.mqtt) == (now.channels, now.http, now.mqtt)


def test_uploads_are_checked_renamed_and_bounded(home, monkeypatch):
    exif = Image.Exif()
    exif[0x010F] = "Taken at home"
    name = home.upload("picture", "../../me.jpg", picture(kind="JPEG", exif=exif))
    (kept,) = uploads.uploads_folder(home.state).iterdir()
    assert kept.name == name and "me" not in name and b"at home" not in kept.read_bytes()

    for kind, label, data, said in [
        ("picture", "a.png", b"<svg/>", "a.png is not a PNG"),
        ("card", "b.png", picture(), "b.png: the picture carries no character card"),
        ("book", "c.mobi", b"words", "c.mobi: this is a Mobipocket book"),
        ("book", "d.epub", b"words", "d.epub: this is no EPUB"),
        ("book", "e.txt", b"", "e.txt is empty"),
    ]:
        with pytest.raises(ValueError, match=f"^{said}"):
            home.upload(kind, label, data)
    assert [*kept.parent.iterdir()] == [kept]

    monkeypatch.setattr(uploads, "MAX_FILES", 2)
    card = home.upload("card", "vex.json", CARD.encode())
    with pytest.raises(uploads.NoRoom):
        home.upload("picture", "third.png", picture("red"))
    uploads.clear_unused(home.state, used=())
    assert len(uploads.kept_uploads(home.state)) == 2  # A form may still be open.
    for path in uploads.kept_uploads(home.state):
        os.utime(path, (0, 0))
    uploads.clear_unused(home.state, used={card})
    assert [path.name for path in uploads.kept_uploads(home.state)] == [card]


def test_the_history_is_bounded(home):
    for number in range(KEPT_VERSIONS + 3):
        home.edit(news={"title": f"News {number}"})
    history = read_history(history_file(home.state))
    assert (len(history.versions), history.revision) == (KEPT_VERSIONS, KEPT_VERSIONS + 3)


def test_a_backup_carries_edits_and_uploads_and_a_restore_can_be_undone(home):
    home.state.mkdir()
    with closing(Store(home.state)):
        book = home.upload("book", "otter.txt", BOOK.encode())
        home.edit(family={"title": "Ours", "shows": {"hour": {"read": book}}})
    backup = str(home.folder / "backup.zip")
    assert home.cli("backup", "-o", backup) == 0

    home.edit(family={"title": "Later"})
    assert home.cli("restore", backup) == 0
    assert home.channel("family").title == "Ours"
    assert (
        read_history(history_file(home.state)).moved(-1).edits["channels.family.title"] == "Later"
    )

    home.state = home.folder / "another machine"
    home.write(FILE)
    assert home.cli("restore", backup) == 0
    read = home.channel("family").shows["hour"].read
    assert read.is_relative_to(home.state) and read.read_text() == BOOK
