"""`serve`, `mcp`, and the API's keys."""

import signal
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stillroom.api import USUAL_PORT
from stillroom.cli.options import Json, SourceFilter
from stillroom.cli.output import report, say, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import StillroomError

keys = typer.Typer(help="Your keys for the local API.", no_args_is_help=True)


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="With 0, any free one.")] = USUAL_PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any other lets other computers in.")] = "127.0.0.1",
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="HOST", help="A further name that it answers to.")
    ] = None,
    certificate: Annotated[Path | None, typer.Option(metavar="FILE", help="For HTTPS, as PEM.")] = None,
    private_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="If it is not in the certificate's file.")
    ] = None,
) -> None:
    """Serve the local API, until Ctrl+C or Vault Mode."""
    from stillroom.api.server import ApiServer, Tls
    from stillroom.network.addresses import is_loopback

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tls = Tls(certificate, private_key) if certificate else None
    with signed_in() as (workspace, user), closing(ApiServer(workspace, port, host, names or (), tls)) as server:
        if not workspace.api_keys.all(user):
            warn("You have no key yet, so every request is refused. Make one: stillroom key add NAME")
        if not (is_loopback(host) or tls):
            warn("Without --certificate, keys and answers cross the network unencrypted.")
        workspace.ingestion.wake()
        with suppress(KeyboardInterrupt):
            say(f"Serving at {server.url}/v1, with its docs at {server.url}/docs")
            server.wait()
        if server.cause:
            raise StillroomError(f"The API has stopped. {server.cause}")


def mcp(sources: SourceFilter = None) -> None:
    """Let another assistant read the library, over stdio. Your vault is left out unless it is named."""
    from stillroom.api.mcp_server import serve_stdio

    with signed_in() as (workspace, _):
        serve_stdio(workspace, sources)


@keys.command()
def add(
    name: str,
    allows: Annotated[
        list[str] | None, typer.Option("--allow", metavar="TOOL", help="Approve its calls; '*' for all.")
    ] = None,
    vault: Annotated[bool, typer.Option("--personal-vault", help="Let it read your personal vault too.")] = False,
    as_json: Json = False,
) -> None:
    """Make a key, and print it this once."""
    with signed_in() as (workspace, user):
        tools = [each if each == "*" else workspace.toolbox.get(user, each).name for each in allows or ()]
        key = workspace.api_keys.add(user, name, tools, opens_vault=vault)
        report(as_json, {"name": name, "key": key}, key)


@keys.command("list")
def list_keys(as_json: Json = False) -> None:
    """List your keys by name."""
    with signed_in() as (workspace, user):
        for key in workspace.api_keys.all(user):
            report(as_json, asdict(key), f"{key.name:<20} {key.rights}")


@keys.command()
def revoke(name: str) -> None:
    """Refuse a key from its next request on."""
    with signed_in() as (workspace, user):
        workspace.api_keys.revoke(user, name)
