"""Tells unlike premises as `storycast tell` does, and measures how the stories follow them.

python -m benchmarks.premises tell OUT/planner --model HuggingFaceTB/SmolLM2-1.7B-Instruct
python -m benchmarks.premises tell OUT/templates --set channels.main.teller=templates
python -m benchmarks.premises measure OUT/planner OUT/templates
python -m benchmarks.premises blind OUT/planner OUT/templates --to OUT/blind

`tell` leaves out the unseen premises unless it is given `--unseen`. With `--episodes 38 --only 0`,
it tells about two hours of one channel.
"""

import argparse
import asyncio
import json
import random
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import combinations, groupby
from pathlib import Path

import regex
import yaml

from daemon.app.offline import start_channel
from daemon.channel.producer import Producer
from daemon.channel.tellers import make_teller
from daemon.config.load import load_config
from daemon.system.paths import prepare_environment
from daemon.system.tasks import crew, run_to_the_end
from stages.chunking.grouping import speech_seconds
from stages.story.words import words
from stages.text import meaning
from stages.text.protocol import TextJob

PREMISES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
STOCK = regex.compile(
    r"(?i)barely (?:above a whisper|audible)|eyes (?:widen|narrow|sparkl|gleam|twinkl|lit|light)\w*"
    r"|(?:mind|heart) (?:rac|pound|swell|reel|skipp|sank)\w*|took a deep breath|couldn't help but"
    r"|a (?:sense|surge|wave|mix(?:ture)?) of|(?:shiver|chill)s? (?:ran )?down|brow furrow\w*"
    r"|furrow\w* (?:his|her) brow|smile spread\w*|face lit up|(?:expression|face) soften\w*"
)
SCENERY = regex.compile(r"of dialogue and action|Where are they now")
RECALL = regex.compile(r"remembered the time when|had not forgotten the night when")


@dataclass
class Listener:
    """Stands between the producer and a teller, and counts the words that the model wrote."""

    teller: object
    scenes: bool = True
    """Without them, each sentence of an outline is told by itself."""
    job: TextJob | None = None
    written: set = field(default_factory=set)
    """Each word that the model wrote, with the word before it."""

    def __getattr__(self, name):
        return getattr(self.teller, name)

    def has_time(self, seconds):
        self.teller.has_time(seconds)

    def next_job(self):
        self.job = self.teller.next_job()
        while not self.scenes and self.job and SCENERY.search(self.job.request):
            self.teller.give_up()
            self.job = self.teller.next_job()
        return self.job

    def read(self, reply):
        if self.job and not self.job.compare:
            said = words(reply)
            given = len(words(self.job.opening)) if reply.startswith(self.job.opening) else 0
            self.written |= set(zip(["", *said][given:], said[given:], strict=False))
        return self.teller.read(reply)

    def not_written(self, text):
        """A word is the model's if it wrote it next to one of the neighbours that it has now."""
        said = ["", *words(text), ""]
        around = zip(said, said[1:], said[2:], strict=False)
        seconds = {second for _, second in self.written}
        return sum(
            (a, b) not in self.written and not (b in seconds and (b, c) in self.written)
            for a, b, c in around
        )


async def tell_one(producer, listener, episodes, path):
    began = time.monotonic()
    with path.open("w") as out:
        while True:
            for written in await producer.write(listener):
                if written.story > episodes:
                    return
                passage = await producer.vet(written)
                row = {
                    "story": passage.story,
                    "title": passage.title,
                    "text": passage.text,
                    "scene": passage.scene,
                    "view": passage.view and asdict(passage.view),
                    "given": listener.not_written(passage.text),
                    "cast": cast_of(json.loads(listener.save())),
                    "at_s": round(time.monotonic() - began, 1),
                }
                print(json.dumps(row, ensure_ascii=False), file=out, flush=True)
                if passage.closes_story and passage.story == episodes:
                    return


async def tell_all(config, indexes, args):
    """Each premise is a channel of one station, so that the model writes for several at once."""
    room = asyncio.Semaphore(args.together)
    async with crew() as tasks:
        first = start_channel(tasks, config, "main", ("image", "speech"))
        models, gate = first.roster.models, first.producer._gate

        async def tell_premise(index):
            persona = config.channels["main"].model_copy(
                update={"premise": PREMISES[index]["premise"]}
            )
            async with room:
                teller = make_teller(f"p{index}", persona, gate, models=models, seed=args.seed)
                producer = Producer(models, gate, persona, lambda: persona.buffer_s)
                listener, path = Listener(teller, args.scenes), args.folder / f"{index:02}.jsonl"
                await tell_one(producer, listener, args.episodes, path)

        await asyncio.gather(*map(tell_premise, indexes))


def cast_of(state):
    return [one["name"] for one in state["series"]["cast"]] if "series" in state else state["cast"]


def tell(args):
    prepare_environment()
    meaning.fetch(print)
    args.folder.mkdir(parents=True, exist_ok=True)
    seen = [index for index, entry in enumerate(PREMISES) if args.unseen or "unseen" not in entry]
    model = {"backend": "transformers", "model": args.model, "threads": args.threads}
    model |= {"guesser": None} if args.together > 1 else {}
    model |= {"batch": args.together, "cache_slots": 4 * args.together, "cache_tokens": 32768}
    config = load_config(None, [f"models.text={json.dumps([model])}", *args.overrides])
    run_to_the_end(tell_all(config, [each for each in args.only or seen if each in seen], args))


