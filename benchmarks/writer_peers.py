"""The writer's model in llama.cpp and onnxruntime-genai, on one thread.

The peers are not dependencies, so they go in a folder of their own. llama.cpp is compiled for this
processor, which takes CMake and a C++ compiler. With the extra `bench` installed:

    CMAKE_ARGS="-DGGML_NATIVE=ON -DLLAVA_BUILD=OFF" pip install --target ~/peers --no-deps \\
        --no-binary llama-cpp-python llama-cpp-python diskcache onnxruntime-genai onnx-ir
    export PYTHONPATH=~/peers GLIBC_TUNABLES=glibc.malloc.hugetlb=1
    python -m benchmarks.writer_peers prepare ~/peer-models
    python -m benchmarks.writer_peers perplexity ~/peer-models
    python -m benchmarks.writer_peers speed ~/peer-models

`prepare` converts what the folder lacks (8 GB for the default model). `perplexity` scores the
tokens that the tuning trial scores; F16 is there as a control, and should match the trial's
float32. `speed` has the prompts, lengths and sampler of benchmarks.writer_speed, and wants a quiet
machine. GLIBC_TUNABLES gives the peers the huge pages that our writer has.
"""

import argparse
import ctypes
import json
import math
import os
import subprocess
import sys
import time
from contextlib import closing
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import numpy as np
from transformers import AutoTokenizer

from benchmarks.premises import PREMISES
from benchmarks.writer_speed import LENGTHS, TOKENS
from daemon.workers.spawning import LIBRARY_SETTINGS
from stages.backend import Context
from stages.story import prompts
from stages.story.persona import Persona
from stages.text.auto import LARGE
from stages.text.local.loading import find_files
from stages.text.local.prompt import Prompter, common_length
from stages.text.local.sampler import Sampler, is_common_word
from stages.text.local.tuned.scoring import _SCORED_TOKENS, encode
from stages.text.protocol import Exchange, TextJob, TextSpec

POSITIONS = 2048


class LlamaCpp:
    """Through its C interface, which keeps llama.cpp's own defaults."""

    @staticmethod
    @cache
    def library():
        import llama_cpp
        from llama_cpp._logger import set_verbose

        set_verbose(False)
        llama_cpp.llama_backend_init()
        return llama_cpp

    @classmethod
    def about(cls):
        api = cls.library()
        return f"llama-cpp-python {api.__version__}, {api.llama_print_system_info().decode()}"

    @classmethod
    def convert(cls, model, path, form):
        if form == "F16":
            from daemon.bench.gguf_file import write_gguf

            write_gguf(model, path, form)
            return
        api, source = cls.library(), path.with_name("F16")
        options = api.llama_model_quantize_default_params()
        options.nthread, options.ftype = 1, getattr(api, f"LLAMA_FTYPE_MOSTLY_{form}")
        if api.llama_model_quantize(bytes(source), bytes(path), ctypes.byref(options)):
            sys.exit(f"llama.cpp could not quantize {source} to {form}")

    def __init__(self, path):
        self._api = api = self.library()
        options = api.llama_model_default_params()
        # A mapped file would get no huge pages.
        options.n_gpu_layers, options.load_mode = 0, api.LLAMA_LOAD_MODE_NONE
        # In 0.3.38, the AMX kernels that come with these crash on this model.
        options.use_extra_bufts = False
        self._model = api.llama_model_load_from_file(bytes(path), options)
        if not self._model:
            sys.exit(f"llama.cpp could not load {path}: delete it and run `prepare` again")
        options = api.llama_context_default_params()
        options.n_ctx = options.n_batch = POSITIONS
        options.n_threads = options.n_threads_batch = 1
        self._context = api.llama_init_from_model(self._model, options)
        self._batch = api.llama_batch_init(POSITIONS, 0, 1)
        self._width = api.llama_vocab_n_tokens(api.llama_model_get_vocab(self._model))

    def read(self, tokens, start, rows=1):
        """Forget all from position `start`, read on, and give the last rows of logits."""
        api, batch = self._api, self._batch
        api.llama_memory_seq_rm(api.llama_get_memory(self._context), 0, start, -1)
        batch.n_tokens = len(tokens)
        for index, token in enumerate(tokens):
            batch.token[index], batch.pos[index] = token, start + index
            batch.n_seq_id[index], batch.seq_id[index][0] = 1, 0
            batch.logits[index] = bool(index >= len(tokens) - rows)
        if status := api.llama_decode(self._context, batch):
            sys.exit(f"llama_decode ended with status {status}")
        logits = api.llama_get_logits(self._context)
        return np.ctypeslib.as_array(logits, (rows, self._width)).copy()

    def close(self):
        self._api.llama_batch_free(self._batch)
        self._api.llama_free(self._context)
        self._api.llama_model_free(self._model)


