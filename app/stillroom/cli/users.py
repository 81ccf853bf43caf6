"""`user`: your own password, and an admin's care of the others."""

from dataclasses import asdict
from typing import Annotated

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import NEW_PASSWORD, open_as, secret, signed_in
from stillroom.core.principal import Role

app = typer.Typer(help="Passwords, and the users of your organisation.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="What they sign in as.")]


@app.command()
def password(
    remove: Annotated[bool, typer.Option("--remove", help="For a sole user: do without one.")] = False,
) -> None:
    """Set or change your password, or replace the one that an admin gave you."""
    from stillroom.storage.unlocking import Credentials

    workspace, given = open_as(Credentials.from_environment(), renew=True)
    with workspace:
        if not given.new_password:
            new = None if remove else secret(NEW_PASSWORD, "New password", twice=True)
            workspace.account.set_password(workspace.user, given.password, new)
        status = workspace.account.key_status(workspace.user)
        warn(status.description)
        if not status.has_recovery_key:
            warn("Only a recovery key can stand in for that. Make one: stillroom recovery new")


@app.command("list")
def list_users(as_json: Json = False) -> None:
    """List the users of your organisation."""
    with signed_in() as (workspace, user):
        for each in workspace.users.all(user):
            report(as_json, asdict(each), f"{each.name:<24} {each.role:<7} {each.standing}")


@app.command()
def add(
    name: Name,
    org: Annotated[str | None, typer.Option(help="By default, your own. Only the owner may give another.")] = None,
    admin: Annotated[bool, typer.Option("--admin", help="Make them an admin.")] = False,
    as_json: Json = False,
) -> None:
    """Add a user, with a password that they must replace."""
    with signed_in() as (workspace, user):
        first = secret(NEW_PASSWORD, "First password", twice=True)
        new = workspace.users.add(user, name, first, org, Role.ADMIN if admin else Role.MEMBER)
        record = {"name": new.user, "organisation": new.organisation, "role": new.role}
        report(as_json, record, f"Added {new.user} to {new.organisation}. They begin with: stillroom user password")


@app.command()
def reset(name: Name) -> None:
    """Give a user a password that they must replace. Their sessions and API keys end."""
    with signed_in() as (workspace, user):
        workspace.users.reset_password(user, name, secret(NEW_PASSWORD, "First password", twice=True))


@app.command()
def disable(name: Name) -> None:
    """Refuse a user everything from now on. Their data stays."""
    with signed_in() as (workspace, user):
        workspace.users.set_disabled(user, name, True)


@app.command()
def enable(name: Name) -> None:
    """Let a disabled user in again."""
    with signed_in() as (workspace, user):
        workspace.users.set_disabled(user, name, False)


@app.command()
def role(name: Name, role: Role) -> None:
    """Make a user a member or an admin."""
    with signed_in() as (workspace, user):
        workspace.users.set_role(user, name, role)
