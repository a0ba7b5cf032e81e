"""The routes for editing, on the real service and store, over scripted workers."""

import asyncio
import base64
import errno
import os
import signal
import sqlite3
from contextlib import asynccontextmanager, closing, suppress
from datetime import UTC, datetime

import aiohttp
import pytest

from daemon.app import editor, preview
from daemon.app.service import run_service
from daemon.config.edits.history import history_file
from daemon.config.edits.uploads import MAX_BYTES, uploads_folder
from daemon.config.load import load
from daemon.models import roster
from daemon.store.database import FILE_NAME
from daemon.system.notify import Notifier
from daemon.system.tasks import cancel
from rigs.network import free_port
from rigs.simulated_channel import write
from rigs.simulation import FakeBackend
from rigs.waiting import until
from stages.segment import SAMPLE_RATE, Picture, Speech
from tests.editing.files import BOOK, CARD, picture
from tests.http.schemas import check_reply
from tests.http.station import BEARER, TOKEN

FILE = """
mqtt: {broker: "off"}
moderation: {default_blocklist: false, blocklist: [turnip]}
models: {text: [{backend: transformers, model: scripted}]}
channels:
  main: {buffer_s: 5, reruns: false, logo: ./logo.png, video: {width: 320, height: 180}}
"""
JPEG = picture(kind="JPEG")


class Served:
    def __init__(self, folder):
        self.folder, self.state_dir, self.file = folder, folder / "state", folder / "story.yaml"
        self.file.write_text(FILE)
        (folder / "logo.png").write_bytes(picture())
        self.jobs = []
        self.job_s = 0.01

    def __call__(self, load, listener):
        def work(worker, job):
            self.jobs.append(job)
            if load.kind == "text":
                return write(worker, job)
            return Picture(JPEG, "fake") if load.kind == "image" else Speech(bytes(4 * SAMPLE_RATE))

        return FakeBackend(load.spec.backend, work, self.job_s, local=False).launch(load, listener)

    async def close(self):
        pass

    @asynccontextmanager
    async def running(self):
        address = f"127.0.0.1:{free_port()}"
        own = [f"state_dir={self.state_dir}", f"http={{listen: '{address}', token: {TOKEN}}}"]
        service = run_service(load(self.file, own), lambda: load(self.file, own), Notifier(None))
        task = asyncio.create_task(service)

        async def answering():
            assert not task.done(), task.exception()
            with suppress(aiohttp.ClientError):
                return await self.status()

        try:
            async with aiohttp.ClientSession(f"http://{address}", headers=BEARER) as self.http:
                await until(answering, "the service")
                yield
        finally:
            await cancel(task)

    async def status(self):
        async with self.http.get("/api/status") as reply:
            return await reply.json()

    async def ask(self, method, path="", expect=200, template=None, **options):
        async with self.http.request(method, f"/api/edits{path}", **options) as reply:
            is_json = reply.content_type.endswith("json")
            body = await (reply.json() if is_json else reply.read())
        assert reply.status == expect, body
        described = f"/api/edits{template or path}"
        check_reply(method, described, reply.status, reply.headers, body if is_json else None)
        return body

    async def send(self, method, path="", expect=200, **body):
        revision = (await self.ask("GET"))["revision"]
        return await self.ask(method, path, expect, json={"revision": revision, **body})

    async def edit(self, expect=200, **channels):
        return await self.send("PATCH", expect=expect, channels=channels)

    async def upload(self, kind, label, data, expect=200):
        params = {"kind": kind, "label": label}
        return await self.ask("POST", "/uploads", expect, params=params, data=data)

    async def preview(self, expect=200, **trial):
        return await self.ask("POST", "/preview", expect, json={"channel": "trial", **trial})

    async def aired(self, name, count=1):
        async def enough():
            return (await self.status())["channels"][name]["segments_aired"] >= count

        await until(enough, f"{count} segments on {name}")

    def stored_channels(self):
        with closing(sqlite3.connect(self.state_dir / FILE_NAME)) as db:
            return {*db.execute("SELECT channel FROM segments UNION SELECT name FROM channels")}


