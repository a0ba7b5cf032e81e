"""A real llama-server, on a GGUF written from the small model."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf

from daemon.bench.gguf_file import write_gguf
from rigs.tiny_text import SMALL_MODEL
from stages.text.local.loading import find_files
from stages.text.protocol import TextSpec


def _add_tokenizer(writer, folder, config):
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    vocabulary = tokenizer["model"]["vocab"]
    control = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in control else kinds.NORMAL for t in tokens])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    settings = json.loads((folder / "tokenizer_config.json").read_text())
    writer.add_chat_template(settings["chat_template"])


def small_gguf():
    folder = find_files(TextSpec(backend="transformers", model=SMALL_MODEL), print)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "storycast-tests"
    path = cache / f"smollm2-135m-{folder.name[:12]}.gguf"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        write_gguf(folder, partial, "F16", _add_tokenizer)
        partial.replace(path)
    return path


@contextmanager
def llama_server(log, context_tokens=256):
    """Yield the process and its address, once the model has loaded."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c {context_tokens} -t 1 -np 1".split()
    with log.open("w") as output:
        process = subprocess.Popen(
            ["llama-server", "-m", small_gguf(), *options], stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while True:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            with (
                suppress(OSError),
                urllib.request.urlopen(f"http://127.0.0.1:{port}/health", None, 5),
            ):
                break
            time.sleep(0.1)
        yield process, f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait(30)
