"""`stillroom tool`."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from stillroom.cli.approval import Yes, approver
from stillroom.cli.options import Batch, Json, inputs
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import on_or_off, shorten

if TYPE_CHECKING:
    from stillroom.tools.tool import ToolResult
    from stillroom.workspace import Workspace

app = typer.Typer(help="The tools that the model can call.", no_args_is_help=True)


@app.command("list")
def list_tools(as_json: Json = False) -> None:
    """List the tools that Vault Mode, your role and the switches allow."""
    with signed_in() as (workspace, user):
        for tool in workspace.toolbox.offered(user):
            effects = sorted(tool.effects)
            record = {
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.parameters,
                "effects": effects,
                "origin": tool.origin,
                "missing": (missing := workspace.toolbox.lacks(user, tool)) or None,
                "mock": (is_mock := bool(workspace.toolbox.overrides.mock(user, tool.name))),
            }
            remark = " (Mock.)" if is_mock else f" ({missing})" if missing else ""
            report(
                as_json, record, f"{tool.name:<24} {', '.join(effects):<15} {shorten(tool.description, 100)}{remark}"
            )


@app.command()
def run(
    name: str,
    arguments: Annotated[str | None, typer.Argument(metavar="[JSON]", help="An object; {} by default.")] = None,
    batch: Batch = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Call a tool, through the same gate as the model."""
    from stillroom.tools.tool import Caller

    calls, failed = inputs(arguments or (None if batch else "{}"), batch, "JSON object"), False
    with signed_in() as (workspace, user):
        for text in calls:
            result = workspace.toolbox.call(Caller(user, approver(yes)), name, text)
            failed |= not report_call(workspace, name, result, as_json, in_full=not batch)
    raise typer.Exit(int(failed))


@app.command("switch")
def switch_tool(name: str, switch: Literal["on", "off"]) -> None:
    """Switch a connected tool of yours. Admins also switch a built-in one, or a whole origin, for everyone."""
    with signed_in() as (workspace, user):
        workspace.toolbox.switch(user, name, switch == "on")


@app.command()
def mock(name: str, replies: Annotated[list[str] | None, typer.Argument(metavar="[REPLY]...")] = None) -> None:
    """Have a tool give these replies in turn, instead of running. With none, it runs again."""
    with signed_in() as (workspace, user):
        workspace.toolbox.overrides.set_mock(user, workspace.toolbox.get(user, name).name, replies or ())


@app.command()
def folders(
    grant: Annotated[list[Path] | None, typer.Option(metavar="FOLDER")] = None,
    revoke: Annotated[list[Path] | None, typer.Option(metavar="FOLDER")] = None,
    as_json: Json = False,
) -> None:
    """List, grant or take back the folders that the file tools may use."""
    with signed_in() as (workspace, user):
        for folder in grant or ():
            workspace.granted_folders.grant(user, folder)
        for folder in revoke or ():
            workspace.granted_folders.revoke(user, folder)
        for folder in workspace.granted_folders.all(user):
            report(as_json, {"folder": str(folder)}, str(folder))


@app.command()
def web(switch: Literal["on", "off", "status"], as_json: Json = False) -> None:
    """Switch the tools that search and read the web on or off."""
    with signed_in() as (workspace, user):
        if switch != "status":
            workspace.switches.set_web_tools(user, switch == "on")
        on = workspace.switches.web_tools(user)
        report(as_json, {"web_tools": on}, f"The web tools are {on_or_off(on)}.")


@app.command("private-hosts")
def private_hosts(
    allow: Annotated[list[str] | None, typer.Option(metavar="HOST")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="HOST")] = None,
    as_json: Json = False,
) -> None:
    """List or change the hosts on private addresses that read_url may open."""
    with signed_in() as (workspace, user):
        if allow or remove:
            hosts = {*workspace.switches.private_hosts(user), *(allow or ())} - {host.lower() for host in remove or ()}
            workspace.switches.set_private_hosts(user, hosts)
        for host in workspace.switches.private_hosts(user):
            report(as_json, {"host": host}, host)


def report_call(workspace: "Workspace", name: str, result: "ToolResult", as_json: bool, *, in_full: bool) -> bool:
    """Return whether all went well."""
    from stillroom.tools.tool import ToolStatus

    is_indexed = wait_until_indexed(workspace, workspace.user, [result])
    record = {"tool_name": name, "status": result.status, "summary": result.summary, "result": result.result}
    shown = in_full and "error" not in result.result
    detail = f"\n{json.dumps(result.result, indent=2, ensure_ascii=False)}" if shown else ""
    report(as_json, record, f"{result.status}: {result.summary}{detail}")
    for notice in (notice for notice in result.notices if notice not in result.summary):
        warn(notice)
    return is_indexed and result.status is ToolStatus.OK


def wait_until_indexed(workspace: "Workspace", user: Principal, results: Iterable["ToolResult"]) -> bool:
    """Wait for the text that these calls added, note its status in their results, and say whether all is well."""
    well = True
    for added in (result.result for result in results if result.changed and result.result.get("status") == "queued"):
        try:
            for _, document in workspace.documents.wait(user, added["sourceId"], [added["documentId"]]):
                added["status"] = document.status if document else "deleted"
                if document and document.error:
                    raise StillroomError(f"{document.name} could not be indexed. {document.error}")
        except StillroomError as error:
            warn(str(error))
            well = False
    return well