@pytest.fixture
def served(tmp_path, monkeypatch):
    served = Served(tmp_path)
    monkeypatch.setattr(roster, "LocalLauncher", lambda: served)
    return served


async def test_a_channel_is_added_removed_and_brought_back_with_its_stories(served):
    async with served.running():
        book = (await served.upload("book", "otter.md", BOOK))["name"]
        logo = (await served.upload("picture", "logo.png", picture("red")))["name"]
        assert (await served.upload("card", "vex.json", CARD))["character"] == "Vex"
        state = await served.edit(family={"title": "Ours", "read": book, "logo": logo})
        assert (state["undo"], state["labels"][book]) == ("Added “Ours”", "otter.md")
        small = await served.ask("GET", f"/uploads/{logo}", template="/uploads/{name}")
        own = await served.ask("GET", "/config-picture", params={"channel": "main"})
        assert small.startswith(b"\x89PNG") and own.startswith(b"\x89PNG") and small != own
        await served.ask("GET", f"/uploads/{book}", 404, template="/uploads/{name}")
        assert b"title: Ours" in await served.ask("GET", "/config.yaml")
        await served.aired("family")

        await served.edit(family=None)
        assert [*(await served.status())["channels"]] == ["main"]
    async with served.running():
        await served.send("POST", "/redo", 409)
        await served.send("POST", "/undo")
        async with served.http.get("/family/stories") as reply:
            assert (await reply.json())[0]["title"] == "The Otter"
        assert [*(await served.send("POST", "/redo"))["channels"]] == ["main"]


async def test_a_saved_schedule_and_time_zone_go_on_air(served):
    async def on_air(show):
        async def holds():
            return (await served.status())["channels"]["main"]["show"] == show

        await until(holds, f"the show {show}")

    hour = datetime.now(UTC).hour
    schedule = [
        {"at": f"{(hour - 2) % 24}:00", "show": "hour"},
        {"at": f"{(hour + 3) % 24}:00", "show": "off"},
    ]
    async with served.running():
        book = (await served.upload("book", "otter.md", BOOK))["name"]
        main = {"shows": {"hour": {"read": book}}, "schedule": schedule}
        await served.send("PATCH", timezone="UTC", channels={"main": main})
        await on_air("hour")
        await served.send("PATCH", timezone="Asia/Tokyo")
        await on_air("off")
        await served.send("POST", "/undo")
        await on_air("hour")


async def test_a_change_is_whole_or_nothing_and_of_two_at_once_one_wins(served, monkeypatch):
    async with served.running():
        before = await served.ask("GET")
        refused = await served.edit(422, family={}, main={"title": "Fine", "speed": 7})
        assert [each["key"] for each in refused["problems"]] == ["channels.main.speed"]
        await served.send("PATCH", expect=422, timezone="../etc", channels={"family": {}})
        await served.send("PATCH", expect=422, http={"token": "x"})
        await served.ask("PATCH", expect=422, data=b"{")
        await served.ask("PATCH", expect=413, data=b" " * 600_000)
        await served.upload("picture", "huge.png", bytes(MAX_BYTES["picture"] + 1), 413)
        await served.upload("module", "a.py", b"x", 400)

        def no_room(*_):
            raise OSError(errno.ENOSPC, "No space left on device")

        for where in ((editor, "write_draft"), (editor.Editor, "_publish")):
            with monkeypatch.context() as patch:
                patch.setattr(*where, no_room)
                assert "No space" in (await served.edit(507, family={}))["error"]
        book = (await served.upload("book", "otter.md", BOOK))["name"]
        (uploads_folder(served.state_dir) / book).write_bytes(b"\0")
        await served.edit(422, family={"read": book})
        assert await served.ask("GET") == before and not history_file(served.state_dir).exists()
        assert [*(await served.status())["channels"]] == ["main"]

        async def retitle(title, **options):
            body = {"revision": before["revision"], "channels": {"main": {"title": title}}}
            async with served.http.patch("/api/edits", json=body, **options) as reply:
                return reply.status, title

        assert (await retitle("A", headers={"Sec-Fetch-Site": "cross-site"}))[0] == 403
        assert (await retitle("A", headers={"Authorization": "Bearer no"}))[0] == 401
        outcome = dict(await asyncio.gather(retitle("A"), retitle("B")))
        assert outcome.keys() == {200, 409}
        assert (await served.ask("GET"))["channels"]["main"]["settings"]["title"] == outcome[200]


