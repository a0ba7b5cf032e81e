"""The text model's peers. Each gives tokens a second."""

import importlib.util
import json
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

_DEADLINE_S = 900


class Stock:
    """`generate` of transformers in float32, on the CPU."""

    def __init__(self, folder: Path, threads: int) -> None:
        import torch
        from transformers import AutoModelForCausalLM
        from transformers.utils import logging

        torch.set_num_threads(threads)
        logging.disable_progress_bar()
        self._model = AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, trust_remote_code=False
        )
        self._stamps: list[float] = []

    def put(self, tokens: Any) -> None:
        """As the streamer of `generate`, which passes the prompt first."""
        self._stamps.append(time.perf_counter())

    def end(self) -> None:
        pass

    def decode(self, depth: int, count: int) -> float:
        import torch

        prompt = torch.arange(10, 10 + depth)[None]
        self._model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            min_new_tokens=count + 1,
            max_new_tokens=count + 1,
            do_sample=False,
            streamer=self,
        )
        return count / (self._stamps[-1] - self._stamps[-1 - count])


class LlamaCpp:
    """`llama-bench` on the same weights in Q8_0. It does no sampling. If it cannot run, every
    figure is `None` and `trouble` says why."""

    def __init__(self, folder: Path, scratch: Path, threads: int) -> None:
        self.trouble = self.build = ""
        self._file, self._threads = scratch / "model.gguf", threads
        if not shutil.which("llama-bench"):
            self.trouble = "put llama.cpp's llama-bench on PATH to compare with it"
        elif not importlib.util.find_spec("gguf"):
            self.trouble = "install the extra `bench` to compare with llama.cpp"
        else:
            from daemon.bench.gguf_file import write_gguf

            try:
                write_gguf(folder, self._file, "Q8_0")
            except (ValueError, OSError) as error:
                self.trouble = f"llama.cpp was left out: {error}"

    def _run(self, prompt: int, depth: int, count: int) -> float | None:
        if self.trouble:
            return None
        options = f"-p {prompt} -d {depth} -n {count} -t {self._threads} -ngl 0 -r 1 -o json"
        # For a prompt, warming up is doing it all twice.
        command = ["llama-bench", "-m", str(self._file), *options.split()]
        command += ["--no-warmup"] * bool(prompt)
        try:
            done = subprocess.run(command, capture_output=True, timeout=_DEADLINE_S, check=True)
            result = json.loads(done.stdout)[0]
            self.build = (
                f"llama.cpp {result['build_commit']} ({result['backends']}) as found on PATH; "
                "a build for this very processor may be quicker"
            )
            return float(result["avg_ts"])
        except subprocess.CalledProcessError as error:
            last = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            self.trouble = f"llama-bench ended with status {error.returncode}: {last[:200]}"
        except (OSError, subprocess.TimeoutExpired, ValueError, LookupError) as error:
            self.trouble = f"llama-bench gave no figure: {type(error).__name__}"
        return None

    def decode(self, depth: int, count: int) -> float | None:
        return self._run(0, depth, count)

    def prefill(self, count: int) -> float | None:
        return self._run(count, 0, 0)
