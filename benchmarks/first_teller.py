"""Tells the premises of `benchmarks.premises` with the teller and model of release 1acdb27.

git worktree add ../first 1acdb27
PYTHONPATH=../first python benchmarks/first_teller.py OUT/first
"""

import json
import sys
from pathlib import Path

import yaml

from stages.backend import Context
from stages.faults import Fault
from stages.story.persona import Persona
from stages.story.teller import Storyteller
from stages.text.checked import Checked
from stages.text.local.backend import TransformersBackend
from stages.text.protocol import TextSpec

EPISODES = 2
MOST_TURNS = 200


def rows(model, premise, seed):
    teller = Storyteller(premise, Persona(premise=premise), seed=seed)
    for _ in range(MOST_TURNS):
        job = teller.next_job()
        try:
            draft = teller.read(model.run(job) if job else "")
        except Fault:
            teller.give_up()
            continue
        for passage in teller.commit(draft, len(draft.sentences)):
            cast = json.loads(teller.save())["cast"]
            yield {
                "story": passage.story,
                "title": passage.title,
                "text": passage.text,
                "cast": cast,
            }
            if passage.closes_story and passage.story == EPISODES:
                return


def main():
    folder, spec = Path(sys.argv[1]), TextSpec(backend="transformers")
    folder.mkdir(parents=True, exist_ok=True)
    TransformersBackend.tune(spec, Context())
    model = Checked(TransformersBackend(spec, Context()), spec, Context())
    premises = yaml.safe_load(Path(__file__).with_name("premises.yaml").read_text())
    for index, entry in enumerate(premises):
        lines = (json.dumps(row) + "\n" for row in rows(model, entry["premise"], index))
        (folder / f"{index:02}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
