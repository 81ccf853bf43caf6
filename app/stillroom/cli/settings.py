"""`settings`."""

import getpass
import sys
from typing import Annotated

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import InvalidInput


def settings(
    name: Annotated[str | None, typer.Argument(help="Without one, all are listed.")] = None,
    value: Annotated[str | None, typer.Argument(help="For cohere-key: - to type it in, or off.")] = None,
    as_json: Json = False,
) -> None:
    """Show or change a setting."""
    from stillroom.state import settings as declared

    wanted = [declared.named(name)] if name else declared.SETTINGS
    with signed_in() as (workspace, user):
        if name and value is not None:
            is_secret = wanted[0].name == "cohere_key"
            declared.change(workspace, user, wanted[0].name, _secret(value) if is_secret else value)
        values = declared.values(workspace, user)
        for each in wanted:
            now = values[each.name]
            report(as_json, {"name": each.word, "value": now}, f"{each.word:<16} {declared.shown(now)}")


def _secret(value: str) -> str:
    if value == "off":
        return ""
    if value != "-":
        raise InvalidInput("Other programs can read a command's arguments. Give - instead, and then type the key.")
    return (getpass.getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()).strip()
