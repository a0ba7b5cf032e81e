"""Every run gets a network namespace of its own and seeded property tests. A test that lacks
something on this machine is skipped with the cure named, and with CI=true it fails."""

import os
import sys
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from daemon.models.auto import voice
from rigs.network import NoNamespace, leave_the_network
from stages.rating.protocol import VARIABLE as JUDGE
from stages.text import auto
from tests.needs import Offline, cures, is_quick

os.environ.setdefault("OMP_NUM_THREADS", "1")
# No test may load the large writer, even on a machine that has it.
os.environ[auto.VARIABLE] = auto.SMALL
# Nor Kokoro, unless it asks to.
os.environ[voice.VARIABLE] = "off"
# The tests of the judge turn it on. The others would only wait for it.
os.environ[JUDGE] = "off"
# Commands read the edits in the default state folder, and those of the developer must stay out.
os.environ["XDG_STATE_HOME"] = (_state := TemporaryDirectory(prefix="storycast-tests-")).name
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

offline = Offline()
try:
    leave_the_network()
    namespace_cure = ""
except NoNamespace as refusal:
    namespace_cure = str(refusal)


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="only the files that tests/needs.py lists"
    )


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path.is_file() and not is_quick(collection_path):
        return True
    return None


def pytest_collection_modifyitems(items):
    if namespace_cure:
        sys.addaudithook(offline)
        for item in items:
            if not is_quick(item.path):
                item.add_marker(pytest.mark.skip(reason=namespace_cure))


def _never_skipped_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and call.excinfo:
        cure = namespace_cure if offline.has_refused else next(cures(call.excinfo.value), "")
        if cure:
            report.outcome, report.longrepr = "skipped", (str(item.path), 1, f"Skipped: {cure}")
    if call.when == "teardown":
        offline.has_refused = False
    return _never_skipped_in_ci(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _never_skipped_in_ci((yield))
