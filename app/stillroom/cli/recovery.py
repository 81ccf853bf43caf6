"""`recovery new` and `recovery use`."""

import os
import sys

import typer

from stillroom.cli.options import Json, signed_in
from stillroom.cli.output import report, warn

app = typer.Typer(help="The key that opens the library without this computer's keyring.", no_args_is_help=True)


@app.command()
def new(as_json: Json = False) -> None:
    """Make a recovery key. An earlier one stops working."""
    with signed_in() as (workspace, user):
        key = workspace.data.new_recovery_key(user)
    report(as_json, {"recovery_key": key}, key)
    warn("Keep it away from this computer. It cannot be shown again, and it opens any copy of your data.")


@app.command()
def use() -> None:
    """Open the library on this computer. The key is asked for, or read from STILLROOM_RECOVERY_KEY or stdin."""
    from stillroom.workspace import Workspace

    key = os.environ.get("STILLROOM_RECOVERY_KEY") or (
        typer.prompt("Recovery key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    )
    with Workspace(recovery_key=key) as workspace:
        warn(f"The library is open on this computer. {workspace.data.key_status(workspace.sign_in()).description}")
