"""`vault` and `audit list`."""

from datetime import UTC, datetime
from typing import Literal

import typer

from stillroom.cli.options import Json, signed_in
from stillroom.cli.output import report

audit = typer.Typer(help="The record of every tool call.", no_args_is_help=True)


def vault(switch: Literal["on", "off", "status"], as_json: Json = False) -> None:
    """Vault Mode, in which nothing uses the network."""
    with signed_in() as (workspace, user):
        if switch != "status":
            workspace.switches.set_vault_mode(user, switch == "on")
        on = workspace.switches.vault_mode
        report(as_json, {"vault_mode": on}, f"Vault Mode is {'on' if on else 'off'}.")


@audit.command("list")
def list_entries(as_json: Json = False) -> None:
    """List the entries, oldest first."""
    with signed_in() as (workspace, user):
        for entry in workspace.audit.entries(user):
            time = datetime.fromtimestamp(entry.time, UTC).isoformat(timespec="milliseconds")
            record = {"time": time, "user": entry.user, "action": entry.action, "status": entry.status}
            text = f"{time}  {entry.user}  {entry.action:<19} {entry.status:<9} {entry.seconds:6.2f} s"
            host = entry.details.get("host", "")
            report(as_json, record | {"seconds": round(entry.seconds, 3), **entry.details}, f"{text}  {host}".rstrip())
