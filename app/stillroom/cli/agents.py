"""`stillroom agent`."""

from dataclasses import replace
from pathlib import Path

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report, say, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.text import fold

app = typer.Typer(help="The agents that can answer: each a prompt, with tools.", no_args_is_help=True)


@app.command("list")
def list_agents(as_json: Json = False) -> None:
    """List your agents, the default first, and name what is wrong with any."""
    with signed_in() as (workspace, user):
        for number, agent in enumerate(workspace.agents.load(user).agents):
            record = {"id": agent.id, "name": agent.name, "description": agent.description, "default": not number}
            record |= {"tools": agent.tools, "skills": agent.skills, "pipeline": agent.pipeline}
            report(as_json, record, f"{agent.name:<22} {agent.description}")
        for problem in workspace.setups.problems(user):
            warn(problem)


@app.command()
def show(name: str) -> None:
    """Print an agent as Markdown."""
    with signed_in() as (workspace, user):
        say(workspace.agents.load(user).find(name).as_file(), end="")


@app.command()
def add(file: Path) -> None:
    """Add an agent from a Markdown file. It replaces one of the same name."""
    from stillroom.agent.specs.spec import read_spec

    try:
        spec = read_spec(file)
    except StillroomError as error:
        raise InvalidInput(f"{file} is not an agent. {error}") from error
    with signed_in() as (workspace, user):
        same = (each.id for each in workspace.agents.load(user).agents if fold(each.name) == fold(spec.name))
        saved = workspace.agents.save(user, replace(spec, id=next(same, "")))
        for problem in workspace.setups.of(user, saved).problems:
            warn(problem)


@app.command()
def delete(name: str) -> None:
    """Delete an agent's file."""
    with signed_in() as (workspace, user):
        workspace.agents.delete(user, name)


@app.command()
def folder() -> None:
    """Print where your agents' files are."""
    with signed_in() as (workspace, user):
        say(str(workspace.agents.folder(user)))
