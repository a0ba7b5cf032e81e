"""The OpenAPI file: checks a reply against it, and rewrites its schemas from the classes.

python -m tests.http.schemas
"""

import textwrap

import yaml
from jsonschema import Draft202012Validator
from pydantic import ConfigDict, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from daemon.api.commands import Command
from daemon.api.drills import Drills
from daemon.api.status import (
    BufferedPassage,
    DumpReport,
    Incident,
    SegmentReport,
    Status,
    StorySummary,
)
from daemon.api.trend import Trend
from daemon.config.edits.forms import Change, Revision, Trial
from daemon.config.edits.protocol import EditorState, Sample
from daemon.config.edits.uploads import Upload
from daemon.http.api import Access
from daemon.http.apps import Links
from rigs.network import ROOT

FILE = ROOT / "daemon/http/openapi.yaml"
MARK = "  # `python -m tests.http.schemas` writes the rest from the classes in the source.\n"
SENT = tuple[
    Access,
    BufferedPassage,
    Drills,
    DumpReport,
    EditorState,
    Incident,
    Links,
    Sample,
    SegmentReport,
    Status,
    StorySummary,
    Trend,
    Upload,
]
DOCUMENT = yaml.safe_load(FILE.read_text())


def operations():
    return {
        (method.upper(), path): operation
        for path, item in DOCUMENT["paths"].items()
        for method, operation in item.items()
        if method != "parameters"
    }


def check_reply(method, path, status, headers, body):
    """`path` is as the file has it, and `body` is parsed if it is JSON."""
    responses = operations()[method, path]["responses"]
    response = responses.get(str(status)) or responses["default" if status >= 400 else str(status)]
    if "$ref" in response:
        response = DOCUMENT["components"]["responses"][response["$ref"].rpartition("/")[2]]
    for name, header in response.get("headers", {}).items():
        assert name in headers or not header.get("required")
    if content := response.get("content"):
        schema = content[headers["Content-Type"].partition(";")[0]].get("schema", {})
        Draft202012Validator({**schema, "components": DOCUMENT["components"]}).validate(body)


class Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False


def schemas():
    options = {"ref_template": "#/components/schemas/{model}", "schema_generator": Untitled}
    sent = TypeAdapter(SENT, config=ConfigDict(use_attribute_docstrings=True))
    found = sent.json_schema(**options)["$defs"]
    # Clients that were generated from the file know it by this name.
    found["Story"] = found.pop("StorySummary") | {"title": "Story"}
    found = dict(sorted(found.items()))
    for schema in found.values():
        schema["required"] = [*schema["properties"]]  # A field with a default is sent too.
        for field in schema["properties"].values():
            field.pop("default", None)
    commands = TypeAdapter(Command).json_schema(**options)
    for schema in commands["$defs"].values():
        schema["required"] = sorted({"action", *schema.get("required", ())})
    forms = TypeAdapter(tuple[Change, Revision, Trial]).json_schema(**options)["$defs"]
    for name in ("Change", "ChannelForm", "ShowForm"):
        for field in forms[name]["properties"].values():
            field.pop("default", None)  # A key that is left out is not set.
    return {**found, **forms, **commands["$defs"], "Command": {"oneOf": commands["anyOf"]}}


def rewritten():
    tail = yaml.safe_dump(
        {"schemas": schemas()}, sort_keys=False, default_flow_style=None, width=90
    )
    return FILE.read_text().partition(MARK)[0] + MARK + textwrap.indent(tail, "  ")


if __name__ == "__main__":
    FILE.write_text(rewritten())
