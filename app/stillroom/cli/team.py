"""`stillroom team`: found or join a team's store, and manage its people."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.adding import telling_of_the_trash
from stillroom.cli.options import Json
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import secret, signed_in
from stillroom.core.principal import Role

if TYPE_CHECKING:
    from stillroom.knowledge.team.membership import Standing

app = typer.Typer(help="Share sources with a team, on a PostgreSQL server.", no_args_is_help=True)
Url = Annotated[
    str | None,
    typer.Argument(metavar="URL", help="postgresql://user:password@host/database. Left out, it is asked for unseen."),
]
Name = Annotated[str, typer.Argument(help="Their name in the team.")]


@app.command()
def init(
    url: Url = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Yours in the team. By default, as here.")] = "",
    organisation: Annotated[str, typer.Option(metavar="NAME", help="By default, as here.")] = "",
    as_json: Json = False,
) -> None:
    """Create a team's store in a database, and join it as its first admin."""
    with signed_in() as (workspace, user):
        _report(workspace.team.found(user, _given(url), name, organisation), as_json)


@app.command()
def join(url: Url = None, as_json: Json = False) -> None:
    """Connect this computer to a team's store."""
    with signed_in() as (workspace, user):
        _report(workspace.team.join(user, _given(url)), as_json)


@app.command()
def upgrade(
    url: Annotated[str | None, typer.Argument(metavar="URL", help="The founder's. By default, your own.")] = None,
) -> None:
    """Bring the team's store to this version's format. For whoever founded it."""
    with signed_in() as (workspace, user):
        is_upgraded = workspace.team.upgrade(user, url if url or workspace.team.joined else _given(url))
    done = "The team's store has been upgraded. Everyone in the team needs this version of Stillroom from now on."
    warn(done if is_upgraded else "The team's store has this version's format already.")


@app.command()
def status(as_json: Json = False) -> None:
    """Show which team you are in, and whether its server can be used."""
    with signed_in() as (workspace, user):
        _report(standing := workspace.team.standing(user), as_json)
    raise typer.Exit(int(bool(standing.away)))


@app.command()
def leave() -> None:
    """Forget the team's address and your password. Nothing changes on the server."""
    with signed_in() as (workspace, user):
        workspace.team.leave(user)


@app.command()
def publish(source: Annotated[str, typer.Argument(help="Its name or id.")], as_json: Json = False) -> None:
    """Copy a source to the team, without embedding it again. Run again, it brings what has changed."""
    with signed_in() as (workspace, user), telling_of_the_trash(workspace):
        *_, end = workspace.publishing.publish(user, source)
        counts = {"copied": end.copied, "unchanged": end.unchanged, "queued": end.queued, "removed": end.removed}
        report(as_json, {"source": end.target.id, **counts}, end.description)
        if not workspace.sharing.grants(user, end.target.id):
            warn(f"Only you and the team's admins can read it yet. See: stillroom source share {end.target.id} --help")


@app.command()
def people(as_json: Json = False) -> None:
    """List the people of your organisation in the team."""
    with signed_in() as (workspace, user):
        for person in workspace.team_people.all(user):
            report(as_json, asdict(person), f"{person.name:<24} {person.role}{'  disabled' * person.disabled}")


@app.command()
def add(
    name: Name,
    role: Annotated[Role, typer.Option()] = Role.MEMBER,
    organisation: Annotated[str, typer.Option(metavar="NAME", help="To start another, with its first admin.")] = "",
    as_json: Json = False,
) -> None:
    """Give someone a role on the server, and print the address that they join with."""
    with signed_in() as (workspace, user):
        _invite(name, workspace.team_people.add(user, name, role, organisation), as_json)


@app.command()
def change(
    name: Name,
    role: Annotated[Role | None, typer.Option()] = None,
    disabled: Annotated[bool | None, typer.Option("--disable/--enable", help="It holds at once.")] = None,
) -> None:
    """Change someone's role, or shut them out."""
    if role is None and disabled is None:
        raise typer.BadParameter("Give --role, --disable or --enable.")
    with signed_in() as (workspace, user):
        workspace.team_people.change(user, name, role, disabled)


@app.command()
def reset(name: Name, as_json: Json = False) -> None:
    """Give someone a new password, and print the address that they join again with."""
    with signed_in() as (workspace, user):
        _invite(name, workspace.team_people.reset(user, name), as_json)


def _given(url: str | None) -> str:
    return url or secret("STILLROOM_TEAM_URL", "Team's address")


def _invite(name: str, url: str, as_json: bool) -> None:
    report(as_json, {"name": name, "url": url}, url)
    warn("That holds their password, and is shown only now. They run `stillroom team join`, and paste it.")


def _report(standing: "Standing", as_json: bool) -> None:
    who = {"user": me.user, "organisation": me.organisation, "role": me.role} if (me := standing.me) else {}
    record = {"server": standing.server, "away": standing.away, "sources": len(standing.sources), **who}
    report(as_json, record, standing.description)
