"""Paints told stories with the sketch painter, for a judge who has not read them.

python -m benchmarks.sketches paint TOLD --to OUT
python -m benchmarks.sketches score OUT

TOLD holds transcripts, as `benchmarks.premises tell` writes them. The judge gets OUT/judge and
nothing else, and leaves `answers.json` there. OUT/key.json says what each picture was to show.
"""

import argparse
import io
import json
import random
import statistics
import time
from dataclasses import asdict
from itertools import count, pairwise
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

from PIL import Image, ImageDraw

from benchmarks.premises import PREMISES
from daemon.channel.shots import Camera
from stages.backend import Context
from stages.image.checked import PROBE, Checked
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch
from stages.segment import InView, Passage, Person
from stages.story.persona import Persona
from stages.story.voices import cast_lines
from stages.story.words import COMMON, words

PLACES, PEOPLE = 6, 8
"""How many there are to choose from."""
WIDTH, HEIGHT, GAP, COLUMNS, ROWS = 640, 360, 8, 2, 3
INSTRUCTIONS = """\
# Questions

The sheets hold numbered pictures from illustrated stories. Go by the pictures alone.

- Where is it? Give the letter of the one place that the picture shows, or "none" if it shows
  none of them.
- Who is in it? Give the letter of everyone whom you can see. One figure is one letter at most.
  Small details may be missing, but a figure of the wrong kind, sex or age is someone else.

Write `answers.json` in this folder, with an entry for every picture:

    {"1": {"place": "C", "who": ["a", "f"]}, "2": {"place": "none", "who": []}}"""


def jobs_in(path, rng):
    """Every passage goes past the camera, since each framing depends on the one before."""
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    premise = rows[0].get("premise") or PREMISES[int(path.stem)]["premise"]
    persona, camera = Persona(premise=premise), Camera()
    jobs, quote, story = [], None, None
    for row in rows:
        view = row["view"]
        who = tuple(Person(**one) for one in view["who"])
        view = InView(**view | {"who": who, "things": tuple(view["things"])})
        lines, quote = cast_lines(row["text"], persona, quote, [one.name for one in who])
        opens, story = row["story"] != story, row["story"]
        passage = Passage(row["text"], lines, row["scene"], opens_story=opens, view=view)
        shot = camera.shoot(passage, persona)
        seed = rng.randrange(2**31)
        jobs.append(ImageJob(passage.scene, persona.style, persona.negative, seed, shot))
    return jobs


def described(figure):
    return f"{figure.name}: {figure.look}" if figure.look else figure.name


def choices(right, wrong, most, letters, rng):
    """The right answers among wrong ones, by letter, and the letters of the right ones."""
    offered = [*dict.fromkeys((*right, *wrong))][: max(most, len(right))]
    rng.shuffle(offered)
    lettered = dict(zip(letters, offered, strict=False))
    return lettered, [letter for letter, text in lettered.items() if text in right]


def other_places(place, jobs, rng):
    """No picture could tell "the square" from "the town square", so none shares a word."""
    said = set(words(place)) - COMMON
    others = sorted({job.shot.place for job in jobs})
    for other in rng.sample(others, len(others)):
        if said.isdisjoint(own := set(words(other)) - COMMON):
            said |= own
            yield other


