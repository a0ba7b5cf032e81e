"""Suggestions through the real station, from each way in, over scripted workers."""

import asyncio
import json
import re
from contextlib import AsyncExitStack, asynccontextmanager, closing

import aiohttp
import pytest
from playwright.async_api import expect

from daemon.api.commands import Refused, Suggest
from daemon.app.station import Reporting, Station
from daemon.cli import main
from daemon.config.schema import Config
from daemon.http.server import serve
from daemon.models import roster
from daemon.store.store import Store
from daemon.system.tasks import crew
from rigs.simulated_channel import write
from rigs.waiting import until
from stages.outputs.webrtc.viewers import Viewers
from stages.playout.playout import Playout
from tests.app import test_station
from tests.browser import MARKUP, open_browser
from tests.http.station import BEARER, TOKEN
from tests.mosquitto import Mosquitto, Subscriber
from tests.mqtt import fakes

MODERATOR = "badges=lead_moderator/1;mod=0"


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    """All that the text model is asked."""
    requests = []

    def noting(worker, job):
        requests.append(job.request)
        return write(worker, job)

    monkeypatch.setattr(test_station, "write", noting)
    monkeypatch.setattr(roster, "LocalLauncher", test_station.ScriptedLauncher)
    return requests


@pytest.fixture
def screen(monkeypatch):
    notices = []
    monkeypatch.setattr(Playout, "announce", lambda playout, text: notices.append(text))
    return notices


def config_of(chat=None, mqtt="off", channel=(), **audience):
    settings = {"buffer_s": 5, "audience": audience, "twitch": chat and chat.settings}
    return Config(
        channels={"main": settings | dict(channel)},
        moderation={"blocklist": ["blorp"]},
        http={"listen": "127.0.0.1:0", "token": TOKEN, "public_suggest": True},
        mqtt={"broker": mqtt},
    )


@asynccontextmanager
async def running(folder, config, on_air=False):
    """Until it is on air, the teller takes suggestions and uses none."""
    async with AsyncExitStack() as stack:
        store, viewers = stack.enter_context(closing(Store(folder))), Viewers(config.webrtc)
        station = Station(config, folder, store, viewers, await stack.enter_async_context(crew()))
        await station.start()
        station.heard = []
        if on_air:
            station.open(Reporting(segment=station.heard.append))
        stack.push_async_callback(viewers.close)
        station.url = await stack.enter_async_context(serve(station, viewers, config.http))
        station.http = await stack.enter_async_context(aiohttp.ClientSession(station.url))
        yield station


async def post(station, action, headers=None, **fields):
    body = {"action": action, **fields}
    async with station.http.post("/main/command", json=body, headers=headers) as reply:
        return reply.status


def held(station):
    return [each.text for each in station.suggestions("main")]


async def test_chat_is_credited_but_not_quoted_and_a_refusal_costs_no_turn(
    tmp_path, chat, screen, asked, caplog
):
    caplog.set_level("DEBUG", "daemon.twitch.chat")
    async with running(tmp_path, config_of(chat, chat_delay_s=0), on_air=True) as station:
        await chat.joined()
        chat.say("ana", "!story visit example.com")
        await until(lambda: "may not hold a link" in caplog.text, "the refusal")
        chat.say("ana", "@someone !story a whale sings")
        chat.say("ana", "!story too soon")
        chat.say("xxblorpsxx", "!story a heron dances")
        chat.say("call2025550199", "!story an otter juggles")
        await until(lambda: any("otter" in each for each in asked), "the last idea")
        chat.say("lee", "!story-pause", MODERATOR)
        await until(lambda: station.status().channels["main"].paused, "the pause")
    names = ["ana", "the audience", "the audience"]
    assert screen == [f"An idea from {name} was taken" for name in names]
    told = " ".join(asked)
    assert "whale" in told and "example" not in told and "too soon" not in told


