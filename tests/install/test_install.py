"""Installs from a wheel and from a git URL, and runs those copies with no config at all."""

import ast
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
import venv
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import av
import pytest
from huggingface_hub import constants
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from rigs.network import ROOT
from rigs.waiting import until

PACKAGES = ("configs", "daemon", "stages", "systemd")
URL = "http://127.0.0.1:8750"


def call(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-5000:]
    return result.stdout


def files_of(folder):
    paths = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    kept = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in kept}


class Environment:
    """It borrows the third-party packages of this one, and nothing that leads to the checkout."""

    def __init__(self, folder, requirement):
        venv.create(folder / "env", symlinks=True)
        self.folder = folder
        self.python, self.storycast = (folder / "env/bin" / n for n in ("python", "storycast"))
        self.site = next(folder.glob("env/lib/*/site-packages"))
        for each in Path(sysconfig.get_path("purelib")).iterdir():
            if "storycast" not in each.name and each.name != "__pycache__":
                (self.site / each.name).symlink_to(each)
        variables = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PIP_"))}
        variables |= {"XDG_STATE_HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
        self.options = {"cwd": folder, "env": variables | {"HF_HUB_CACHE": constants.HF_HUB_CACHE}}
        probe = "import importlib.util as u; print(u.find_spec('daemon'), u.find_spec('stages'))"
        assert self.run(self.python, "-c", probe).split() == ["None", "None"]
        install = ("install", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
        self.run(self.python, "-m", "pip", *install, "--no-cache-dir", requirement)

    def run(self, *command):
        return call(*command, **self.options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files as they are now, whether or not the checkout has them committed, or has git."""
    copy = tmp_path_factory.mktemp("repository")
    ignored = [each.strip("/") for each in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(
        ROOT,
        copy,
        symlinks=True,
        ignore=shutil.ignore_patterns(".git", *ignored),
        dirs_exist_ok=True,
    )
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    author = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        call("git", *words, cwd=copy, env=env)
    return copy


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("git"), f"git+{repository.as_uri()}")


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # By way of the source archive, so that this is proved whole too.
    call(sys.executable, "-m", "build", "--no-isolation", "-o", folder, repository, cwd=folder)
    return Environment(folder, next(folder.glob("*.whl")))


def test_both_hold_every_file_of_the_source(repository, from_wheel, from_git):
    source, wheel = files_of(repository), files_of(from_wheel.site)
    assert wheel.keys() == source.keys()
    assert wheel == source == files_of(from_git.site)
    (installed,) = metadata.distributions(name="storycast", path=[str(from_wheel.site)])
    assert "tests" not in {each.parts[0] for each in installed.files}


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_requirements_are_met_and_cover_every_import(from_wheel):
    (installed,) = metadata.distributions(name="storycast", path=[str(from_wheel.site)])
    extras = {*installed.metadata.get_all("Provides-Extra")} - {"test"}
    declared = set()
    for each in map(Requirement, installed.requires):
        if not each.marker or each.marker.evaluate({"extra": ""}):
            assert each.specifier.contains(metadata.version(each.name), prereleases=True), each
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in extras):
            declared.add(canonicalize_name(each.name))
    sources = (text for name, text in files_of(from_wheel.site).items() if name.endswith(".py"))
    modules = {module for source in sources for module in imported_by(source)}
    modules -= {*sys.stdlib_module_names, *PACKAGES}
    assert {"torch", "yaml", "cyndilib"} <= modules
    owners = metadata.packages_distributions()
    assert not {
        m for m in modules if declared.isdisjoint(map(canonicalize_name, owners.get(m, ())))
    }


def test_profiles_unit_and_fonts_come_from_the_installed_copy(from_git):
    from_git.run(from_git.storycast, "init", "--profile", "noir")
    assert "valid" in from_git.run(from_git.storycast, "check", "-c", "storycast.yaml")
    unit = from_git.run(from_git.storycast, "install-service", "--print", "-c", "bedtime")
    assert f"{from_git.python} -P -m daemon run --config {from_git.site}/configs/bedtime" in unit
    assert str(ROOT) not in unit.replace(sys.prefix, "")
    fonts = "from stages.graphics.fonts import _packaged; print(*_packaged(), sep='\\n')"
    paths = from_git.run(from_git.python, "-c", fonts).splitlines()
    assert paths and all(path.startswith(str(from_git.site)) for path in paths)


def get(path):
    with urllib.request.urlopen(URL + path, timeout=60) as reply:
        return reply.read()


async def test_run_goes_on_air_from_the_wheel(from_wheel):
    log = from_wheel.folder / "log"

    def on_air():
        assert daemon.poll() is None, log.read_text()
        with suppress(OSError):
            status = json.loads(get("/api/status"))
            return status["channels"]["main"]["segments_aired"] and status

    with log.open("w") as file:
        daemon = subprocess.Popen(  # noqa: ASYNC220
            [from_wheel.storycast, "run"], stdout=file, stderr=file, **from_wheel.options
        )
    try:
        status = await until(on_air, "the first segment", 280)
        assert status["channels"]["main"]["text"]
        assert status["models"]["text"]["model"] == "HuggingFaceTB/SmolLM2-360M-Instruct"
        assert get("/static/main.js") == (from_wheel.site / "daemon/web/main.js").read_bytes()
        assert b"<video" in get("/")
        daemon.terminate()
        assert daemon.wait(60) == 0
    finally:
        daemon.kill()
        daemon.wait()
        print(log.read_text()[-5000:])
    assert (from_wheel.folder / "storycast/storycast.db").exists()


def test_render_makes_a_film_from_the_git_install(from_git):
    from_git.run(from_git.storycast, "render", "--minutes", "0.02", "-o", "story.mp4")
    with av.open(from_git.folder / "story.mp4") as film:
        assert film.duration > 1.2 * av.time_base
        assert max(frame.to_ndarray().max() for frame in film.decode(audio=0)) > 0.05
        film.seek(film.duration // 2)
        assert next(film.decode(video=0)).to_ndarray(format="rgb24").std() > 5
