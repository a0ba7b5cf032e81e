"""`python -m tests.config.key_table` writes the keys of the schema into docs/configuration.md."""

import json
from pathlib import Path

from pydantic import SecretStr

from daemon.config.masked import masked
from daemon.config.schema import Config
from daemon.config.sections.shows import ShowSettings
from daemon.config.tree import Items, Section
from daemon.config.values import shape_for
from stages.backend import ModelSpec
from stages.story.persona import Persona

PAGE = Path(__file__).parents[2] / "docs/configuration.md"
HEADING = "## Keys\n"


def _default(name, field):
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    text = json.dumps(masked(value, name), ensure_ascii=False)
    assert not isinstance(value, SecretStr) or "***" not in text
    return (
        f"`{text.strip(chr(34))}`" if len(text) < 70 and text != '""' else "built in" * bool(value)
    )


def _tables(model, path, leave_out=()):
    rows, inner = [], []
    for name, field in model.model_fields.items():
        if name in leave_out:
            continue
        shape, key = shape_for(field.annotation, Section), f"{path}.{name}".lstrip(".")
        if not shape.model and shape.form in (Section, Items):
            key += ".NAME" if shape.form is Section else ".N"
            shape = shape_for(shape.child(""), Section)
        if shape.model:
            shared = ModelSpec.model_fields if issubclass(shape.model, ModelSpec) else ()
            shared = Persona.model_fields if shape.model is ShowSettings else shared
            inner += _tables(shape.model, key, shared)
        else:
            meaning = " ".join((field.description or "").split()).replace("|", "\\|")
            rows.append(f"| `{name}` | {_default(name, field)} | {meaning} |\n")
    title = (
        "Every entry of a model list"
        if model is ModelSpec
        else f"`{path}`"
        if path
        else "Top level"
    )
    return ([(title, "".join(rows))] if rows else []) + inner


def key_tables():
    """Sections with the same keys share a table."""
    titles = {}
    for title, rows in _tables(Config, "") + _tables(ModelSpec, ""):
        titles.setdefault(rows, []).append(title)
    head = "| Key | Default | Meaning |\n|---|---|---|\n"
    return "".join(f"\n### {', '.join(each)}\n\n{head}{rows}" for rows, each in titles.items())


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text().partition(HEADING)[0] + HEADING + key_tables())
