"""What the story costs to write, and how a local model compares with its peers."""

import time
from typing import Any

from daemon.bench.rows import Row
from daemon.bench.text_speed import speed_rows
from daemon.config.schema import Config
from daemon.workers.kinds import backend_class, threads_for
from stages.backend import Batching, Canaried, Closing, Context, Tuned, Verdict
from stages.chunking.grouping import speech_seconds
from stages.faults import Cause, Fault
from stages.story.persona import Persona
from stages.story.teller import Storyteller
from stages.text.checked import Checked
from stages.text.local.backend import TransformersBackend
from stages.text.local.tuned.recipe import MOST_PERPLEXITY
from stages.text.protocol import TextSpec

# About one story of the default persona, over which the prompt grows to its usual length.
_TURNS = 10
_QUICK_TURNS = 3


def _tell(teller: Storyteller, reply: str | Fault) -> float:
    """Seconds of narration that a reply gives. One that is refused was work all the same."""
    try:
        if isinstance(reply, Fault):
            raise reply
        draft = teller.read(reply)
    except Fault as fault:
        if fault.cause not in (Cause.OUTPUT, Cause.FILTERED):
            raise
        teller.give_up()
        return 0.0
    passages = teller.commit(draft, len(draft.sentences))
    return sum(speech_seconds(passage.text) for passage in passages)


def _narrate(
    backend: Any, checked: Checked, persona: Persona, channels: int, turns: int
) -> tuple[float | None, float]:
    """Core-seconds for each second of narration, and the canary's share of them."""
    tellers = [Storyteller(f"bench{n} of {channels}", persona, seed=n) for n in range(channels)]
    aired_s = canary_s = 0.0
    began = time.process_time()
    for _ in range(turns):
        jobs = {teller: job for teller in tellers if (job := teller.next_job())}
        replies = dict(zip(jobs, checked.run_batch([*jobs.values()]), strict=True))
        written = time.process_time()
        if jobs and isinstance(backend, Canaried):
            backend.canary()
        canary_s += time.process_time() - written
        aired_s += sum(_tell(teller, replies.get(teller, "")) for teller in tellers)
    spent_s = time.process_time() - began
    return spent_s / aired_s if aired_s else None, canary_s / spent_s


def _cost_rows(
    backend: Any, checked: Checked, persona: Persona, quick: bool, note: str
) -> list[Row]:
    def row(key: str, work: str, cores: float | None) -> Row:
        return Row(key, work, "cores", cores, note=note if cores else "no reply passed the checks")

    cores, canary = _narrate(backend, checked, persona, 1, _QUICK_TURNS if quick else _TURNS)
    rows = [row("text.core_s_per_aired_s", "Text for one channel, all included", cores)]
    if isinstance(backend, Canaried):
        rows.append(Row("text.canary_share", "The canary's share", "%", 100 * canary, limit=5))
    if isinstance(backend, Batching) and backend.batch_size > 1 and not quick:
        count = min(backend.batch_size, 4)
        cores, _ = _narrate(backend, checked, persona, count, _TURNS)
        work = f"Text for each of {count} channels in a batch"
        rows.append(row("text.batched_core_s_per_aired_s", work, cores))
    return rows


def _perplexity_row(verdict: Verdict | None) -> Row:
    ratio = verdict.facts.get("perplexity_ratio") if verdict else None
    return Row(
        "text.perplexity_ratio",
        "Text, perplexity over that of fp32",
        "×",
        None if ratio is None else float(ratio),
        limit=MOST_PERPLEXITY,
        note=f"from the trial at conversion: {verdict.detail}" if verdict else "not tuned",
    )


def _load(spec: TextSpec, context: Context, quick: bool) -> tuple[Any, Verdict | None]:
    kind, verdict = backend_class("text", spec.backend), None
    if kind is TransformersBackend and context.allows_tuning(spec):
        verdict = kind.verdict(spec) if quick else kind.tune(spec, context)
    return kind(spec, context), verdict


def measure(config: Config, quick: bool) -> list[Row]:
    personas = [channel for channel in config.personas().values() if channel.read is None]
    if not (personas and config.models.text):
        return [Row("text.core_s_per_aired_s", "Text", "cores", 0.0, note="no channel needs it")]
    spec = config.models.text[0]
    context = Context(threads_for("text", spec))
    backend, verdict = _load(spec, context, quick)
    note = "the server's own work is not counted" if spec.url else ""
    if isinstance(backend, Tuned):
        note = f"{backend.runtime.name}, threads: {context.threads}"
        note += ", not tuned yet" if backend.runtime.untried else ""
    try:
        rows = _cost_rows(backend, Checked(backend, spec, context), personas[0], quick, note)
        if not isinstance(backend, TransformersBackend):
            return rows
        return [*speed_rows(backend, spec, context, quick), _perplexity_row(verdict), *rows]
    finally:
        if isinstance(backend, Closing):
            backend.close()
