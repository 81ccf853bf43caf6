"""Make a tool of a request with typed parameters."""

import json
import re
import threading
from dataclasses import asdict, replace
from typing import Any

from stillroom.connectors.http import templates
from stillroom.connectors.records import Connection, Offer, Parameter, fingerprint
from stillroom.connectors.replies import as_output
from stillroom.core.errors import InvalidInput
from stillroom.core.redaction import redacted
from stillroom.core.text import one_line, shorten
from stillroom.network.addresses import host_of
from stillroom.network.api import ApiRequest, send
from stillroom.network.gate import Network
from stillroom.tools.arguments import TYPES, checked, parameters
from stillroom.tools.tool import Caller, Output, Step

MAX_PARAMETERS, MAX_TEMPLATE = 50, 100_000
_SAMPLES = dict(zip(TYPES, ("x", 1, 1.5, True, ["x"], {}), strict=True))


class HttpConnector:
    def __init__(self, network: Network) -> None:
        self._network = network

    def discover(self, connection: Connection, stop: threading.Event) -> Connection:
        """Nothing is sent: the definition says it all."""
        _check(connection)
        required, optional = (
            {each.name: _schema(each) for each in connection.parameters if each.required == wanted}
            for wanted in (True, False)
        )
        schema, description = parameters(required, optional), shorten(connection.description, 1000)
        definition = asdict(replace(connection, secrets=dict.fromkeys(connection.secrets, ""), offers=()))
        offer = Offer(connection.name, description, schema, fingerprint(definition), connection.style == "GET")
        return replace(connection, offers=(offer,))

    def step(self, connection: Connection, offer: Offer, caller: Caller, arguments: dict[str, Any]) -> Step:
        defaults = {name: each["default"] for name, each in offer.schema["properties"].items() if "default" in each}
        request = _request(connection, defaults | arguments)
        varying = [name for name, value in connection.secrets.items() if templates.PLACE.search(value)]
        head = [f"{name}: {request.headers[name]}" for name in varying if name in request.headers]
        sent = "\n".join(
            [f"{request.method} {request.url}", *redacted(head, request.secrets), "", request.body]
        ).strip()

        def run() -> Output:
            reply = send(self._network, request, connection.name, caller.stop, connection.seconds)
            reply.require_success()
            return as_output(connection, offer, reply.text, status=reply.status, data=reply.data)

        return Step(f"call {connection.name}", run, sent, [host_of(request.url)])


def _request(connection: Connection, values: dict[str, Any]) -> ApiRequest:
    headers, body = templates.headers_of(connection.secrets, values), ""
    if connection.body.strip():
        media_type = templates.media_type_of(connection.body, connection.secrets)
        headers = {name: value for name, value in headers.items() if name.lower() != "content-type"}
        headers, body = headers | {"Content-Type": media_type}, templates.body_of(connection.body, media_type, values)
    fixed = tuple(part.strip() for each in connection.hidden for part in templates.PLACE.split(each)[::2])
    return ApiRequest(connection.style, templates.url_of(connection.url, values), headers, body, fixed)


def _schema(parameter: Parameter) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": parameter.type, "description": shorten(parameter.description, 300)}
    if parameter.default:
        schema |= checked(parameters({"default": schema}), {"default": parameter.default})
    return schema


def _check(connection: Connection) -> None:
    names = [each.name for each in connection.parameters]
    if not one_line(connection.description):
        raise InvalidInput("An HTTP tool needs a description, which tells the model when to use it.")
    if len(names) > MAX_PARAMETERS or len(connection.body) > MAX_TEMPLATE:
        raise InvalidInput(f"It can have {MAX_PARAMETERS} parameters, and a body of {MAX_TEMPLATE:,} characters.")
    for each in connection.parameters:
        if not re.fullmatch(r"[A-Za-z_]\w{0,59}", each.name) or names.count(each.name) > 1:
            raise InvalidInput(f"“{shorten(each.name, 60)}” is not a name for a parameter, or is there twice.")
        if each.type not in TYPES:
            raise InvalidInput(f"The type of {each.name} must be one of: {', '.join(TYPES)}.")
    if re.match(r"[^/]*(//)?[^/?]*\{\{", connection.url):
        raise InvalidInput("A parameter can be in the address's path or query, but not in its host.")
    used = set(templates.PLACE.findall("\n".join([connection.url, connection.body, *connection.secrets.values()])))
    if "{{" in templates.PLACE.sub("", connection.url + connection.body):
        raise InvalidInput("A place is written {{ name }}, with only letters, digits and _ in the name.")
    if unknown := sorted(used - set(names)):
        raise InvalidInput(f"There is a place for {unknown[0]}, but no such parameter.")
    if unused := [name for name in names if name not in used]:
        raise InvalidInput(f"The parameter {unused[0]} has no place. Write {{{{ {unused[0]} }}}} where it goes.")
    sample = _request(connection, {each.name: _SAMPLES[each.type] for each in connection.parameters})
    host_of(sample.url)
    if sample.body and re.match(r"[^;]*[/+]json\b", sample.headers["Content-Type"]):
        try:
            json.loads(sample.body)
        except (ValueError, RecursionError) as error:
            raise InvalidInput(f"The body is not valid JSON: {error}.") from None
