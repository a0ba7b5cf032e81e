import ast
import re
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from daemon.config.schema import Models
from rigs.network import ROOT
from stages.text import auto


def quoted(page):
    return set(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / page).read_text()))


def test_every_dependency_extra_and_default_model_has_its_licence_listed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    required = [*project["dependencies"], *(each for names in extras.values() for each in names)]
    names = {canonicalize_name(Requirement(each).name) for each in required}
    models = {spec.model for _, specs in Models() for spec in specs if spec.model}
    models = models - {auto.AUTO} | {auto.SMALL, auto.LARGE}
    assert {*names, *extras, *models} - quoted("licences.md") == set()


def test_the_messages_in_the_troubleshooting_page_are_the_products_own():
    sources = (path for name in ("daemon", "stages") for path in (ROOT / name).rglob("*.py"))
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_text())))
    texts = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    texts += "\n".join(path.read_text() for path in (ROOT / "daemon/web").glob("*.js"))
    page = (ROOT / "docs/troubleshooting.md").read_text().partition("## Starting")[2]
    messages = re.findall(r"^\| `([^`]+)`", page, re.MULTILINE)
    assert len(messages) > 10
    assert [each for each in messages if each not in texts] == []
