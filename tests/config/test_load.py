import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.config.load import MAX_FILE_BYTES, load_config
from daemon.config.schema import Config
from daemon.system.errors import UsageError

ROOT = Path(__file__).parents[2]


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides):
        path = tmp_path / "c.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_config(path, overrides)

    return load


@pytest.fixture
def refusal(load):
    def refusal(text, *overrides):
        with pytest.raises(UsageError) as caught:
            load(text, *overrides)
        return str(caught.value)

    return refusal


@pytest.mark.parametrize(
    "text", ["", "# nothing\n", "---\n", "{}", "mqtt:\nmodels:\n  text:\nchannels:\n  main:\n---\n"]
)
def test_empty_means_defaults(load, text):
    assert load(text) == load_config(None) == Config()


def test_the_default_profile_is_the_defaults():
    assert load_config(ROOT / "configs/default.yaml").model_dump() == Config().model_dump()


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.yaml")), ids=lambda path: path.stem)
def test_every_profile_loads_by_name_from_anywhere(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_config(Path(path.stem)) == load_config(path)


def test_a_missing_file_is_not_replaced_by_a_profile(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match=r"no such file or profile.*smoke"):
        load_config(Path("smoke.yaml"))
    with pytest.raises(UsageError, match="No such file"):
        load_config(tmp_path / "smoke")


def test_text_stays_as_typed(load):
    config = load("""
        drills: Yes
        mqtt: {broker: off, username: 1_000, password: 0451, protocol: 5}
        moderation: {blocklist: [off, No, null, 1.50, 12:30, 2026-01-01]}
        channels:
          007: {language: no, temperature: 2e-4, voice: null, video: {fps: 030}}
        models:
          text: [{backend: "a.b:C", options: {x: 2e-4, y: 0451, z: [no, true, 3, "3", ~]}}]
    """)
    assert config.drills is True and config.mqtt.broker.get_secret_value() == "off"
    assert (config.mqtt.username, config.mqtt.password.get_secret_value()) == ("1_000", "0451")
    assert config.moderation.blocklist == ("off", "No", "null", "1.50", "12:30", "2026-01-01")
    channel = config.channels["007"]
    assert (channel.language, channel.temperature, channel.voice) == ("no", 0.0002, None)
    assert channel.video.fps == 30
    options = {"x": 0.0002, "y": "0451", "z": ["no", True, 3, "3", None]}
    assert config.models.text[0].options == options


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_files_from_other_editors(load, encoding):
    text = "channels:\n  main:\n    premise: |\n      Søren\n      森\n"
    assert load(text.replace("\n", "\r\n").encode(encoding)) == load(text)


def test_every_problem_is_reported_with_file_line_and_key(refusal):
    lines = refusal("""\
htp: {}
premise: A fox.
mqtt: {prefix: a}
mqtt: {prefix: b}
models:
  text:
    - backend: transformer
    - {backend: openai, model: m}
    - {model: m}
channels:
  main:
    temperature: 9
    speed: fast
    voice: ${NOT_SET_ANYWHERE}
    outputs: [gopher://host]
""").splitlines()[1:]
    expected = [
        "1: htp: unknown key; did you mean `http`?",
        "2: premise: unknown key; did you mean `channels.NAME.premise`?",
        "4: mqtt: duplicate key",
        "7: models.text.0.backend: unknown text backend 'transformer'; did you mean `transformers`",
        "8: models.text.1.url: the openai backend needs",
        "9: models.text.2.backend: this key is required",
        "12: channels.main.temperature: should be less than or equal to 2",
        "13: channels.main.speed: expected a number, not 'fast'",
        "14: channels.main.voice: the environment variable NOT_SET_ANYWHERE is not set",
        "15: channels.main.outputs.0: ",
    ]
    assert len(lines) == len(expected), lines
    for line, wanted in zip(lines, expected, strict=True):
        assert f"c.yaml:{wanted}" in line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- a", "found a list, but expected a section"),
        ("version: 2", "version: expected 1"),
        ("drills:\xa0true\nversion: 1", ":1: .*no-break space"),
        ("drills: 1", "expected true or false"),
        ("drills:", "has no value"),
        ("a: 1\n---\nb: 2", ":3: a second document"),
        ("mqtt:\n\tprefix: a", ":2: .*not tabs"),
        ("mqtt: {prefix: 'a\n\n", "from line 1"),
        ("# The channel that plays in the reading room.\ndrills: \x07", r":2: .*U\+0007"),
        ("drills: !!python/name:os.getcwd", "tags are not supported"),
        ("[a]: 1", "a key must be a word"),
        ("moderation: {blocklist: dragon}", "expected a list"),
        ("channels: {}", "at least one"),
        ("models: {text: []}", "at least one"),
        ("models: {speech: [{backend: openai, url: 'host:80'}]}", "url: .*http://"),
        ("moderation: {classifier: [{backend: transformers}]}", "model: .*needs"),
        ("channels: {a: {temperature: true}}", "expected a number"),
        ("channels: {a: {temperature: .nan}}", "expected a number"),
        ("channels: {a: {buffer_s: 1e999}}", "finite"),
        ("channels: {a: {video: {fps: 2.5}}}", "fps: .*integer"),
        ("channels: {a: {premise: {b: c}}}", "put it in quotes"),
        ('channels: {a: {premise: "\\ud800"}}', "broken character"),
        ("channels: {a: {premise: '${A:-b}'}}", r"write a variable as \$\{NAME\}"),
        ("channels: {API: {}}", "reserved"),
        ("channels: {../up: {}}", "a channel's name"),
        ("channels: {a+: {}}", "a channel's name"),
        ("channels: {a: {}, A: {}}", "rename one"),
        ("channels: {a: {facts: {sky: a/#/b}}}", "facts.sky: .*last level"),
        ("channels: {a: {facts: {all: '#'}}}", "facts.all: .*own topics"),
        ('channels: {a: {twitch: {channel: "a\\r\\nQUIT"}}}', "twitch.channel"),
        ("http: {listen: '0.0.0.0:8750'}", "token"),
        ("mqtt: {listen: '0.0.0.0:1883'}", "loopback only"),
        ("mqtt: {listen: '127.0.0.1:99999'}", "port"),
        ("mqtt: {prefix: a/}", "prefix"),
        ("mqtt: {image: true}", "outside broker"),
        ("mqtt: {broker: 'mqtt://h', ca_file: a}", "need TLS"),
    ],
)
def test_refusals(refusal, text, message):
    assert re.search(message, refusal(text))


