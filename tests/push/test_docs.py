import re

from rigs.network import ROOT
from rigs.waiting import until
from tests.playout.media import running_playout, tone_segment
from tests.push.rig import sending


async def test_the_documented_output_of_ones_own_works(tmp_path, monkeypatch):
    page = (ROOT / "docs/outputs.md").read_text()
    (tmp_path / "now_playing.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    url, file = re.search(r'"(python://.*)"', page)[1], tmp_path / "now.txt"
    async with running_playout() as playout, sending(url, playout):
        await until(lambda: playout.feed.wanted)
        playout.add(tone_segment(text="The fox came back."))
        assert await until(lambda: file.exists() and file.read_text()) == "The fox came back."
