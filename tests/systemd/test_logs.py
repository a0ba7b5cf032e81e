import json
import os
import signal
import subprocess
import sys

import psutil

from rigs.running import Daemon, gone
from rigs.waiting import until

NOISY = r"""
import logging, os, subprocess, sys, threading, warnings
from daemon.observe.log_relay import start_json_logging
from daemon.observe.logs import start_logging

start_json_logging() if sys.argv[1] == "json" else start_logging()
logging.getLogger("daemon.x").info("one\ntwo \x1b[31m é \ud800")
warnings.warn("careful")
thread = threading.Thread(target=lambda: 1 / 0)
thread.start()
thread.join()
child = "from daemon.observe.logs import *; start_logging(); raise KeyError('in the child')"
subprocess.run([sys.executable, "-c", child])
if sys.argv[1] == "json":
    os.write(2, b'native \xff words\n{"half": \n')
    os.kill(os.getpid(), 9)
"""


def output_of(log_format, journal=False):
    reading, writing = os.pipe()
    stream = os.fstat(writing)
    env = {"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}"} if journal else {}
    command = [sys.executable, "-c", NOISY, log_format]
    with subprocess.Popen(command, stderr=writing, env=os.environ | env), open(reading) as pipe:
        os.close(writing)
        return pipe.read().splitlines()


def test_everything_becomes_json_even_the_last_words_of_a_crash():
    entries = [json.loads(line) for line in output_of("json")]
    assert entries[0]["message"] == "one\ntwo \x1b[31m é \ud800"
    assert (entries[0]["level"], entries[0]["logger"]) == ("info", "daemon.x")
    assert entries[1]["level"] == "warning" and "careful" in entries[1]["message"]
    assert "ZeroDivisionError" in entries[2]["traceback"]
    assert "in the child" in entries[3]["traceback"] and entries[3]["pid"] != entries[0]["pid"]
    assert [each["message"] for each in entries[4:]] == ["native \ufffd words", '{"half":']


def test_journald_gets_a_priority_on_every_line():
    lines = output_of("json", journal=True)
    assert [line[:4] for line in lines] == ["<6>{", "<4>{", "<2>{", "<2>{", "<6>{", "<6>{"]
    lines = output_of("text", journal=True)
    assert lines[0].startswith(r"<6>one\ntwo \x1b[31m é") and lines[1].startswith("<4>")
    assert len(lines) > 6 and all(line.startswith("<2>") for line in lines[2:])


async def test_the_daemon_and_its_workers_write_only_json(tmp_path):
    (tmp_path / "chatty.py").write_text(
        "import logging\nprint('a library speaks', flush=True)\n"
        "logging.getLogger('chatty').warning('a worker warns')\n"
    )
    (tmp_path / "book.txt").write_text("The fox came.")
    (tmp_path / "c.yaml").write_text("""
        log_format: json
        mqtt: {broker: off}
        models: {image: [{backend: "chatty:Absent"}], speech: [{backend: "chatty:Absent"}]}
        channels: {main: {read: book.txt, video: {width: 160, height: 90, fps: 5}}}
    """)
    with Daemon(tmp_path, config=tmp_path / "c.yaml") as daemon:
        await daemon.wait(lambda _: "a worker warns" in daemon.log.read_text(), "a warning")
        with Daemon(tmp_path, config=tmp_path / "c.yaml") as second:
            assert second.process.wait(120) == 1
        family = psutil.Process(daemon.process.pid).children(recursive=True)
        daemon.process.send_signal(signal.SIGTERM)
        assert daemon.process.wait(60) == 0
    await until(lambda: gone(family), "the end of the children", 60)
    entries = [json.loads(line) for line in daemon.log.read_text().splitlines()]
    levels = {each["message"][:16]: each["level"] for each in entries}
    assert levels["a worker warns"] == "warning" and levels["another storycas"] == "error"
    assert {"a library speaks", "storycast is at ", "stopping"} <= levels.keys()
