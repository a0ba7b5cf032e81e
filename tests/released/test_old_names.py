"""Each way in which a program reaches a name that has moved."""

import ast
import pickle
import re
import subprocess
import sys
from importlib.util import find_spec
from pkgutil import resolve_name

import pytest

from rigs.network import ROOT
from stages.released import MODULES, NAMES
from stages.runtime.plugins import import_named


def python(*words, **options):
    done = subprocess.run(
        [sys.executable, *words], cwd=ROOT, capture_output=True, text=True, timeout=120, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    "program",
    [
        "from daemon import tasks; tasks.Bell",
        "import daemon.tasks as old, daemon.system.tasks as new; assert old is new",
        "import daemon; daemon.tasks.crew",
        "import stages; stages.backoff.Backoff",
        "import stages.playout; stages.playout.paging",
        "from daemon.tasks import *; Bell, crew",
        "from importlib.util import find_spec; open(find_spec('daemon.tasks').origin).close()",
    ],
)
def test_a_new_process_reaches_an_old_name(program):
    python("-c", program)


def test_a_moved_module_runs_as_a_program():
    assert "a line" in python("-m", "daemon.log_relay", input="a line\n")


def test_a_config_or_a_pickle_may_name_a_class_by_its_old_path():
    from stages.backend import Verdict

    assert import_named("stages.tuning:Verdict") is Verdict
    verdict = Verdict("int8", "good")
    stored = pickle.dumps(verdict, 0).replace(b"stages.backend", b"stages.tuning")
    assert b"stages.tuning" in stored and pickle.loads(stored) == verdict


def test_a_name_that_never_was_is_still_an_error():
    assert find_spec("daemon.nowhere") is None
    for name in ("daemon:nowhere", "daemon.tasks:Nothing"):
        with pytest.raises(AttributeError):
            resolve_name(name)


def test_the_table_leads_straight_to_present_modules_and_hides_none():
    def exists(module):
        path = ROOT / module.replace(".", "/")
        return path.with_suffix(".py").exists() or (path / "__init__.py").exists()

    present = [*MODULES.values(), *(name.split(":")[0] for row in NAMES.items() for name in row)]
    assert [module for module in present if not exists(module)] == []
    assert [module for module in MODULES if exists(module)] == []


def old_names_in(source):
    used = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                used.update(each.name for each in names)
            case ast.ImportFrom(module, names):
                used.update(f"{module}.{each.name}" for each in names)
            case ast.Constant(str(text)) if re.fullmatch(r"(daemon|stages)\.[\w.:]+", text):
                used.add(text.replace(":", "."))
    old = tuple(f"{name.replace(':', '.')}." for name in (*MODULES, *NAMES))
    return sorted(name for name in used if f"{name}.".startswith(old))


def test_our_own_code_uses_the_present_names():
    sample = "from daemon.system.tasks import Bell, crew; import stages.hub; f('daemon.logs.x')"
    assert old_names_in(sample) == ["daemon.logs.x", "daemon.system.tasks.Bell", "stages.hub"]
    about_old_names = ("stages/released.py", "scripts/interface/", "tests/released/")
    assert {
        name: used
        for folder in ROOT.glob("[!.]*/")
        if folder.name != "build"
        for path in folder.rglob("*.py")
        if not (name := str(path.relative_to(ROOT))).startswith(about_old_names)
        and (used := old_names_in(path.read_text()))
    } == {}