def other_people(shot, jobs, rng):
    """The rest of this story's people come first, as they are the hardest to tell apart."""
    here = {one.name for one in shot.who}
    own, foreign = {}, {}
    for job in jobs:
        for one in job.shot.who:
            if one.look and one.name not in here:
                (own if job.shot.world == shot.world else foreign)[one.name] = described(one)
    own, foreign = (rng.sample(sorted(each.values()), len(each)) for each in (own, foreign))
    return own[: PEOPLE // 2] + foreign


def write_sheets(pictures, folder):
    size = (COLUMNS * (WIDTH + GAP) - GAP, ROWS * (HEIGHT + GAP) - GAP)
    for number, start in zip(count(1), range(0, len(pictures), COLUMNS * ROWS)):
        sheet = Image.new("RGB", size, "white")
        for index, jpeg in enumerate(pictures[start : start + COLUMNS * ROWS]):
            picture = Image.open(io.BytesIO(jpeg)).resize((WIDTH, HEIGHT))
            draw = ImageDraw.Draw(picture)
            draw.rectangle((0, HEIGHT - 32, 48, HEIGHT), "white")
            draw.text((24, HEIGHT - 16), str(start + index + 1), "black", anchor="mm", font_size=24)
            row, column = divmod(index, COLUMNS)
            sheet.paste(picture, (column * (WIDTH + GAP), row * (HEIGHT + GAP)))
        sheet.save(folder / f"sheet-{number:02}.png")


def paint(args):
    rng = random.Random(args.seed)
    paths = [path for folder in args.folders for path in sorted(folder.glob("*.jsonl"))]
    told = [jobs_in(path, rng) for path in paths if path.stat().st_size]
    told = [jobs for jobs in told if len(jobs) >= args.each][: args.premises]
    if len(told) < args.premises:
        raise SystemExit(f"only {len(told)} transcripts have {args.each} passages or more")
    if (judge := args.to / "judge").exists():
        raise SystemExit(f"{judge} exists, and may hold answers to other pictures")
    judge.mkdir(parents=True)
    every = [job for jobs in told for job in jobs]
    chosen = [job for jobs in told for job in rng.sample(jobs, args.each)]
    rng.shuffle(chosen)

    spec = ImageSpec(backend="sketch")
    painter = Checked(Sketch(spec, Context()), spec, Context())
    painter.run(PROBE)
    pictures, costs = {}, {}
    for job in every:
        started = time.process_time()
        pictures[job] = painter.run(job).jpeg
        costs[job] = time.process_time() - started

    page, key = [INSTRUCTIONS], {}
    for number, job in enumerate(chosen, 1):
        shot = job.shot
        wrong = other_places(shot.place, every, rng)
        places, [place] = choices([shot.place], wrong, PLACES, ascii_uppercase, rng)
        named, wrong = [*map(described, shot.who)], other_people(shot, every, rng)
        people, who = choices(named, wrong, PEOPLE, ascii_lowercase, rng)
        page.append(f"## Picture {number}")
        for question, options in (("Where is it?", places), ("Who is in it?", people)):
            page.append("\n".join([question, *(f"{k}. {text}" for k, text in options.items())]))
        key[number] = {"place": place, "who": who, "scene": job.scene, "shot": asdict(shot)}
    write_sheets([pictures[job] for job in chosen], judge)
    (judge / "questions.md").write_text("\n\n".join(page) + "\n")
    (args.to / "key.json").write_text(json.dumps(key, indent=1, default=str))
    print(f"{len(chosen)} pictures of {len({job.shot.place for job in chosen})} places")
    moved = [job for old, job in pairwise(every) if job.shot.place != old.shot.place]
    for name, jobs in (("all passages", every), ("those that change the place", moved)):
        spent = [costs[job] for job in jobs]
        mean, most = statistics.mean(spent), max(spent)
        print(f"core-seconds a picture, {name} ({len(jobs)}): mean {mean:.2f}, most {most:.2f}")


def score(args):
    key = json.loads((args.folder / "key.json").read_text())
    answers = json.loads((args.folder / "judge" / "answers.json").read_text())
    if missing := [number for number in key if number not in answers]:
        raise SystemExit(f"there is no answer for picture {', '.join(missing)}")
    place = {n: answers[n]["place"] == right["place"] for n, right in key.items()}
    seen = {n: (set(right["who"]), set(answers[n]["who"])) for n, right in key.items()}
    seen = {n: sets for n, sets in seen.items() if sets[0]}
    results = {
        "the right place": place,
        "everyone named": {n: named <= ticked for n, (named, ticked) in seen.items()},
        # A judge who ticked every letter would find everyone.
        "everyone named, and nobody else": {n: a == b for n, (a, b) in seen.items()},
    }
    for name, marks in results.items():
        right, missed = sum(marks.values()), " ".join(n for n in marks if not marks[n])
        share = right / max(len(marks), 1)
        print(f"{name}: {right} of {len(marks)} ({share:.0%}); missed: {missed or 'none'}")


def main(argv=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    steps = parser.add_subparsers(required=True)
    step = steps.add_parser("paint")
    step.set_defaults(run=paint)
    step.add_argument("folders", type=Path, nargs="+")
    step.add_argument("--to", type=Path, required=True)
    step.add_argument("--premises", type=int, default=6)
    step.add_argument("--each", type=int, default=10, help="pictures of each premise")
    step.add_argument("--seed", type=int, default=1)
    step = steps.add_parser("score")
    step.set_defaults(run=score)
    step.add_argument("folder", type=Path)
    args = parser.parse_args(argv)
    args.run(args)


if __name__ == "__main__":
    main()
