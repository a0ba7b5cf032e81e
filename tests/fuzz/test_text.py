"""Commands, chat, books and the other text that people send."""

import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from daemon.api.commands import MAX_SUGGESTION_CHARS, Refused, Suggest, parse_command
from daemon.config.sections.twitch import TwitchSettings
from daemon.doctor.model_files import count_parameters
from daemon.observe.log_relay import relayed
from daemon.twitch.irc import parse_line
from daemon.twitch.rules import ChatRules
from stages.books.book import blocks_of
from stages.chunking.sentences import MAX_CHARACTERS, split_sentences
from stages.chunking.spoken import spoken_text
from stages.moderation.blocklist import Blocklist
from stages.moderation.settings import ModerationSettings
from stages.runtime.textfile import TextFileError, decode_text
from stages.story.state import State, restore
from tests.fuzz.inputs import fuzz, json_values, near, near_bytes

COMMANDS = [b'{"action": "suggest", "text": "a fox"}', b'{"action": "drill", "fault": "hang"}']
MARKDOWN = (
    "---\ntitle: A\n---\n# One\n\nIt was **late**. [Dr. Fox](a) &amp; <b>I</b> ran.\n<!-- x -->\n"
    '```py\ncode\n```\nTwo\n===\n\n> "Go!" 雨停了。\n\n[a]: b\nChapter 3\n\n1. The end'
)
BLOCKLIST = Blocklist(ModerationSettings(blocklist=("zorblat",), default_blocklist=False))


def as_json(*keys):
    return json_values(*keys).map(lambda value: json.dumps(value).encode())


@fuzz(200)
@given(near_bytes(*COMMANDS) | as_json("action", "text", "model", "fault", "suggest", "skip"))
def test_commands(payload):
    try:
        command = parse_command(payload)
    except Refused as refusal:
        assert 400 <= refusal.status < 500 and 0 < len(refusal.error.encode()) < 1200
    else:
        assert parse_command(command.model_dump_json().encode()) == command


@fuzz(200)
@given(near_bytes(b"@badges=vip/1;mod=0 :mira!m@h PRIVMSG #a :!story a fox\r\n", b"PING :x\r\n"))
def test_chat_lines(raw):
    line = parse_line(raw)
    assert len(line.login) <= 64 and (not line.moderator or b"mod=1" in raw)
    text = line.parameters[-1] if line.parameters else ""
    if command := ChatRules(TwitchSettings(channel="a")).read(line.login, False, text, 0):
        assert isinstance(command, Suggest) and len(command.text) <= MAX_SUGGESTION_CHARS


@fuzz(150)
@given(near_bytes(*("Søren\r\n雨 fox".encode(name) for name in ("utf-8", "utf-16", "utf-32"))))
def test_text_files(data):
    with suppress(TextFileError):
        assert not {*decode_text(data, "a.txt").encode()} & {*b"\r\0"}


@fuzz(100)
@given(near(MARKDOWN, words=["```", "<!--", "-->", "&#", "&#x110000;", "&#xd800;", "](", "\n\n"]))
def test_markdown(text):
    for block in blocks_of(text):
        assert block.mark and len(block.text) <= 4000
        for sentence in split_sentences(block.text):
            assert 0 < len(sentence) <= MAX_CHARACTERS
            spoken_text(sentence).encode()


@fuzz(80)
@given(near("The fox", "f0x!"))
def test_no_neighbour_hides_a_blocked_word(text):
    assert BLOCKLIST.blocks(f"{text} zorblat {text}")


@fuzz(60)
@given(near(State().model_dump_json()))
def test_saved_stories(saved):
    assert isinstance(restore(saved), State)


@fuzz(80)
@given(near_bytes(b'{"time": "t", "level": "info", "logger": "a", "message": "m", "pid": 1}'))
def test_relayed_log_lines(raw):
    level, line = relayed(raw)
    assert line.isprintable() and json.loads(line)["level"] == level


@fuzz(80)
@given(
    near_bytes(b'{"a": {"shape": [1, 2], "data_offsets": [0, 8]}}')
    | as_json("shape", "data_offsets"),
    st.sampled_from([0, 1, 2**62]),
)
def test_headers_of_weights(tmp_path_factory, header, wrong):
    file = tmp_path_factory.getbasetemp() / "fuzz.safetensors"
    file.write_bytes((len(header) + wrong).to_bytes(8, "little") + header + bytes(8))
    with suppress(ValueError):
        assert isinstance(count_parameters(file), int)