async def test_a_model_that_copies_a_strangers_words_gets_none_of_them_on_air(
    tmp_path, chat, monkeypatch
):
    ideas = ["A man chases the fox with a ladle", "Tim Baker is a loser"]
    refused = ["you loser see example.com", "Tim Baker lives at 12 Elm Street"]
    copied = []

    def copying(worker, job):
        copied.extend(found := re.findall(r'This happens in the story: "(.*)"', job.request))
        return " ".join([write(worker, job), *(f"{each}." for each in found)])

    monkeypatch.setattr(test_station, "write", copying)
    config = config_of(chat, channel={"buffer_s": 200}, chat_delay_s=0)
    async with running(tmp_path, config) as station:
        await chat.joined()
        for number, text in enumerate([*refused, *ideas]):
            chat.say(f"fan{number}", f"!story {text}")
        await until(lambda: "Tim Baker is" in station._channels["main"]._flow.teller.save())
        station.open(Reporting(segment=station.heard.append))
        await until(lambda: len(copied) > 1 and len(station.buffer("main")) > 8, "later scenes")
        told = str([*station.heard, *station.buffer("main")])
    assert copied == ideas and "a man" in told
    assert not re.search(r"with a ladle|\bTim\b|Baker|loser|Elm Street", told)


@pytest.mark.parametrize("waits", [{"chat_delay_s": 600}, {"chat_delay_s": 0}, {"approval": True}])
async def test_what_a_moderator_deletes_is_withdrawn_wherever_it_waits(
    tmp_path, chat, asked, screen, waits
):
    async with running(tmp_path, config_of(chat, **waits)) as station:
        await chat.joined()
        chat.say("ana", "!story a walrus", "id=1")
        chat.send(":tmi.twitch.tv CLEARCHAT #tales")
        chat.say("bo", "!story a heron", "id=2")
        chat.say("cy", "!story an otter", "id=3")
        chat.say("di", "!story a whale", "id=4")
        chat.send("@login=bo;target-msg-id=2 :tmi.twitch.tv CLEARMSG #tales :!story a heron")
        chat.send("@ban-duration=600 :tmi.twitch.tv CLEARCHAT #tales :cy")
        chat.send(":tmi.twitch.tv CLEARCHAT #other :di")
        chat.say("lee", "!story a marmot", MODERATOR)
        await until(lambda: "marmot" in str(station._channels["main"]._suggestions.notes))
        assert bool(screen) == (waits == {"chat_delay_s": 0})
    async with running(tmp_path, config_of(), on_air=True) as station:
        for each in station.suggestions("main"):
            await post(station, "approve", BEARER, id=each.id)
        await until(lambda: any("marmot" in each for each in asked), "the last idea")
    told = " ".join(asked)
    assert [word for word in ("walrus", "heron", "otter", "whale") if word in told] == ["whale"]


async def test_held_suggestions_are_private_bounded_and_survive_a_restart(
    tmp_path, asked, screen, capsys
):
    config = config_of(approval=True, max_waiting=2)
    async with running(tmp_path, config, on_air=True) as station:
        ideas = ("a walrus", "a blorp", "a whale", "a whale", "an otter")
        assert [await post(station, "suggest", text=t) for t in ideas] == [200, 422, 200, 429, 429]
        before = await (await station.http.get("/main/suggestions", headers=BEARER)).json()
        assert before[0] == {"id": before[0]["id"], "text": "a walrus", "from": "http:127.0.0.1"}
        assert (await station.http.get("/main/suggestions")).status == 401
        assert await post(station, "approve", id=before[0]["id"]) == 401
        for path in ("/api/status", "/metrics", "/main/recent"):
            assert "walrus" not in await (await station.http.get(path)).text()
    assert screen == []
    async with running(tmp_path, config, on_air=True) as station:

        def storycast(*words):
            there = ("--url", station.url, "--set", f"http.token={TOKEN}")
            return asyncio.to_thread(main, [*words, *there])

        assert await storycast("suggestions", "--json") == 0
        assert json.loads(capsys.readouterr().out) == before
        assert await storycast("send", "reject", before[0]["id"]) == 0
        assert await post(station, "approve", BEARER, id=before[0]["id"]) == 404
        assert await storycast("suggestions") == 0
        assert f"{before[1]['id']}  http:127.0.0.1  a whale" in capsys.readouterr().out
        assert await storycast("send", "approve", before[1]["id"]) == 0
        await until(lambda: any("whale" in each for each in asked), "the approved idea")
    assert "walrus" not in " ".join(asked)
    assert screen == ["An idea from the audience was taken"]