def test_limits(refusal):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(28))
    assert re.search(r":\d+: a\d+.*aliases", refusal(bomb))
    assert "aliases" in refusal(f"a: &a {'x' * 500_000}\nb: [{'*a, ' * 20}]")
    assert "no finished anchor" in refusal("a: &a [*a]")
    assert "levels deep" in refusal("a: " + "[" * 5000)
    chain = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))
    assert "levels deep" in refusal(chain)
    assert "larger than" in refusal("#" * (MAX_FILE_BYTES + 1))
    assert refusal("".join(f"k{n}: 1\n" for n in range(70))).endswith("and 20 more")


def test_variables_are_text_not_yaml(load, monkeypatch):
    monkeypatch.setenv("WORDS", "null, a: [b] ${NOT_AGAIN}")
    monkeypatch.setenv("HEAT", "0.5")
    text = "channels: {a: {premise: ${WORDS}, temperature: ${HEAT}, style: $5 $${HEAT}}} # ${NO}"
    channel = load(text).channels["a"]
    assert (channel.premise, channel.temperature) == ("null, a: [b] ${NOT_AGAIN}", 0.5)
    assert channel.style == "$5 ${HEAT}"


@pytest.mark.parametrize(
    ("text", "override"),
    [
        *(
            (f"mqtt: {section}", "drills=no")
            for section in [
                "{password: [hunter2]}",
                "{password:hunter2}",
                "{password hunter2}",
                "{pasword: hunter2}",
                "{password: *hunter2}",
                "{password: &hunter2 }",
                "{password: !hunter2 }",
                "{password: !hunter2!a b}",
                '{password: "hunter2}',
                "{password: 'a${hunter2'}",
                "{broker: 'mqtt://a:hunter2@h:port'}",
                "{broker: 'mqtt://a:hunter2'}",
                "{keepalive_s: ${SECRET}}",
            ]
        ),
        ("channels: {a: {outputs: ['rtmpx://h/app/hunter2']}}", "drills=no"),
        ("models: {text: [{backend: ${SECRET}}]}", "drills=no"),
        ("", "http.token hunter2"),
        ("", "http.tokn=hunter2"),
        ("", "http.token=[hunter2"),
    ],
)
def test_no_message_shows_a_secret(refusal, monkeypatch, text, override):
    monkeypatch.setenv("SECRET", "hunter2" * 9)
    assert "hunter2" not in refusal(text, override)


