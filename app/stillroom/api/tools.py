"""The routes for tools and chains."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Response

from stillroom.api.replies import Json, error_body
from stillroom.api.visit import Visiting
from stillroom.chains.store import DRAFT
from stillroom.core.errors import NotFound
from stillroom.tools.tool import ToolResult, ToolStatus

router = APIRouter(tags=["Tools and chains"])
_STATUSES = {ToolStatus.FAILED: 422, ToolStatus.DENIED: 403, ToolStatus.CANCELLED: 503}
Arguments = Annotated[dict[str, Any] | None, Body()]


@router.get("/v1/tools", summary="List the tools that are allowed now")
def list_tools(visit: Visiting) -> dict[str, Any]:
    tools = visit.workspace.toolbox.offered(visit.user)
    keys = ("name", "description", "parameters", "origin")
    return {"data": [{key: getattr(tool, key) for key in keys} | {"effects": sorted(tool.effects)} for tool in tools]}


@router.post("/v1/tools/{name}", summary="Call a tool", description="The body is its arguments.")
def call_tool(name: str, visit: Visiting, arguments: Arguments = None) -> Response:
    if not visit.workspace.toolbox.get(visit.user, name).listed:
        raise NotFound("That tool is only for chains, and for Stillroom itself.")
    return _reply(visit.workspace.toolbox.call(visit.caller(), name, arguments or {}))


@router.get("/v1/chains", summary="List the chains")
def list_chains(visit: Visiting) -> dict[str, Any]:
    return {"data": list(map(asdict, visit.workspace.chains.all(visit.user)))}


@router.post("/v1/chains/{name}/versions/{version}/runs", summary="Run a chain", description="The body is its inputs.")
def run_chain(
    name: str,
    version: Annotated[str, Path(description="A number, live or latest")],
    visit: Visiting,
    inputs: Arguments = None,
) -> Response:
    if version.strip() == DRAFT:
        raise NotFound("Only a version that has been deployed can be run from here.")
    return _reply(visit.workspace.chains.call(visit.caller(), f"{name}@{version}", inputs or {}))


def failure_of(result: ToolResult) -> Json | None:
    status = _STATUSES.get(result.status)
    return Json(_record(result) | error_body(status, result.summary), status) if status else None


def _reply(result: ToolResult) -> Json:
    return failure_of(result) or Json(_record(result))


def _record(result: ToolResult) -> dict[str, Any]:
    return {key: getattr(result, key) for key in ("tool_name", "status", "summary", "result", "notices")}
