"""`stillroom connect`: MCP servers, remote agents and HTTP tools."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.text import counted

if TYPE_CHECKING:
    from stillroom.connectors.records import Connection

app = typer.Typer(help="Tools from other systems: MCP servers, A2A agents and HTTP endpoints.", no_args_is_help=True)

Url = Annotated[str, typer.Option("--url", metavar="URL")]
Headers = Annotated[
    list[str] | None,
    typer.Option(
        "--header", metavar="'NAME: VALUE'", help="May be repeated. ${VARIABLE} is taken from the environment."
    ),
]
Seconds = Annotated[int, typer.Option("--timeout", metavar="SECONDS", help="For connecting, and for each call.")]


@app.command()
def mcp(
    name: str,
    command: Annotated[list[str] | None, typer.Argument(metavar="[-- COMMAND...]", help="For admins.")] = None,
    url: Url = "",
    transport: Literal["auto", "http", "sse"] = "auto",
    headers: Headers = None,
    variables: Annotated[list[str] | None, typer.Option("--env", metavar="NAME=VALUE", help="Like --header.")] = None,
    seconds: Seconds = 60,
    as_json: Json = False,
) -> None:
    """Add an MCP server. Its tools appear as NAME__TOOL."""
    if bool(url) == bool(command) or (headers if command else variables):
        raise typer.BadParameter("Give either --url with any --header, or a command after -- with any --env.")
    given: dict[str, Any] = {"style": transport, "url": url, "secrets": _pairs(headers, ":")}
    if command:
        given = {
            "style": "stdio",
            "command": tuple(command),
            "folder": str(Path.cwd()),
            "secrets": _pairs(variables, "="),
        }
    _add(_connection(name, "mcp", seconds=seconds, **given), as_json)


@app.command()
def a2a(
    name: str,
    url: Url,
    style: Annotated[Literal["auto", "google", "microsoft"], typer.Option("--format")] = "auto",
    headers: Headers = None,
    seconds: Seconds = 60,
    as_json: Json = False,
) -> None:
    """Add a remote agent, as a tool of that name."""
    _add(_connection(name, "a2a", style=style, url=url, secrets=_pairs(headers, ":"), seconds=seconds), as_json)


@app.command()
def http(
    name: str,
    url: Url,
    description: Annotated[str, typer.Option(help="It tells the model when to use the tool.")] = "",
    method: Annotated[str, typer.Option(help="GET, POST, PUT, PATCH or DELETE.")] = "",
    headers: Headers = None,
    body: str = "",
    parameters: Annotated[
        list[str] | None, typer.Option("--parameter", metavar="'NAME[?][:TYPE][=DEFAULT] DESCRIPTION'")
    ] = None,
    example: Annotated[str, typer.Option(help="Start from opensearch_search or opensearch_aggregation.")] = "",
    seconds: Seconds = 60,
    as_json: Json = False,
) -> None:
    """Add a tool that makes one request. {{ NAME }} marks a parameter's place in the address, a header or the body."""
    from stillroom.connectors.http.examples import examples
    from stillroom.connectors.wording import read_parameter

    if example and example not in examples():
        raise NotFound(f"The examples are: {', '.join(examples())}.")
    start = examples()[example] if example else _connection(name, "http", style="POST" if body else "GET")
    given: dict[str, Any] = {
        "name": name,
        "url": url,
        "style": method.upper(),
        "description": description,
        "body": body,
    }
    given |= {"parameters": tuple(map(read_parameter, parameters or ())), "secrets": _pairs(headers, ":")}
    _add(replace(start, seconds=seconds, **{key: value for key, value in given.items() if value}), as_json)


@app.command("import")
def import_servers(file: Path, as_json: Json = False) -> None:
    """Add the servers of an mcpServers JSON or mcp_servers YAML file. This runs their commands."""
    from stillroom.connectors.mcp.importing import read_servers

    servers, problems = read_servers(file)
    with signed_in() as (workspace, user):
        problems += workspace.connections.add_all(user, servers, threading.Event())
        for connection in workspace.connections.all(user):
            _report(connection, as_json)
    for problem in problems:
        warn(problem)
    raise typer.Exit(int(bool(problems)))


@app.command("list")
def list_connections(as_json: Json = False) -> None:
    """List your connections. This contacts none of them."""
    with signed_in() as (workspace, user):
        for connection in workspace.connections.all(user):
            _report(connection, as_json)


@app.command()
def refresh(name: str, as_json: Json = False) -> None:
    """Ask a server or an agent again what it offers."""
    with signed_in() as (workspace, user):
        _report(workspace.connections.refresh(user, name, threading.Event()), as_json)


@app.command()
def remove(name: str) -> None:
    """Remove a connection, with its credentials and permissions."""
    with signed_in() as (workspace, user):
        workspace.connections.remove(user, name)


def _connection(name: str, kind: str, **given: Any) -> "Connection":
    from stillroom.connectors.records import Connection
    from stillroom.tools.tool import Origin

    return Connection(name, Origin(kind), **given)


def _pairs(lines: list[str] | None, separator: str) -> dict[str, str]:
    from stillroom.connectors.mcp.importing import expanded
    from stillroom.connectors.wording import read_pairs

    pairs = {name: expanded(value) for name, value in read_pairs(lines or (), separator).items()}
    if empty := [name for name, value in pairs.items() if not value]:
        raise InvalidInput(f"{empty[0]} has no value.")
    return pairs


def _add(connection: "Connection", as_json: bool) -> None:
    with signed_in() as (workspace, user):
        _report(workspace.connections.add(user, connection, threading.Event()), as_json)


def _report(connection: "Connection", as_json: bool) -> None:
    tools = [offer.name for offer in connection.offers]
    record = {"name": connection.name, "kind": connection.kind, "style": connection.style, "place": connection.place}
    text = (
        f"{connection.name}  {connection.kind} ({connection.style})  {connection.place}  {counted(len(tools), 'tool')}"
    )
    report(as_json, record | {"tools": tools}, text)
