"""`language list`, `install` and `remove`."""

from typing import Annotated

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report, say
from stillroom.cli.signing_in import signed_in

app = typer.Typer(help="Further languages for OCR.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="Its name or code.")]


@app.command("list")
def list_languages(as_json: Json = False) -> None:
    """List those that can be installed."""
    with signed_in() as (workspace, _):
        for language, installed in workspace.languages.offered().items():
            record = {"code": language.code, "name": language.name, "installed": installed}
            report(as_json, record, f"{language.code}  {language.name}{'  installed' if installed else ''}")


@app.command()
def install(language: Name) -> None:
    """Install one, for the pages that are read from now on."""
    with signed_in() as (workspace, _):
        say(f"{workspace.languages.install(language).name} is installed.")


@app.command()
def remove(language: Name) -> None:
    """Remove one. Pages that have been read keep their text."""
    with signed_in() as (workspace, _):
        workspace.languages.remove(language)