def test_paths_follow_the_file_but_overrides_the_current_folder(load, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/a")
    config = load(
        "state_dir: ~/s\nchannels: {a: {read: book.md}}\n"
        "models: {image: [{backend: diffusers, model: ../m}, {backend: diffusers, model: a/b}]}",
        "channels.b.read=book.md",
    )
    assert config.state_dir == Path("/home/a/s")
    assert [c.read for c in config.channels.values()] == [
        d / "book.md" for d in (tmp_path, Path.cwd())
    ]
    assert [spec.model for spec in config.models.image] == [str(tmp_path.parent / "m"), "a/b"]


def test_a_config_loads_after_the_current_folder_is_deleted(load, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert load("version: 1", "drills=yes").drills and load_config(None) == Config()


def test_an_override_keeps_the_rest_of_a_default():
    overrides = ["channels.main.language=no", "models.image.0.threads=2", "channels.b.style=a=b"]
    config = load_config(None, [*overrides, "models.speech[1]={backend: piper, model: m}"])
    expected = Config().model_dump()
    expected["channels"]["b"] = expected["channels"]["main"] | {"style": "a=b"}
    expected["channels"]["main"]["language"] = "no"
    expected["models"]["image"][0]["threads"] = 2
    expected["models"]["speech"] += (expected["models"]["speech"][0] | {"model": "m"},)
    assert config.model_dump() == expected


def test_an_override_replaces_one_place_only(load):
    text = "channels:\n  a: &a {speed: 1.5, style: ink}\n  b: *a\n  c: {<<: *a, style: oil}"
    config = load(
        text, "channels.a.speed=1", "channels.a.speed=2", "models.image=[backend: Sketch]"
    )
    found = [(each.speed, each.style) for each in config.channels.values()]
    assert found == [(2, "ink"), (1.5, "ink"), (1.5, "oil")]
    assert [spec.backend for spec in config.models.image] == ["sketch"]
    assert list(load(text, "channels={d: {}}").channels) == ["d"]
    assert load("http: {token: ${NOT_SET_ANYWHERE}}", "http.token=null").http.token is None


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("drills", "--set: write KEY=VALUE"),
        ("a..b=1", "--set: write KEY=VALUE"),
        ("drills=maybe", "--set: drills: expected true or false"),
        ("drills.x=1", "--set: drills: this is a single value"),
        ("mqtt.listen.x=1", "--set: mqtt.listen: "),
        ("mqtt.prefx=a", "--set: mqtt.prefx: unknown key; did you mean `prefix`?"),
        ("models.text.5.model=a", "--set: models.text.5: this is a list of 1"),
        ("models.text.model=a", "--set: models.text.model: this is a list of 1"),
    ],
)
def test_bad_overrides(refusal, override, message):
    assert refusal("drills: no", override).startswith(message)


PIECES = ["channels", "main", "models", "text", "options", "mqtt", "broker", "facts", "read", "<<"]
PIECES += ["outputs", "backend", ": ", "\n", "  ", "- ", "&a ", "*a", "${", *"{}[],.=0~'\"!|?%\\"]


@given(*[st.lists(st.sampled_from(PIECES), max_size=20).map("".join)] * 2)
def test_any_input_gives_a_config_or_a_message(tmp_path_factory, text, override):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(text)
    for arguments in ((path,), (None, [override]), (None, [f"channels.a={text}"])):
        with suppress(UsageError):
            assert isinstance(load_config(*arguments), Config)


def test_a_token_whose_variable_is_unset_is_not_also_reported_as_missing():
    settings = ["http.listen=0.0.0.0:8080", "http.token=${MY_TOKEN}"]
    with pytest.raises(UsageError, match="MY_TOKEN is not set") as raised:
        load_config(None, settings, {})
    assert len(str(raised.value).splitlines()) == 1
