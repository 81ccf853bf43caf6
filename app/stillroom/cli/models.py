"""`model`: install and choose chat models, and connect a model server."""

import threading
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.options import Json, install_checker, install_embedder
from stillroom.cli.output import report, say, show_progress, warn
from stillroom.cli.signing_in import secret, signed_in
from stillroom.core.errors import StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import size_in_words

if TYPE_CHECKING:
    from stillroom.llm.shelf import ModelInfo
    from stillroom.workspace import Workspace

app = typer.Typer(help="Install and choose chat models.", no_args_is_help=True)


@app.command("list")
def list_models(as_json: Json = False) -> None:
    """List the catalogue and your own models."""
    with signed_in() as (workspace, user):
        workspace.models.measure_speed(user)
        for model in workspace.models.all(user):
            _report(workspace, user, model, as_json)


@app.command()
def pull(
    id: Annotated[str | None, typer.Argument(help="By default, the one recommended for this machine.")] = None,
    as_json: Json = False,
) -> None:
    """Download a model of the catalogue, or resume its download."""
    with signed_in() as (workspace, user):
        if id is None:
            workspace.models.measure_speed(user)
        id = id or next(model.id for model in workspace.models.all(user) if model.recommended)
        pull_model(workspace, user, id)
        install_embedder(workspace)
        install_checker(workspace)
        _report(workspace, user, workspace.models.find(user, id), as_json)


@app.command("pull-checker")
def pull_checker() -> None:
    """Download the claim checker for other languages than English."""
    with signed_in() as (workspace, _):
        show_progress(workspace.checker.multilingual.install(threading.Event()))
        say("The multilingual claim checker is installed.")


@app.command()
def add(file: Annotated[Path, typer.Argument(help="It stays where it is.")], as_json: Json = False) -> None:
    """Try a GGUF file that you already have, to find its badges, and offer it."""
    with signed_in() as (workspace, user):
        _report(workspace, user, workspace.models.add(user, file), as_json)


@app.command()
def use(id: str, as_json: Json = False) -> None:
    """Choose the model that answers in this library."""
    with signed_in() as (workspace, user):
        _report(workspace, user, workspace.models.use(user, id), as_json)


@app.command()
def connect(
    url: Annotated[str, typer.Argument(help="Such as http://server:8080/v1.")],
    key: Annotated[bool, typer.Option("--key", help="Ask for its API key, or read STILLROOM_MODEL_KEY.")] = False,
    as_json: Json = False,
) -> None:
    """Offer the models of an OpenAI-compatible server. Each is then chosen as remote:NAME."""
    with signed_in() as (workspace, user):
        offer = workspace.model_server.connect(user, url, secret("STILLROOM_MODEL_KEY", "API key") if key else "")
        for model in (model for model in workspace.models.all(user) if model.host):
            _report(workspace, user, model, as_json)
        warn(offer.description)


@app.command()
def find(as_json: Json = False) -> None:
    """Look for Ollama and LM Studio on this computer, and list their models."""
    from stillroom.network.model_server import NONE_NEARBY

    with signed_in() as (workspace, user):
        for program, offer in (found := workspace.model_server.look_nearby(user)).items():
            text = f"{program}: {', '.join(offer.models)}\n  To use them: stillroom model connect {offer.url}"
            report(as_json, {"program": program, "url": offer.url, "models": list(offer.models)}, text)
        if not found:
            warn(NONE_NEARBY)


@app.command()
def disconnect() -> None:
    """Stop using the model server, and forget your key for it."""
    with signed_in() as (workspace, user):
        workspace.model_server.disconnect(user)


@app.command()
def delete(id: str) -> None:
    """Delete a downloaded model. A file of your own is only taken off the list."""
    with signed_in() as (workspace, user):
        workspace.models.delete(user, id)


def pull_model(workspace: "Workspace", user: Principal, id: str) -> None:
    from stillroom.llm.models import ModelUnavailable

    try:
        show_progress(workspace.models.pull(user, id))
    except ModelUnavailable as error:
        if other := error.alternative:
            command = f"stillroom model {'use' if other.path else 'pull'} {other.id}"
            raise StillroomError(f"{error}\nThe next best is {other.name}: {command}") from error
        raise


def _report(workspace: "Workspace", user: Principal, model: "ModelInfo", as_json: bool) -> None:
    in_use = model == workspace.models.current(user)
    notes = {
        "in use": in_use,
        "installed": model.path and not in_use,
        f"served on {model.place}": model.host,
        "recommended": model.recommended,
        "needs more memory": not model.suits_memory,
        str(model.wait): model.wait,
    }
    paths = {"path": model.path and str(model.path), "projector": model.projector and str(model.projector)}
    remarks = ", ".join(note for note, applies in notes.items() if applies)
    size = "" if model.host else size_in_words(model.size)
    text = f"{model.id:<16} {size:>7}  {' '.join(model.badges):<23} {remarks}".rstrip()
    report(as_json, asdict(model) | paths | {"in_use": in_use}, text)
