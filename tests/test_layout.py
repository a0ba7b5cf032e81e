import re

from tests.network import ROOT


def test_stages_never_import_the_daemon():
    sources = list((ROOT / "stages").rglob("*.py"))
    importing = re.compile(r"^\s*(from|import) daemon\b", re.MULTILINE)
    assert len(sources) > 50
    assert [path.name for path in sources if importing.search(path.read_text())] == []