async def test_moderators_decide_in_chat_and_over_mqtt(tmp_path, chat, screen):
    chat.settings["cooldown_s"] = 0
    with Mosquitto(tmp_path) as broker, Subscriber(broker.port) as seen:
        config, topic = config_of(chat, broker.url, approval=True), "storycast/main/suggestions"
        async with running(tmp_path, config) as station, fakes.serving(config, station):
            await chat.joined()
            for number, name in enumerate(["ana", "ana", "bo", "cy", "di"]):
                chat.say(name, f"!story idea {number}", f"id=m{number}")
            chat.say("di", "!story-approve di")
            chat.say("lee", "!story-approve", MODERATOR)
            chat.say("lee", "!story-approve ana", MODERATOR)  # She has two.
            chat.say("lee", "!story-reject @Bo", MODERATOR)
            chat.say("lee", "!story-approve cy", MODERATOR)
            chat.say("lee", "@ana !story-approve", f"{MODERATOR};reply-parent-msg-id=m1")
            await until(lambda: len(screen) == 2, "the approvals")
            assert held(station) == ["idea 0", "idea 4"]

            def listed():
                return [each["text"] for last in seen.json(topic)[-1:] for each in last]

            await until(lambda: listed() == held(station), "the list")
            for action, each in zip(("reject", "approve"), seen.json(topic)[-1], strict=True):
                seen.publish("storycast/main/command", {"action": action, "id": each["id"]})
            await until(lambda: seen.json(topic)[-1] == [], "the empty list")
    assert screen == [f"An idea from {name} was taken" for name in ("cy", "ana", "di")]


async def test_a_class_behind_one_address_is_heard_in_turn(tmp_path, asked):
    async with running(tmp_path, config_of(), on_air=True) as station:
        assert {await post(station, "suggest", text=f"{n} blorps") for n in range(30)} == {422}
        ideas = (post(station, "suggest", text=f"a whale called N{n}") for n in range(30))
        assert set(await asyncio.gather(*ideas)) == {200}
        # The teller itself holds eight.
        await until(lambda: len({*re.findall(r"N\d+", " ".join(asked))}) > 9, "ten ideas")


async def test_limits_follow_a_reload_and_a_flood_of_refusals_is_bounded(tmp_path):
    async def status(text, sender):
        try:
            await station.command("main", Suggest(text=text), sender)
        except Refused as refusal:
            return refusal.status
        return 200

    async with running(tmp_path, config_of()) as station:
        slow = {"sender_every_s": 86_400, "total_every_s": 86_400}
        await station.apply(config_of(sender_burst=2, total_burst=4, **slow))
        ideas = ("a blorp", "call 555-0123", "one", "two", "three")
        assert [await status(text, "a") for text in ideas] == [422, 422, 200, 200, 429]
        assert await status("three", "b") == 200
        assert [await status("a blorp", "c") for _ in range(10)] == [422] * 8 + [429] * 2
        assert [await status(text, "d") for text in ("four", "five")] == [200, 429]


async def test_a_channel_keeps_the_words_of_its_language_and_of_its_book(tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("Er aß einen Apfel. Ein Blorp kam. Die Pussy schlief.")
    config = config_of(channel={"read": book, "language": "de"})
    async with running(tmp_path, config, on_air=True) as station:
        await until(lambda: any("Pussy" in each.text for each in station.heard), "the cat")
    told = " ".join(each.text for each in station.heard)
    assert "Er aß" in told and "Blorp" not in told


async def test_the_console_decides_on_a_phone(tmp_path, screen):
    async with running(tmp_path, config_of(approval=True)) as station, open_browser() as browser:
        page = (await browser.watch(station.url, 390, 844)).page
        await page.get_by_label("What happens next?").fill(f"a walrus {MARKUP}")
        await page.keyboard.press("Enter")
        await expect(page.locator("#suggest-reply")).to_contain_text("moderator", timeout=60_000)
        await page.close()
        for text in ("a whale sings to the lighthouse keeper", "la" * 60):
            await post(station, "suggest", text=text)

        url = f"{station.url}/?operate#token={TOKEN}"
        viewer = await browser.watch(url, 390, 844, has_touch=True)
        page, rows = viewer.page, viewer.page.locator("#held li")
        await expect(rows.first).to_contain_text(MARKUP, timeout=60_000)
        assert await page.evaluate("document.documentElement.scrollWidth") <= 390
        assert await viewer.barriers() == []
        await rows.filter(has_text="walrus").get_by_role("button", name="Reject").tap()
        await rows.filter(has_text="whale").get_by_role("button", name="Approve").tap()
        await expect(rows).to_have_count(1, timeout=60_000)
        assert (held(station), len(screen), viewer.errors) == (["la" * 60], 1, [])
