"""`recovery new` and `recovery use`."""

import os
import sys
from dataclasses import replace

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import open_as, signed_in

app = typer.Typer(
    help="The key that opens the library without this computer's keyring, or your password.", no_args_is_help=True
)


@app.command()
def new(as_json: Json = False) -> None:
    """Make a recovery key. An earlier one stops working."""
    with signed_in() as (workspace, user):
        key = workspace.account.new_recovery_key(user)
    report(as_json, {"recovery_key": key}, key)
    warn("Keep it away from this computer. It cannot be shown again, and it opens any copy of your data.")


@app.command()
def use() -> None:
    """Open the library here, or set a new password. The key is asked for, or in STILLROOM_RECOVERY_KEY or stdin."""
    from stillroom.storage.unlocking import Credentials

    key = os.environ.get("STILLROOM_RECOVERY_KEY") or (
        typer.prompt("Recovery key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    )
    workspace, _ = open_as(replace(Credentials.from_environment(), recovery_key=key), renew=True)
    with workspace:
        warn(f"The library is open on this computer. {workspace.account.key_status(workspace.user).description}")