class GenAi:
    @staticmethod
    def about():
        return ", ".join(f"{name} {version(name)}" for name in ("onnxruntime-genai", "onnxruntime"))

    @staticmethod
    def convert(model, path, form):
        command = [sys.executable, "-m", "onnxruntime_genai.models.builder", "-e", "cpu"]
        command += ["-i", model, "-o", path, "-p", form, "-c", path / "scratch"]
        subprocess.run([*command, "--extra_options", "hf_token=false"], check=True, timeout=3600)

    def __init__(self, path):
        import onnxruntime_genai as genai

        config, threads = genai.Config(str(path)), {"intra_op_num_threads": 1}
        config.overlay(json.dumps({"model": {"decoder": {"session_options": threads}}}))
        self._model = genai.Model(config)
        options = genai.GeneratorParams(self._model)
        options.set_search_options(max_length=POSITIONS)
        self._generator, self._length = genai.Generator(self._model, options), 0

    def read(self, tokens, start, rows=1):
        if start < self._length:
            self._generator.rewind_to(start)
        self._generator.append_tokens(np.array(tokens, np.int32))
        self._length = start + len(tokens)
        if rows == 1:
            return self._generator.get_logits()[0]
        return self._generator.get_output("logits")[0, -rows:]

    def close(self):
        del self._generator, self._model


# F16 comes first, because llama.cpp quantizes from it.
FORMS = {"F16": LlamaCpp, "Q8_0": LlamaCpp, "Q4_K_M": LlamaCpp, "int4": GenAi}


def megabytes(path):
    files = path.iterdir() if path.is_dir() else [path]
    return round(sum(file.stat().st_size for file in files) / 1e6)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def prepare(model, folder, forms):
    folder.mkdir(parents=True, exist_ok=True)
    for form, peer in FORMS.items():
        wanted = form in forms or (form == "F16" and LlamaCpp in map(FORMS.get, forms))
        if wanted and not (folder / form).exists():
            partial = folder / f"{form}.partial"
            peer.convert(model, partial, form)
            partial.rename(folder / form)
        if wanted:
            print(f"{folder / form}: {megabytes(folder / form)} MB", flush=True)


def perplexity(tokenizer, folder, forms):
    """One pass over the trial's text, of which the start of each paragraph counts."""
    parts = encode(SimpleNamespace(tokenizer=tokenizer))
    tokens = np.concatenate(parts)
    count = min(_SCORED_TOKENS, *map(len, parts[1:]))
    scored = np.add.outer(list(accumulate(map(len, parts[:-1]))), np.arange(count)).ravel()
    text = tokens[: scored[-1]].tolist()
    print(f"| Peer | Form | MB | Perplexity on {len(scored)} tokens |\n" + "|---" * 4 + "|")
    for form in forms:
        with closing(FORMS[form](folder / form)) as peer:
            logits = peer.read(text, 0, rows=len(text) - scored[0] + 1)[scored - scored[0]]
        chosen = logits[np.arange(len(scored)), tokens[scored]]
        loss = np.logaddexp.reduce(logits, axis=1, dtype=np.float64) - chosen
        cells = (FORMS[form].__name__, form, megabytes(folder / form))
        row(*cells, f"{math.exp(loss.mean()):.2f}")