def episodes_in(folder):
    """For each premise's number, its episodes as lists of rows."""
    return {
        int(path.stem): [
            list(rows)
            for _, rows in groupby(
                map(json.loads, path.read_text().splitlines()), lambda row: row["story"]
            )
        ]
        for path in sorted(folder.glob("*.jsonl"))
        if path.stat().st_size
    }


def text_of(episode):
    return " ".join(row["text"] for row in episode)


def measures(folder):
    told, compare = episodes_in(folder), meaning.Meaning().compare
    rows = [row for episodes in told.values() for episode in episodes for row in episode]
    count = sum(len(words(row["text"])) for row in rows)
    kept, mistaken, alike = [], [], [0.0]
    for index, episodes in told.items():
        entry, cast = PREMISES[index], " ".join(episodes[-1][-1]["cast"])
        whole = " ".join(map(text_of, episodes))
        kept += [name in cast and name in whole for name in entry["names"]]
        mistaken += [place in cast for place in entry["places"]]
        nameless = [text_of(episode) for episode in episodes]
        for name in words(cast):
            nameless = [regex.sub(rf"(?i)\b{name}\b", "", text) for text in nameless]
        for one, other in combinations(nameless, 2):
            with suppress(ValueError):  # The encoder is not downloaded.
                alike.append(float(compare(one, [other], lambda message: None)))
    later = [text_of(episode) for episodes in told.values() for episode in episodes[1:]]
    recalls = sum(bool(RECALL.search(text)) for text in later)
    spent_s = sum(episodes[-1][-1]["at_s"] for episodes in told.values())
    return {
        "premises": len(told),
        "episodes": sum(map(len, told.values())),
        "words": count,
        "names kept": f"{sum(kept)} of {len(kept)}",
        "places taken for people": f"{sum(mistaken)} of {len(mistaken)}",
        "words not by the model": f"{sum(row['given'] for row in rows) / count:.1%}",
        "stock phrases in 1,000 words": round(
            1000 * sum(len(STOCK.findall(row["text"])) for row in rows) / count, 1
        ),
        "most alike two beginnings": max(alike),
        "later episodes that recall one": f"{recalls} of {len(later)}",
        "longest wait for first words, s": max(e[0][0]["at_s"] for e in told.values()),
        "seconds of work for one of speech": round(
            spent_s / sum(speech_seconds(row["text"]) for row in rows), 2
        ),
    }


def measure(args):
    prepare_environment()
    for folder in args.folders:
        print(folder)
        for name, value in measures(folder).items():
            print(f"  {name}: {value}")


def blind(args):
    """Pairs in shuffled order for a judge, who must not see `key.json`."""
    rng = random.Random(args.seed)
    sides = [(str(folder), episodes_in(folder)) for folder in args.folders]
    pairs = [
        (index, [(name, told[index][number]) for name, told in sides])
        for index in sorted(set.intersection(*(set(told) for _, told in sides)))
        for number in range(min(len(told[index]) for _, told in sides))
    ]
    rng.shuffle(pairs)
    page = [
        "For each story: does its main problem come from the premise? "
        "For each pair: which would you rather hear the next episode of?"
    ]
    key = {}
    for number, (index, pair) in enumerate(pairs, 1):
        rng.shuffle(pair)
        page.append(f"## Pair {number}\n\nPremise: {PREMISES[index]['premise']}")
        for letter, (name, episode) in zip("AB", pair, strict=True):
            page.append(f"### {number}{letter}: {episode[0]['title']}\n\n{text_of(episode)}")
            key[f"{number}{letter}"] = name
    args.to.mkdir(parents=True, exist_ok=True)
    (args.to / "samples.md").write_text("\n\n".join(page) + "\n")
    (args.to / "key.json").write_text(json.dumps(key, indent=1))


def main(argv=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    steps = parser.add_subparsers(required=True)
    step = steps.add_parser("tell")
    step.set_defaults(run=tell)
    step.add_argument("folder", type=Path)
    step.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    step.add_argument("--threads", type=int, default=1)
    step.add_argument("--together", type=int, default=4, help="premises in one batch")
    step.add_argument("--episodes", type=int, default=2)
    step.add_argument("--seed", type=int, default=1)
    step.add_argument("--only", type=int, nargs="+", metavar="N", help="premises, from 0")
    step.add_argument("--outlines", dest="scenes", action="store_false", help="write no scenes")
    step.add_argument("--unseen", action="store_true")
    step.add_argument("--set", dest="overrides", action="append", default=[])
    step = steps.add_parser("measure")
    step.set_defaults(run=measure)
    step.add_argument("folders", type=Path, nargs="+")
    step = steps.add_parser("blind")
    step.set_defaults(run=blind)
    step.add_argument("folders", type=Path, nargs=2)
    step.add_argument("--to", type=Path, required=True)
    step.add_argument("--seed", type=int, default=1)
    args = parser.parse_args(argv)
    args.run(args)


if __name__ == "__main__":
    main()
