"""`stillroom chain`."""

import json
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stillroom.cli.approval import Yes, approver
from stillroom.cli.options import Batch, Json, inputs
from stillroom.cli.output import report, say, warn
from stillroom.cli.signing_in import signed_in
from stillroom.cli.tools import report_call
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.text import shorten

app = typer.Typer(help="Tools that you build from a list of actions.", no_args_is_help=True)
Reference = Annotated[str, typer.Argument(metavar="NAME[@VERSION]", help="A number, live, latest or draft.")]


@app.command("list")
def list_chains(as_json: Json = False) -> None:
    """List your chains, with their latest and live versions."""
    with signed_in() as (workspace, user):
        for each in workspace.chains.all(user):
            versions = f"latest {each.latest or '-'}  live {each.live or '-'}"
            report(as_json, asdict(each), f"{each.name:<22} {versions}  {shorten(each.description, 100)}")


@app.command()
def run(
    reference: Reference,
    arguments: Annotated[str | None, typer.Argument(metavar="[JSON]", help="Its inputs; {} by default.")] = None,
    batch: Batch = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Run a chain, by default its live version."""
    from stillroom.tools.tool import Caller, ToolResult, ToolStatus

    calls, failed, name = (
        inputs(arguments or (None if batch else "{}"), batch, "JSON object"),
        False,
        reference.partition("@")[0],
    )
    with signed_in() as (workspace, user):
        for text in calls:
            try:
                result = workspace.chains.call(Caller(user, approver(yes)), reference, text)
            except (InvalidInput, NotFound) as error:
                result = ToolResult(name, ToolStatus.FAILED, str(error), {"error": str(error)})
            failed |= not report_call(workspace, name, result, as_json, in_full=not batch)
    raise typer.Exit(int(failed))


@app.command("import")
def import_chain(file: Path) -> None:
    """Make a YAML file the draft of its chain, and name its mistakes."""
    from stillroom.chains.files import read_chain

    chain = read_chain(file)
    with signed_in() as (workspace, user):
        workspace.chains.save(user, chain)
        for problem in (problems := workspace.chains.problems(user, chain, threading.Event())):
            warn(str(problem))
    raise typer.Exit(int(bool(problems)))


@app.command()
def export(reference: Reference) -> None:
    """Print a chain as YAML, by default its draft."""
    from stillroom.chains.files import as_yaml

    with signed_in() as (workspace, user):
        say(as_yaml(workspace.chains.get(user, _or_draft(reference)).chain), end="")


@app.command("test")
def try_cases(
    reference: Reference,
    dataset: Annotated[str, typer.Option(metavar="NAME")] = "",
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Run the cases of its datasets, by default on the draft."""
    from stillroom.tools.tool import Caller

    with signed_in() as (workspace, user):
        version, failed = workspace.chains.get(user, _or_draft(reference)), False
        if not (
            cases := [
                case for title, cases in version.chain.datasets.items() if dataset in ("", title) for case in cases
            ]
        ):
            raise NotFound(f"It has no such cases. Its datasets are: {', '.join(version.chain.datasets) or 'none'}.")
        for trial in workspace.chains.test(Caller(user, approver(yes)), version, cases):
            found = trial.result.result.get("output", trial.result.summary)
            text = f"{'passed' if trial.passed else 'FAILED'}  {json.dumps(trial.case.inputs)}  {json.dumps(found)}"
            report(as_json, asdict(trial.case) | {"passed": trial.passed, "output": found}, shorten(text, 400))
            failed |= not trial.passed
    raise typer.Exit(int(failed))


@app.command()
def deploy(
    name: str,
    promote: Annotated[bool, typer.Option("--promote", help="Make it live too.")] = False,
    as_json: Json = False,
) -> None:
    """Make the draft a new version, which cannot be changed."""
    with signed_in() as (workspace, user):
        number = workspace.chains.deploy(user, name, threading.Event())
        if promote:
            workspace.chains.promote(user, f"{name}@{number}")
        report(as_json, {"name": name, "version": number}, f"{name}@{number}")


@app.command()
def promote(reference: Reference) -> None:
    """Make a version the live one, by default the latest. An older one rolls back."""
    with signed_in() as (workspace, user):
        workspace.chains.promote(user, reference if "@" in reference else f"{reference}@latest")


@app.command()
def runs(
    name: Annotated[str | None, typer.Argument()] = None,
    last: Annotated[int, typer.Option(min=1, max=10**6)] = 20,
    as_json: Json = False,
) -> None:
    """List the latest runs. As JSON, each has its inputs, steps and output."""
    from stillroom.audit.entries import utc

    with signed_in() as (workspace, user):
        for each in workspace.chains.runs.all(user, name, last):
            whole = workspace.chains.runs.get(user, each.id)
            text = f"{utc(each.started)}  {each.chain}@{each.version or 'draft'}  {each.status}"
            report(
                as_json,
                asdict(whole) | {"started": utc(each.started)},
                f"{text}  {each.seconds:.1f} s  {whole.error}".rstrip(),
            )


@app.command()
def delete(name: str) -> None:
    """Delete a chain, with its versions and its runs."""
    with signed_in() as (workspace, user):
        workspace.chains.delete(user, name)


def _or_draft(reference: str) -> str:
    return reference if "@" in reference else f"{reference}@draft"
