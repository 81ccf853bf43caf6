"""`stillroom skill`."""

from dataclasses import asdict, replace
from pathlib import Path

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report, say, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.text import fold

app = typer.Typer(help="Instructions plus tools, for an agent or a chat.", no_args_is_help=True)


@app.command("list")
def list_skills(as_json: Json = False) -> None:
    """List the built-in skills, and your own."""
    with signed_in() as (workspace, user):
        for skill in workspace.skills.all(user):
            record = asdict(skill) | {"built_in": skill.is_built_in}
            report(as_json, record, f"{skill.id:<22} {skill.category:<17} {skill.description}")


@app.command()
def show(name: str) -> None:
    """Print a skill as Markdown."""
    with signed_in() as (workspace, user):
        say(workspace.skills.find(user, name).as_file(), end="")


@app.command()
def add(file: Path) -> None:
    """Add a skill from a Markdown file. It replaces one of your own of the same name."""
    from stillroom.agent.specs.skills import read_skill
    from stillroom.agent.specs.spec import AgentSpec

    try:
        skill = read_skill(file)
    except StillroomError as error:
        raise InvalidInput(f"{file} is not a skill. {error}") from error
    with signed_in() as (workspace, user):
        same = (each.id for each in workspace.skills.all(user) if fold(each.name) == fold(skill.name))
        saved = workspace.skills.save(user, replace(skill, id=next(same, "")))
        for problem in workspace.setups.of(user, AgentSpec("", saved.name), [saved.id]).problems:
            warn(problem)


@app.command()
def delete(name: str) -> None:
    """Delete a skill of your own."""
    with signed_in() as (workspace, user):
        workspace.skills.delete(user, name)
