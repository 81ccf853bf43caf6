"""`stillroom credential`."""

import getpass
import sys

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import InvalidInput

app = typer.Typer(help="Your keys and accounts for outside services.", no_args_is_help=True)


@app.command("list")
def list_credentials(as_json: Json = False) -> None:
    """Say which are set. No value is shown."""
    from stillroom.tools.credentials import FIELDS

    with signed_in() as (workspace, user):
        for name, field in FIELDS.items():
            is_set = workspace.credentials.has(user, name)
            text = f"{name:<17} {'set' if is_set else '-':<4} {field.service}: {field.label}"
            report(as_json, {"name": name, "set": is_set}, text)


@app.command("set")
def set_credential(name: str) -> None:
    """Set one. Its value is typed in or piped in, since other programs can read a command's arguments."""
    if not (value := getpass.getpass(f"{name}: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")):
        raise InvalidInput("Nothing was typed.")
    with signed_in() as (workspace, user):
        workspace.credentials.set(user, name, value)


@app.command()
def remove(name: str) -> None:
    """Remove one."""
    with signed_in() as (workspace, user):
        workspace.credentials.set(user, name, "")
