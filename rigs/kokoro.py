"""Kokoro for tests and benchmarks. Its voices come from its makers' npm package, as a mirror of
the hub may lack them."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from stages.runtime import tuning
from stages.runtime.hub import find_model
from stages.speech.kokoro_files import DEFAULT_MODEL, GRAPH, TOKENS

_PACKAGE = "kokoro-js@1.2.1"


def folder():
    return tuning.cache_folder().parent / "test-kokoro"


def fetch():
    if not shutil.which("npm"):
        print("Kokoro's tests will be skipped: install npm, which fetches its voices")
        return
    model, voices = find_model(DEFAULT_MODEL, [GRAPH, TOKENS], lambda _: None), folder() / "voices"
    for file in (GRAPH, TOKENS):
        (link := folder() / file).parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(model / file)
    if voices.is_dir():
        return
    with tempfile.TemporaryDirectory(dir=folder()) as work:
        subprocess.run(["npm", "pack", "--silent", _PACKAGE], cwd=work, check=True, timeout=600)
        (unpacked := Path(work, "voices")).mkdir()
        with tarfile.open(next(Path(work).glob("*.tgz"))) as package:
            for member in package:
                if member.isfile() and member.name.endswith(".bin"):
                    content = package.extractfile(member).read()
                    (unpacked / Path(member.name).name).write_bytes(content)
        unpacked.rename(voices)
