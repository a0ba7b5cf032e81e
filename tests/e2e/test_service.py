"""The daemon as a service, on light backends: a file to read, the sketch painter and Piper."""

import asyncio
import json
import signal
import socket
import subprocess

import av
import yaml

from rigs.network import ROOT, free_port
from rigs.running import STORYCAST, Daemon, gone
from rigs.waiting import until
from tests.browser import open_browser
from tests.mosquitto import Subscriber

SMALL = {"width": 320, "height": 180, "fps": 10}
DICE = {"backend": "examples.custom_backend:DiceTeller"}


def write_config(folder, channels, text=DICE, **more):
    models = {"text": [text], "image": [{"backend": "sketch", "width": 320, "height": 184}]}
    channels = {name: {"video": SMALL, "buffer_s": 15, **each} for name, each in channels.items()}
    config = {"models": models, "channels": channels, "mqtt": {"broker": "off"}, **more}
    path = folder / "config.yaml"
    path.write_text(yaml.safe_dump(config))
    return path


def book(folder, name):
    path = folder / f"{name}.md"
    path.write_text(" ".join(f"On day {n} the {name} crossed the wide river." for n in range(99)))
    return str(path)


async def test_systemd_hears_of_start_life_reload_and_stop(tmp_path):
    config = write_config(tmp_path, {"main": {}})
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        listener.bind(str(tmp_path / "notify"))
        listener.setblocking(False)
        senders, heard = set(), []

        def listen():
            data, credentials, *_ = listener.recvmsg(4096, 256)
            senders.add(int.from_bytes(credentials[0][2][:4], "little"))
            heard.extend(data.decode().splitlines())

        asyncio.get_running_loop().add_reader(listener, listen)
        env = {"NOTIFY_SOCKET": str(tmp_path / "notify"), "WATCHDOG_USEC": "2000000"}
        with Daemon(tmp_path, config=config, env=env) as daemon:
            await until(lambda: "READY=1" in heard and "WATCHDOG=1" in heard, "READY")
            before_ready = heard[: heard.index("READY=1")]
            assert any(each.startswith("EXTEND_TIMEOUT_USEC=") for each in before_ready)
            assert any(each.startswith("STATUS=starting") for each in before_ready)

            second = await asyncio.to_thread(
                subprocess.run, [STORYCAST, "run", *daemon.options], capture_output=True, text=True
            )
            assert (second.returncode, "already running" in second.stderr) == (1, True)
            assert "Traceback" not in second.stderr

            daemon.process.send_signal(signal.SIGHUP)
            await until(lambda: heard.count("READY=1") == 2, "the reload")
            assert "RELOADING=1" in heard
            family = daemon.family()
        await until(lambda: "STOPPING=1" in heard, "STOPPING")
        asyncio.get_running_loop().remove_reader(listener)
    assert daemon.process.returncode == 0
    assert gone(family)
    assert senders == {daemon.process.pid}
    assert "Traceback" not in daemon.log.read_text()


async def test_a_reload_changes_channels_and_models_under_a_viewer(tmp_path):
    channels = {"main": {}, "old": {"read": book(tmp_path, "otter")}}
    with Daemon(tmp_path, config=write_config(tmp_path, channels)) as daemon:
        before = await daemon.aired(1)
        async with open_browser() as browser:
            viewer = await browser.watch(daemon.url, 640, 480)
            playing = await viewer.wait_playing()

            (tmp_path / "config.yaml").write_text("channels: {main: {temprature: 1}}")
            daemon.process.send_signal(signal.SIGHUP)
            refused = await daemon.wait(lambda status: status["warnings"], "the refusal")
            assert set(refused["channels"]) == {"main", "old"}
            assert "temperature" in daemon.log.read_text()

            channels = {"main": {"read": book(tmp_path, "heron")}, "new": {}}
            write_config(tmp_path, channels, {**DICE, "options": {"hero": "Odile"}})
            daemon.process.send_signal(signal.SIGHUP)
            await daemon.aired(1, "new")

            def swapped(status):
                return status["models"]["text"]["pid"] != before["models"]["text"]["pid"]

            after = await daemon.wait(swapped, "the new text model")
            assert (set(after["channels"]), after["warnings"]) == ({"main", "new"}, [])
            assert after["models"]["speech"]["pid"] == before["models"]["speech"]["pid"]
            for channel, word in (("main", "heron"), ("new", "Odile")):
                await skip_until(daemon, channel, word)
            assert (await viewer.wait_playing()).connections == playing.connections
            seqs = [each["seq"] for each in daemon.json("/main/recent")]
            assert seqs == list(range(seqs[0], seqs[-1] + 1))


