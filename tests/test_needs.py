"""Runs sample tests under our conftest, on a machine that lacks things."""

import os
import subprocess
import sys

from rigs.network import ROOT
from tests.needs import NOT_QUICK, QUICK

PROGRAMS = """
import asyncio, subprocess

async def test_missing():
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(asyncio.create_subprocess_exec("ffprobe"))

def test_broken():
    open("no-such-file")

def test_fine():
    pass
"""
NETWORK = """
import socket, subprocess, sys

def test_listens():
    socket.create_server(("127.0.0.1", 0)).close()

def test_starts_a_child():
    subprocess.run([sys.executable, "-V"])

def test_broken():
    assert 1 == 2

async def test_fine():
    pass
"""
NO_NAMESPACE = """
import rigs.network, tests.needs
def refuse():
    raise rigs.network.NoNamespace("the cure")
rigs.network.leave_the_network = refuse
tests.needs.QUICK = ("*/test_sample.py",)
"""


def outcomes(folder, sample, before="", ci=""):
    (folder / "test_sample.py").write_text(sample)
    (folder / "test_other.py").write_text("def test_other(): pass")
    program = f"import pytest, tests.needs\n{before}\npytest.main()"
    plugins = ["-p", "tests.conftest", "-p", "pytest_asyncio.plugin", "--asyncio-mode=auto"]
    env = {"PATH": "", "PYTHONPATH": str(ROOT), "CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = subprocess.run(
        [sys.executable, "-c", program, *plugins, "-v", "-rs", folder],
        cwd=folder,
        env=os.environ | env,
        capture_output=True,
        text=True,
    ).stdout
    lines = [line.partition("::test_")[2].split() for line in output.splitlines() if "%]" in line]
    return {words[0]: words[1] for words in lines}, output


# It would add folders to PATH. The sample is inside this run's namespace already.
WITHOUT_PROGRAMS = "import rigs.network; rigs.network.leave_the_network = lambda: None"


def test_a_missing_program_skips_its_tests_and_hides_no_other_failure(tmp_path):
    found, output = outcomes(tmp_path, PROGRAMS, WITHOUT_PROGRAMS)
    assert found == {"missing": "SKIPPED", "broken": "FAILED", "fine": "PASSED", "other": "PASSED"}
    assert "ffprobe is not on PATH: install ffmpeg" in output


def test_in_ci_a_skip_is_a_failure(tmp_path):
    marked = "import pytest\n@pytest.mark.skip\ndef test_marked(): pass"
    found, output = outcomes(tmp_path, PROGRAMS + marked, WITHOUT_PROGRAMS, ci="true")
    assert (found["missing"], found["marked"], found["fine"]) == ("FAILED", "ERROR", "PASSED")
    assert "install ffmpeg" in output


def test_with_no_namespace_nothing_can_reach_the_network(tmp_path):
    found, output = outcomes(tmp_path, NETWORK, NO_NAMESPACE)
    assert found == {
        **dict.fromkeys(["listens", "starts_a_child", "other"], "SKIPPED"),
        "broken": "FAILED",
        "fine": "PASSED",
    }
    assert "the cure" in output


def test_every_pattern_of_the_quick_run_names_a_file():
    assert [each for each in (*QUICK, *NOT_QUICK) if not any(ROOT.glob(f"tests/{each}"))] == []