async def test_edits_outlast_a_reload_and_nothing_in_them_stops_a_start(served):
    async with served.running():
        book = (await served.upload("book", "otter.md", BOOK))["name"]
        state = await served.edit(main={"title": "Ours", "read": book})
        served.file.write_text(FILE.replace("reruns: false", "reruns: false, speed: 1.5"))
        os.kill(os.getpid(), signal.SIGHUP)

        async def reloaded():
            settings = (await served.ask("GET"))["channels"]["main"]["settings"]
            return settings["speed"] == 1.5 and settings

        assert (await until(reloaded, "the reload"))["title"] == "Ours"
        await served.ask("POST", "/undo", 409, json={"revision": state["revision"]})

    (uploads_folder(served.state_dir) / book).write_bytes(b"\0")
    async with served.running():
        state = await served.ask("GET")
        assert [each["key"] for each in state["clashes"]] == ["channels.main.read"]
        assert state["edited"] == ["channels.main.title"]
        assert "channels.main.read is kept" in str((await served.status())["warnings"])

    (file := history_file(served.state_dir)).write_text('{"format": 2}')
    async with served.running():
        assert "newer storycast" in (await served.edit(503, main={"title": "New"}))["error"]
    file.write_text('{"format": 1, "vers')
    async with served.running():
        assert "damaged" in (await served.ask("GET"))["trouble"]
        assert not (await served.edit(main={"title": "New"}))["trouble"]
    assert file.with_name("edits.json.old").read_text() == '{"format": 1, "vers'


async def test_a_preview_uses_the_unsaved_settings_and_the_gate_and_stores_nothing(served):
    (served.folder / "otter.md").write_text(BOOK)
    served.file.write_text(FILE.replace("reruns: false", "reruns: false, read: ./otter.md"))
    async with served.running():
        await served.aired("main")
        before = await served.ask("GET")
        settings = {
            "premise": "Zorbo herds comets.",
            "cast": [{"name": "Zorbo", "voice": "male-3"}],
            "shows": {"night": {"style": "charcoal", "speed": 0.8}},
        }
        sample = await served.preview(settings=settings, show="night")
        assert len(sample["text"]) > 100 and base64.b64decode(sample["picture"]) == JPEG
        assert base64.b64decode(sample["sound"]).startswith(b"RIFF") and not sample["notes"]
        assert all(word in str(served.jobs) for word in ("herds comets", "charcoal", "speed=0.8"))

        assert (await served.preview(settings=settings, say="Hi.", speaker="Zorbo"))["sound"]
        assert "Line(text='Hi.', voice='male-3'" in str(served.jobs)
        refused = await served.preview(say="A turnip.")
        assert not refused["sound"] and "Moderation" in refused["notes"][0]
        book = (await served.upload("book", "b.txt", f"I ate a turnip.\n\n{BOOK}"))["name"]
        read = (await served.preview(settings={"read": book}))["text"]
        assert "otter" in read and "turnip" not in read
        await served.preview(422, settings={"voice": "../x.onnx"})
        await served.preview(422, show="night")

        assert await served.ask("GET") == before
        assert "text" not in (await served.status())["models"]
    assert served.stored_channels() == {("main",)}


async def test_a_preview_gives_way_to_a_channel_that_is_short(served, monkeypatch):
    monkeypatch.setattr(preview, "DEADLINE_S", 2)
    served.job_s = 5
    async with served.running():
        given_up = aiohttp.ClientTimeout(0.3)
        with pytest.raises(TimeoutError):
            await served.ask("POST", "/preview", json={"channel": "trial"}, timeout=given_up)
        await served.preview(429)

        async def admitted():
            async with served.http.post("/api/edits/preview", json={"channel": "trial"}) as reply:
                return reply.ok and await reply.json()

        sample = await until(admitted, "room for another preview")
        assert not sample["text"] and "busy" in sample["notes"][0]
        assert "a preview" not in str(served.jobs)
