"""The config as a JSON Schema, for editors.

Pydantic describes the values after reading. An editor sees them before, typed by its own YAML
parser: `off` may be false, `0451` a number, and `${NAME}` stands wherever a single value does.
"""

import re
from collections.abc import Iterable
from typing import Any

from pydantic import SecretStr
from pydantic.json_schema import GenerateJsonSchema

from daemon.config.registered import KINDS, built_in_backends
from daemon.config.schema import Config
from daemon.config.values import BOOLEANS

Schema = dict[str, Any]

_VARIABLE = r"\$\{\w+\}"
_NUMBER = r"^\s*[-+]?[0-9.][0-9_.eE+-]*\s*$"


class _Generator(GenerateJsonSchema):
    def encode_default(self, dft: Any) -> Any:
        """A default is no secret."""
        return super().encode_default(dft.get_secret_value() if isinstance(dft, SecretStr) else dft)


def _any_case(words: Iterable[object]) -> str:
    """The patterns of JSON Schema have no flag for this."""
    spelt = (
        re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", re.escape(str(word)))
        for word in words
    )
    return rf"^\s*({'|'.join(spelt)})\s*$"


def _choice(words: list[Any]) -> Schema:
    forms: list[Schema] = [
        {"enum": words},
        {"type": "string", "pattern": f"{_VARIABLE}|{_any_case(words)}"},
    ]
    for word in (each for each in words if isinstance(each, str)):
        if word in BOOLEANS or word.isdecimal():
            value = BOOLEANS[word] if word in BOOLEANS else int(word)
            forms.append({"const": value, "doNotSuggest": True})
    return {"anyOf": forms}


def _section(schema: Schema) -> Schema:
    if "properties" in schema:
        for name, each in schema["properties"].items():
            schema["properties"][name] = _as_written(each, may_be_empty=True)
    elif isinstance(values := schema.get("additionalProperties"), dict):
        schema["additionalProperties"] = _as_written(values)
    return schema | {"type": "object" if "required" in schema else ["object", "null"]}


def _as_written(given: Schema, may_be_empty: bool = False) -> Schema:
    schema = {k: v for k, v in given.items() if k not in ("title", "format", "writeOnly")}
    if isinstance(schema.get("default"), dict):
        del schema["default"]  # An editor would paste the whole section.
    if "description" in schema:
        schema["markdownDescription"] = schema["description"] = " ".join(
            schema["description"].split()
        )
    if "$ref" in schema:
        schema["allOf"] = [{"$ref": schema.pop("$ref")}]  # Draft 7 ignores its neighbours.
    elif "anyOf" in schema:
        schema["anyOf"] = [_as_written(each, may_be_empty) for each in schema["anyOf"]]
    elif "enum" in schema or "const" in schema:
        schema.pop("type", None)
        words = schema.pop("enum", None) or [schema.pop("const")]
        schema |= _choice(words)
    elif (kind := schema.get("type")) == "object":
        return _section(schema)
    elif kind == "array":
        if "items" in schema:
            schema["items"] = _as_written(schema["items"])
        schema["type"] = ["array", "null"] if may_be_empty else "array"
    elif kind == "string":
        schema["type"] = ["string", "number", "boolean", "null"]
        if "pattern" in schema:
            schema["pattern"] = f"{_VARIABLE}|{schema['pattern']}"
    elif kind in ("boolean", "integer", "number"):
        text = _any_case(BOOLEANS) if kind == "boolean" else _NUMBER
        schema |= {"type": [kind, "string"], "pattern": f"{_VARIABLE}|{text}"}
    return schema


def json_schema() -> Schema:
    root = Config.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=_Generator
    )
    sections = root.pop("$defs")
    for model, kind in KINDS.items():
        sections[model.__name__]["properties"]["backend"]["examples"] = built_in_backends(kind)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "storycast config",
        **_as_written(root),
        "definitions": {name: _as_written(each) for name, each in sections.items()},
    }
