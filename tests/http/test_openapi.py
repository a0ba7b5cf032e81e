import json
import re
from contextlib import AsyncExitStack

import yaml
from jsonschema import Draft202012Validator

from daemon.api.commands import parse_command
from daemon.api.status import Incident
from daemon.config.sections.http import HttpSettings
from daemon.http.connections import ConnectionLimit
from daemon.http.guards import Guards
from daemon.http.server import application
from rigs.player import an_offer
from stages.faults import Rejected
from stages.outputs.protocol import OutputStatus
from tests.apps.rig import save_logo, with_store
from tests.http import schemas
from tests.http.schemas import DOCUMENT, check_reply, operations
from tests.http.station import BEARER, TOKEN, Station, serving
from tests.recording.rig import on_air


def test_the_schemas_are_those_of_the_classes():
    assert DOCUMENT["components"]["schemas"] == schemas.schemas(), "python -m tests.http.schemas"
    for schema in DOCUMENT["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)


async def test_it_has_every_route_and_no_other():
    station = Station(["main"], {})
    app = application(station, station.viewers, Guards(HttpSettings()), ConnectionLimit())
    routes = {(route.method, route.resource.canonical) for route in app.router.routes()}
    assert {each for each in routes if each[0] != "HEAD"} == {*operations()}


async def test_every_operation_answers_and_is_guarded_as_it_says(tmp_path):
    async with (
        serving(token=TOKEN, public_watch=False) as station,
        on_air("hls://", tmp_path) as rig,
        AsyncExitStack() as stack,
    ):
        await rig.play(3.5)
        station.running_outputs = lambda channel: [rig.output]
        segment = int(re.search(r"(\d+)\.ts", rig.output.playlist())[1])
        station.air("The fox came.", b"jpeg", story=segment)
        branded = {"main": {"logo": save_logo(tmp_path / "logo.png")}}
        stack.enter_context(with_store(station, tmp_path, channels=branded)).tell(segment)
        station.outputs = (OutputStatus("hls", "live"),)
        station.incident_log = [Incident("1", "", "text", "x", "repeat", "", "Once", "clone")]
        station.refused_outputs["1"] = Rejected("text/plain", b"aaaa")
        station.trends.buffered("main", 40)
        station.trends.worked("text", 2)
        values = {"channel": "main", "file": "main.js", "id": "1", "seq": 0, "number": segment}
        bodies = {
            "application/json": '{"action": "skip"}',
            "application/sdp": await an_offer(),
            "application/trickle-ice-sdpfrag": "a=end-of-candidates",
        }

        for (method, path), operation in operations().items():
            if path.startswith("/api/edits"):
                continue  # They need a real station, and tests/editing/test_api.py has one.
            kind = next(iter(operation.get("requestBody", {}).get("content", ())), "text/plain")
            url, sent = path.format(**values), {"Content-Type": kind}
            (access,) = operation["tags"]
            guarded = [{}] if access != "open" else []
            for token in [*guarded, BEARER if guarded else {}]:
                request = station.http.request(
                    method, url, data=bodies.get(kind), headers=sent | token
                )
                async with request as reply:
                    assert reply.status == 401 if guarded and not token else reply.ok, url
                    body = await reply.json() if reply.content_type.endswith("json") else None
                    check_reply(method, path, reply.status, reply.headers, body)
                    if reply.status == 201:
                        values["session"] = reply.headers["Location"].rpartition("/")[2]

        for path, read in [
            ("/api/openapi.json", json.loads),
            ("/api/openapi.yaml", yaml.safe_load),
        ]:
            assert read(await (await station.http.get(path)).read()) == DOCUMENT


async def test_operate_routes_stay_guarded_when_watching_is_public():
    values = {"channel": "main", "id": "1", "number": 0, "name": "x"}
    async with serving(token=TOKEN) as station:
        for (method, path), operation in operations().items():
            if operation["tags"] == ["operate"]:
                assert operation["security"] == [{"token": []}]
                assert (await station.http.request(method, path.format(**values))).status == 401


def test_the_command_schema_takes_what_the_daemon_takes():
    schema = Draft202012Validator({**DOCUMENT, "$ref": "#/components/schemas/Command"})
    for command in [
        {"action": "suggest", "text": "a storm"},
        {"action": "pause"},
        {"action": "approve", "id": "1f"},
        {"action": "rebuild", "model": "image"},
        {"action": "drill", "fault": "hang"},
    ]:
        assert schema.is_valid(command) and parse_command(json.dumps(command).encode())
    for command in [{"text": "a storm"}, {"action": "rebuild"}, {"action": "skip", "text": "x"}]:
        assert not schema.is_valid(command)
