import json

import pytest

from benchmarks import sketches

TOLD = {"A cook.": ("the kitchen", "a cook"), "A goat.": ("the farm", "a goat")}


@pytest.fixture
def painted(tmp_path):
    for number, (premise, (place, look)) in enumerate(TOLD.items()):
        view = {"place": place, "who": [{"name": f"N{number}", "look": look}], "things": []}
        row = {"premise": premise, "story": 1, "text": "Hello.", "scene": place, "view": view}
        (tmp_path / f"{number}.jsonl").write_text(json.dumps(row))
    sketches.main(["paint", str(tmp_path), "--to", str(tmp_path), "--premises=2", "--each=1"])
    return tmp_path


def test_the_judge_gets_no_key_and_cannot_win_by_ticking_everyone(painted, capsys):
    assert {file.name for file in (painted / "judge").iterdir()} == {"questions.md", "sheet-01.png"}
    first, second = json.loads((painted / "key.json").read_text()).values()
    answers = {"1": first, "2": {"place": "none", "who": ["a", "b"]}}
    (painted / "judge/answers.json").write_text(json.dumps(answers))
    questions = (painted / "judge/questions.md").read_text().partition("Picture 2")[2]
    assert f"{second['place']}. {second['shot']['place']}" in questions
    sketches.main(["score", str(painted)])
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "the right place: 1 of 2 (50%); missed: 2",
        "everyone named: 2 of 2 (100%); missed: none",
        "everyone named, and nobody else: 1 of 2 (50%); missed: 2",
    ]
