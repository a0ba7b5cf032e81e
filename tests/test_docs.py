import json
import re
import shlex

import pytest

from daemon.cli import SUBCOMMANDS, main
from daemon.cli.options import config_from
from rigs.network import ROOT
from tests.apps.rig import save_logo
from tests.needs import require_libsrt

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_in_the_manual_leads_somewhere():
    links = [
        (page, page.parent / file if file else page, anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    assert len(links) > 50
    assert [
        (page.name, target.name, anchor)
        for page, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


def blocks(language):
    return [
        pytest.param(text, id=f"{page.name}-{number}")
        for page in PAGES
        for number, text in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
        )
    ]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """Holds the files and the variables that the manual's examples name."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "storycast.yaml").write_text("version: 1\n")
    (tmp_path / "music").mkdir()
    for name in ("book.txt", "ca.pem", "client.pem", "client.key"):
        (tmp_path / name).write_text("Once upon a time.\n")
    for name in ("custom_backend.py", "now_playing.py"):
        (tmp_path / name).touch()
    save_logo(tmp_path / "logo.png")
    card = {"spec": "chara_card_v2", "data": {"name": "Vex", "description": "Vex is a pilot."}}
    (tmp_path / "vex.json").write_text(json.dumps(card))
    for name in re.findall(r"\$\{(\w+)\}", "".join(page.read_text() for page in PAGES)):
        monkeypatch.setenv(name, "a-secret-of-the-reader")
    return tmp_path


@pytest.mark.parametrize("example", blocks("yaml"))
def test_every_config_in_the_manual_passes_check(example, readers_folder):
    if "srt://" in example:
        require_libsrt()
    (readers_folder / "storycast.yaml").write_text(example)
    assert main(["check", "-c", "storycast.yaml"]) == 0


def test_every_command_in_the_manual_is_understood(readers_folder, monkeypatch):
    def only_read_the_config(args):
        if hasattr(args, "overrides"):
            config_from(args)
        return 0

    scripts = "".join(each.values[0] for each in blocks("sh"))
    lines = re.findall(r"^(?:sudo )?(?:\S*/)?storycast ([^>|\n]*)", scripts, re.MULTILINE)
    assert len(lines) > 20
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for line in lines:
        words = shlex.split(line, comments=True)
        monkeypatch.setattr(f"daemon.cli.{words[0].replace('-', '_')}.run", only_read_the_config)
        assert main(words) == 0, line


def test_the_readme_lists_every_command():
    rows = re.findall(r"^\| (`[^|]*)\|", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert set(SUBCOMMANDS) - set(re.findall(r"`([a-z-]+)`", "".join(rows))) == set()


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}
