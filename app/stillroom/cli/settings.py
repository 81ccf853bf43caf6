"""`settings`."""

import getpass
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.fields import converted
from stillroom.core.principal import Principal
from stillroom.core.text import on_or_off

if TYPE_CHECKING:
    from stillroom.workspace import Workspace


def settings(
    name: Annotated[str | None, typer.Argument(help="Without one, all are listed.")] = None,
    value: Annotated[str | None, typer.Argument(help="For cohere-key: - to type it in, or off.")] = None,
    as_json: Json = False,
) -> None:
    """Show or change a setting."""
    with signed_in() as (workspace, user):
        if name and name not in (known := _values(workspace, user)):
            raise NotFound(f"There is no setting “{name}”. The settings are: {', '.join(known)}.")
        if name and value is not None:
            _change(workspace, user, name.replace("-", "_"), value)
        for each, now in _values(workspace, user).items():
            if name in (None, each):
                shown = on_or_off(now) if isinstance(now, bool) else now
                report(as_json, {"name": each, "value": now}, f"{each:<16} {shown}")


def _values(workspace: "Workspace", user: Principal) -> dict[str, Any]:
    from stillroom.evidence.reranking import COHERE_KEY

    values = asdict(workspace.models.options(user)) | asdict(workspace.finder.options(user))
    values |= {
        "stemming": workspace.indexing.stemming(user),
        "lock_minutes": workspace.account.lock_minutes(user),
        "cohere_key": workspace.preferences(user).secrets.has(COHERE_KEY),
    }
    return {name.replace("_", "-"): value for name, value in values.items()}


def _change(workspace: "Workspace", user: Principal, name: str, value: str) -> None:
    from stillroom.evidence.reranking import COHERE_KEY

    if name == "stemming":
        workspace.indexing.set_stemming(user, converted(name, bool, value))
    elif name == "lock_minutes":
        workspace.account.set_lock_minutes(user, converted(name, int, value))
    elif name == "cohere_key":
        workspace.account.set_secret(user, COHERE_KEY, "" if value == "off" else _secret(value))
    elif hasattr(workspace.models.options(user), name):
        workspace.models.change_options(user, **{name: value})
    else:
        workspace.finder.change_options(user, **{name: value})


def _secret(value: str) -> str:
    if value != "-":
        raise InvalidInput("Other programs can read a command's arguments. Give - instead, and then type the key.")
    return (getpass.getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()).strip()
