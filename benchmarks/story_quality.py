"""Compares the storyteller with a plain "continue" loop, on one model and the same premises.

    python -m benchmarks.story_quality --out transcripts

Transcripts that are already in the folder are measured without being written again.
"""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from pathlib import Path

from stages.backend import Context
from stages.chunking.grouping import Grouper, speech_seconds
from stages.chunking.sentences import split_sentences
from stages.faults import Fault
from stages.story.persona import Persona
from stages.story.teller import Storyteller
from stages.story.world import build_world
from stages.text.checked import Checked
from stages.text.local.backend import TransformersBackend
from stages.text.protocol import Exchange, TextBackend, TextJob, TextSpec

PREMISES = {
    "lighthouse": "Mira keeps a lighthouse, and a fox brings her letters.",
    "detective": "Detective Vane and his driver Lola work nights in a rainy city.",
    "starship": "Captain Imara and a robot named Bolt explore far planets in an old starship.",
}
_PLAIN_HISTORY_CHARACTERS = 6000

# Not the storyteller's list of phrases, which would find nothing by construction. Outside quotation
# marks, any "you", any word about writing and any label counts as the model's own voice.
_OWN_VOICE = re.compile(
    r"\b(?:[Yy]our?|[Ll]et's|[Ss]tory|[Cc]hapter|[Ss]cene|[Nn]arrative|[Rr]eaders?|[Pp]lot"
    r"|[Cc]haracters?|[Pp]rotagonist|[Tt]hemes?)\b|^[A-Z][\w ]{0,20}:"
)


def plain_loop(backend: TextBackend, premise: str, seed: int) -> Iterator[str]:
    history: list[Exchange] = []
    grouper = Grouper()
    for turn in range(2000):
        request = "Continue the story." if history else "Begin the story."
        system = f"You are a storyteller. Tell an endless story. {premise}"
        job = TextJob(
            f"plain {premise}", system, request, tuple(history), seed=seed * 10_000 + turn
        )
        reply = "".join(backend.generate(job))
        history.append(Exchange(request, reply))
        if sum(len(old.reply) for old in history) > _PLAIN_HISTORY_CHARACTERS:
            del history[: len(history) // 2]
        for sentence in split_sentences(reply):
            yield from grouper.add(sentence)


def storyteller(model: Checked, premise: str, seed: int, log: dict[str, int]) -> Iterator[str]:
    teller = Storyteller(premise, Persona(premise=premise), seed=seed)
    for _ in range(2000):
        job = teller.next_job()
        log["turns"] += 1
        try:
            draft = teller.read(model.run(job) if job else "")
        except Fault as fault:
            print(fault, file=sys.stderr)
            log["faults"] += 1
            teller.give_up()
            continue
        for passage in teller.commit(draft, len(draft.sentences)):
            log["endings"] += passage.closes_story
            yield passage.text


def take(segments: Iterator[str], minutes: float, label: str) -> list[str]:
    taken, seconds = [], 0.0
    for segment in segments:
        taken.append(segment)
        seconds += speech_seconds(segment)
        print(f"{label}: {seconds / 60:.1f} of {minutes:g} minutes", file=sys.stderr)
        if seconds >= minutes * 60:
            return taken
    raise SystemExit(f"{label}: the model stopped giving text after {seconds:.0f} s of speech")


def repeated_share(segments: list[str]) -> float:
    words = re.findall(r"[\w']+", " ".join(segments).lower())
    grams = list(zip(words, words[1:], words[2:], words[3:], strict=False))
    return 1 - len(set(grams)) / len(grams)


def cast_shares(segments: list[str], premise: str) -> tuple[float, float]:
    """Segments that name one of the cast, and segments with no name from outside the premise."""
    cast = [one.name.split()[-1] for one in build_world(Persona(premise=premise)).cast]
    lower = set(re.findall(r"\b[a-z]+", " ".join(segments)))
    named = strangers = 0
    for segment in segments:
        named += any(re.search(rf"\b{name}\b", segment, re.I) for name in cast)
        inner = re.findall(r"(?<=[a-z,] )[A-Z][a-z]{2,}", segment)
        strangers += any(name not in premise and name.lower() not in lower for name in inner)
    return named / len(segments), 1 - strangers / len(segments)


def outside_quotes(segments: list[str]) -> list[str]:
    return [re.sub(r'["“][^"”]*(?:["”]|$)', "", segment) for segment in segments]


def row(name: str, mode: str, segments: list[str]) -> str:
    named, no_strangers = cast_shares(segments, PREMISES[name])
    own_voice = sum(bool(_OWN_VOICE.search(text)) for text in outside_quotes(segments))
    dialogue = sum(bool(re.search('["“]', text)) for text in segments) / len(segments)
    return (
        f"| {name} | {mode} | {len(segments)} | {repeated_share(segments):.1%} | {named:.0%} "
        f"| {no_strangers:.0%} | {own_voice} | {dialogue:.0%} |"
    )


def transcript(
    backend: Callable[[], TextBackend], args: argparse.Namespace, name: str, mode: str
) -> list[str]:
    run = f"{Path(args.model).name}-{args.minutes:g}min-seed{args.seed}"
    path = args.out / f"{run}-{name}-{mode}.json"
    if not path.exists():
        log = {"turns": 0, "faults": 0, "endings": 0}
        seed = args.seed * len(PREMISES) + [*PREMISES].index(name)
        checked = Checked(backend(), TextSpec(backend="transformers"), Context())
        source = (
            plain_loop(backend(), PREMISES[name], seed)
            if mode == "plain"
            else storyteller(checked, PREMISES[name], seed, log)
        )
        segments = take(source, args.minutes, f"{name}, {mode}")
        record = {**(log if mode == "storyteller" else {}), "segments": segments}
        path.write_text(json.dumps(record, indent=1))
    return json.loads(path.read_text())["segments"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, required=True, help="folder for the transcripts")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--mode", choices=("plain", "storyteller"), help="default: both")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)

    @cache
    def backend() -> TextBackend:
        spec = TextSpec(backend="transformers", model=args.model, device="cpu")
        TransformersBackend.tune(spec, Context(args.threads))
        return TransformersBackend(spec, Context(args.threads))

    runs = [*product(PREMISES, [args.mode] if args.mode else ("plain", "storyteller"))]
    rows = [row(*run, transcript(backend, args, *run)) for run in runs]
    print(
        "| Premise | Teller | Segments | Repeated 4-grams | Name the cast | No other names "
        "| Assistant talk | With dialogue |"
    )
    print("|---|---|---|---|---|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
