import math
import time
from datetime import datetime
from itertools import pairwise

import pytest

from daemon.config.load import load_config
from daemon.config.masked import masked
from daemon.system.errors import UsageError

WEEK = """
timezone: Europe/Berlin
channels:
  main:
    title: Harbour Tales
    gentle: true
    speed: 1.2
    shows:
      bedtime: {speed: 0.9}
      book_hour: {read: oz.txt, gentle: false}
    schedule:
      - {at: 19:00, show: bedtime}
      - {at: 8:00}
      - {at: "16:00", days: [Sat, sun], show: book_hour}
      - {at: 21:00, show: off}
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "c.yaml").write_text(text)
        return load_config(tmp_path / "c.yaml")

    return load


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def listing(table, start, end):
    slots = list(table.between(moment(start), moment(end)))
    assert all(one.end == other.start for one, other in pairwise(slots))
    return [(f"{table.local(slot.start):%a %H:%M%z}", slot.show) for slot in slots]


def scheduled(load, entries, zone="Europe/Berlin"):
    text = f"timezone: {zone}\nchannels: {{main: {{shows: {{a: , b: }}, schedule: {entries}}}}}"
    return load(text).timetable("main")


def test_each_entry_lasts_until_the_next(load):
    assert listing(load(WEEK).timetable("main"), "2027-01-08T20:00+01", "2027-01-09T19:01+01") == [
        ("Fri 19:00+0100", "bedtime"),
        ("Fri 21:00+0100", "off"),
        ("Sat 08:00+0100", None),
        ("Sat 16:00+0100", "book_hour"),
        ("Sat 19:00+0100", "bedtime"),
    ]


def test_a_show_changes_only_the_keys_that_it_gives(load, tmp_path):
    config = load(WEEK)
    channel = config.channels["main"]
    bedtime, book = channel.of_show("bedtime"), channel.of_show("book_hour")
    assert (bedtime.speed, bedtime.gentle, bedtime.read) == (0.9, True, None)
    assert (book.speed, book.gentle, book.read) == (1.2, False, tmp_path / "oz.txt")
    assert (book.title, channel.show_title("book_hour")) == ("Harbour Tales", "Book hour")
    assert masked(config)["channels"]["main"]["shows"]["bedtime"] == {"speed": 0.9}
    assert config != load(WEEK.replace(", gentle: false", ""))


def test_a_time_that_the_clocks_skip_starts_at_the_skip_and_keeps_its_order(load):
    table = scheduled(load, "[{at: 1:00}, {at: 2:30, show: a}, {at: 3:10, show: b}]")
    assert listing(table, "2027-03-28T01:00+01", "2027-03-28T12:00+02") == [
        ("Sun 01:00+0100", None),
        ("Sun 03:00+0200", "a"),
        ("Sun 03:10+0200", "b"),
    ]
    table = scheduled(load, "[{at: 1:00}, {at: 2:10, show: a}, {at: 2:40, show: b}]")
    assert table.at(moment("2027-03-28T03:00+02")).show == "b"


@pytest.mark.parametrize("zone", ["Europe/Berlin", "null"])
def test_a_time_that_the_clocks_repeat_counts_once(load, zone, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        table = scheduled(load, "[{at: 2:10, show: a}, {at: 2:40, show: b}]", zone)
        found = listing(table, "2027-10-31T02:10+02", "2027-11-01T02:11+01")
    time.tzset()
    assert found == [("Sun 02:10+0200", "a"), ("Sun 02:40+0200", "b"), ("Mon 02:10+0100", "a")]


def test_an_entry_with_days_overrules_one_without_and_like_slots_are_joined(load):
    table = scheduled(load, "[{at: 9:00, days: [wed], show: b}, {at: 9:00, show: a}]")
    assert listing(table, "2027-01-04T00:00+01", "2027-01-08T00:00+01") == [
        ("Thu 09:00+0100", "a"),
        ("Wed 09:00+0100", "b"),
        ("Thu 09:00+0100", "a"),
    ]


@pytest.mark.parametrize(("entries", "show"), [("[]", None), ("[{at: 9:00, show: a}]", "a")])
def test_a_show_that_never_changes_has_no_start_or_end(load, entries, show):
    slot = scheduled(load, entries).at(1.8e9)
    assert (slot.start, slot.end, slot.show) == (-math.inf, math.inf, show)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Europe/Berlin", "berlin", "did you mean `Europe/Berlin`"),
        ("Europe/Berlin", "../x", "unknown time zone"),
        ("19:00", "7pm", r"schedule.0.at: expected a time on the 24-hour clock"),
        ("19:00", "24:00", "from 00:00 to 23:59"),
        ("19:00", "08:00", "two entries start at 08:00"),
        ("show: bedtime", "show: bed", "'bed', which is not under `shows`"),
        ("bedtime: {", "off: {", "choose another name"),
        ("speed: 0.9", "speed: 9", "shows.bedtime.speed"),
        ("speed: 0.9", "buffer_s: 9", "shows.bedtime.buffer_s: unknown key"),
        ("Sat,", "weekend,", "expected mon or tue"),
    ],
)
def test_slips_are_named(load, old, new, message):
    with pytest.raises(UsageError, match=message):
        load(WEEK.replace(old, new))