async def skip_until(daemon, channel, word):
    def heard(status):
        daemon.command("skip", channel)
        return word in status["channels"][channel]["text"]

    await daemon.wait(heard, f"{word} on {channel}")


async def test_the_audience_steers_over_http_and_the_embedded_broker(tmp_path):
    port = free_port()
    config = write_config(
        tmp_path,
        {"main": {"audience": {"sender_burst": 3, "sender_every_s": 600}}},
        mqtt={"listen": f"127.0.0.1:{port}"},
        moderation={"blocklist": ["grumblewort"]},
    )
    with Daemon(tmp_path, config=config) as daemon:
        await daemon.aired(1)
        await daemon.wait(lambda status: not status["warnings"], "the broker")
        with Subscriber(port) as seen:

            async def send(**command):
                count = len(seen.json("storycast/main/reply"))
                seen.publish("storycast/main/command", command)
                return (await until(lambda: seen.json("storycast/main/reply")[count:], "a reply"))[
                    0
                ]

            assert await send(action="pause") == {"ok": True}
            assert daemon.channel()["paused"]
            assert daemon.command("resume") == (200, {"ok": True})
            assert not daemon.channel()["paused"]

            assert "moderation" in (await send(action="suggest", text="a GRÜMBLEWORT"))["error"]
            assert daemon.command("suggest", text="x" * 501)[0] == 400
            assert daemon.command("suggest", text="🦊🦊")[0] == 400
            assert daemon.command("drill", fault="crash")[0] == 403
            assert daemon.command("skip", channel="nowhere")[0] == 404
            codes = [daemon.command("suggest", text=f"a purple whale {n}")[0] for n in range(4)]
            assert codes == [200, 200, 200, 429]

            story = daemon.json("/main/recent")[-1]["story"]
            assert await send(action="new_story") == {"ok": True}

            def in_new_story():
                daemon.command("skip")
                return any(each["story"] > story for each in seen.json("storycast/main/segment"))

            await until(lambda: asyncio.sleep(0.2, in_new_story()), "a new story")
            assert await send(action="rebuild", model="speech") == {"ok": True}
            await daemon.wait(lambda status: status["models"]["speech"]["rebuilds"], "the rebuild")


async def test_missing_models_are_explained_and_the_daemon_stays_up(tmp_path):
    config = write_config(tmp_path, {"main": {}}, {"backend": "transformers", "model": "./none"})
    image = "models.image=[{backend: diffusers, model: nobody/nothing}, {backend: sketch}]"
    with Daemon(tmp_path, image, config=config) as daemon:

        def settled(status):
            return [status["models"][kind]["state"] for kind in ("text", "image")] == [
                "down",
                "fallback",
            ]

        status = await daemon.wait(settled, "the models to give up")
        assert status["state"] == "degraded"
        assert "does not exist" in status["models"]["text"]["detail"]
        for words in ("sketch fallback", "nobody/nothing", "storycast fetch"):
            assert words in status["models"]["image"]["detail"]
            assert words in daemon.log.read_text()
        assert (daemon.get("/healthz")[0], daemon.get("/readyz")[0]) == (200, 503)
        assert json.loads((await daemon.cli("status", "--json"))[1])["state"] == "degraded"
        exit_status, output = await daemon.cli("fetch")
        assert (exit_status, "nobody/nothing" in output) == (1, True)
        assert "en_US-ljspeech-medium is ready" in output


def test_render_makes_a_movie(tmp_path):
    config = write_config(tmp_path, {"main": {}})
    movie = tmp_path / "story.mp4"
    command = [STORYCAST, "render", "-c", config, "-o", movie, "--minutes"]
    assert subprocess.run([*command, "nan"], capture_output=True).returncode == 2
    subprocess.run([*command, "0.4"], check=True, cwd=ROOT)
    with av.open(movie) as container:
        assert 24 <= container.duration / av.time_base < 45
        assert max(abs(frame.to_ndarray()).max() for frame in container.decode(audio=0)) > 0.1
    with av.open(movie) as container:
        looks = {round(frame.to_ndarray().mean()) for frame in container.decode(video=0)}
    assert len(looks) > 3
    made = {each.name for each in tmp_path.iterdir()} - {"config.yaml"}
    assert made == {"story.mp4", "story.vtt", "story.transcript.txt"}