def write(peer, tokenizer, premise):
    """Two scenes, of which the second reads only what the cache lacks."""
    prompter, persona = Prompter(tokenizer, False), Persona(premise=premise)
    system, sampling = f"{persona.system}\n{premise}", prompts.sampling(persona)
    stops = [index for index, token in tokenizer.added_tokens_decoder.items() if token.special]
    avoidable = cache(lambda token: is_common_word(tokenizer.decode([token]), system))
    history, known, read, reading_s, writing_s = (), (), 0, 0.0, 0.0
    for request in ("Write the first scene.", "Write the next scene."):
        job = TextJob("", system, request, history, sampling=sampling, **LENGTHS)
        prompt = prompter.encode(job)
        kept = common_length(prompt[:-1], known)
        sampler = Sampler(sampling, job.seed, prompter.encode_replies(job), avoidable)
        began = time.perf_counter()
        logits = peer.read(prompt[kept:], kept)
        turned = time.perf_counter()
        reply = [sampler.pick(logits[0], stops)]
        while len(reply) < TOKENS:
            logits = peer.read(reply[-1:], len(prompt) + len(reply) - 1)
            reply.append(sampler.pick(logits[0], stops))
        reading_s, writing_s = reading_s + turned - began, writing_s + time.perf_counter() - turned
        known, read = (*prompt, *reply[:-1]), read + len(prompt) - kept
        history += (Exchange(request, tokenizer.decode(reply)),)
    return 2 * TOKENS / writing_s, read / reading_s, reading_s, history[-1].reply


def speed(tokenizer, folder, forms, rounds):
    """The forms take turns, round after round, with one in memory at a time."""
    runs = {form: [] for form in forms}
    for entry in PREMISES[:rounds]:
        for form in forms:
            with closing(FORMS[form](folder / form)) as peer:
                # Our writer is warm too: it has read its canary.
                peer.read(tokenizer.encode("The old fox crossed"), 0)
                runs[form].append(write(peer, tokenizer, entry["premise"]))
    print("| Peer | Form | Tokens/s in each round | Median | Reading, tokens/s | Reading, s |")
    print("|---" * 6 + "|")
    for form, results in runs.items():
        *figures, _ = zip(*results, strict=True)
        shown = ", ".join(f"{rate:.1f}" for rate in figures[0])
        medians = (f"{median(each):.1f}" for each in figures)
        row(FORMS[form].__name__, form, shown, *medians)
    for form, results in runs.items():
        print(f"{form} wrote: {results[-1][-1][:160]!r}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=("prepare", "perplexity", "speed"))
    parser.add_argument("folder", type=Path, help="where the converted models are kept")
    parser.add_argument("--model", default=LARGE)
    parser.add_argument("--forms", nargs="+", choices=FORMS, help="all, but for F16 in `speed`")
    parser.add_argument("--rounds", type=int, default=1, help="each has another premise")
    args = parser.parse_args()
    if not 1 <= args.rounds <= len(PREMISES):
        parser.error(f"--rounds must be from 1 to {len(PREMISES)}")
    forms = args.forms or [form for form in FORMS if (args.step, form) != ("speed", "F16")]
    folder = args.folder / args.model.strip("/").replace("/", "--")
    for form in forms:
        module = "llama_cpp" if FORMS[form] is LlamaCpp else "onnxruntime_genai"
        if not find_spec(module):
            parser.error(f"{module} is not on PYTHONPATH: --help says how to install it")
        if args.step != "prepare" and not (folder / form).exists():
            parser.error(f"{folder / form} is missing: run `prepare` first")
    os.environ.update({**LIBRARY_SETTINGS, "OMP_NUM_THREADS": "1", **os.environ})
    model = find_files(TextSpec(backend="transformers", model=args.model), Context().progress)
    if args.step == "prepare":
        prepare(model, folder, forms)
        return
    tokenizer = AutoTokenizer.from_pretrained(model)
    print(*(peer.about() for peer in dict.fromkeys(map(FORMS.get, forms))), sep="\n")
    if args.step == "perplexity":
        perplexity(tokenizer, folder, forms)
    else:
        speed(tokenizer, folder, forms, args.rounds)


if __name__ == "__main__":
    main()
