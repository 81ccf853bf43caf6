"""The routes for search, sources and uploads."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from stillroom.api.replies import Json, event, streamed
from stillroom.api.tools import failure_of
from stillroom.api.visit import Visit, Visiting
from stillroom.chat.records import hit
from stillroom.core.errors import AccessDenied, Cancelled, InvalidInput, StillroomError
from stillroom.core.text import checked_name
from stillroom.knowledge.records import Counts, Document, Source
from stillroom.solvers.library import SEARCH

router = APIRouter(tags=["Library"])
_POLL_SECONDS = 0.1
_UPLOAD = "upload_document"
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class SearchRequest(BaseModel):
    query: str = Field(min_length=1, max_length=20_000)
    sources: list[str] | None = Field(None, max_length=1000, description="Only these, by name or id")
    top_k: int | None = Field(None, ge=1, le=50)


class NewSource(BaseModel):
    name: str
    description: str | None = None


@router.post("/v1/search", summary="Find passages")
def search(asked: SearchRequest, visit: Visiting) -> Response:
    result = visit.workspace.toolbox.call(
        visit.caller(asked.sources), SEARCH, {"query": asked.query, "topK": asked.top_k}
    )
    return failure_of(result) or Json({"query": asked.query, "hits": list(map(hit, result.citations))})


@router.get("/v1/sources", summary="List the sources")
def list_sources(visit: Visiting) -> dict[str, Any]:
    counts = visit.workspace.sources.counts(visit.user)
    return {"data": [_source(each) | asdict(counts.get(each, Counts())) for each in visit.sources()]}


@router.post("/v1/sources", summary="Create a source", status_code=201)
def create_source(asked: NewSource, visit: Visiting) -> Response:
    arguments = {"name": asked.name, "description": asked.description or None}
    result = visit.workspace.toolbox.call(visit.caller(), "create_source", arguments)
    return failure_of(result) or Json(_source(visit.source(result.result["sourceId"])), 201)


@router.get("/v1/sources/{source}/documents", summary="List a source's documents")
def list_documents(source: str, visit: Visiting) -> dict[str, Any]:
    return {"data": list(map(_document, visit.workspace.documents.in_source(visit.user, visit.source(source).id)))}


async def _content(request: Request) -> bytes:
    return await request.body()


@router.post(
    "/v1/sources/{source}/documents",
    summary="Add a file, and follow its indexing",
    description="The body is the file. Each change of its status is a progress event, and the last is done or error.",
    response_class=Response,
    responses={200: {"content": {"text/event-stream": {}}}},
    openapi_extra={"requestBody": _FILE},
)
def upload(
    source: str,
    name: Annotated[str, Query(description="The file's name")],
    data: Annotated[bytes, Depends(_content)],
    visit: Visiting,
) -> Response:
    workspace, user, target = visit.workspace, visit.user, visit.source(source)
    name = checked_name(PurePosixPath(name.replace("\\", "/")).name, "document")
    if not data:
        raise InvalidInput("The body is empty. Send the file's bytes.")
    if _UPLOAD in workspace.switches.tools_off(user):
        raise AccessDenied(f"An admin has switched {_UPLOAD} off.")
    if workspace.sources.others_can_read(user, target) and not visit.key.approves(_UPLOAD):
        raise AccessDenied(f"Others can read that source, so adding to it needs a key that allows {_UPLOAD}.")
    origin = f"upload:{hashlib.sha256(data).hexdigest()[:16]}/{name}"  # So that it replaces no other file.
    receipt = workspace.intake.add_bytes(user, target.id, name, origin, data)
    return streamed(_progress(visit, str(receipt.document_id)), visit.threads)


def _progress(visit: Visit, id: str) -> Iterator[bytes]:
    """The indexing goes on if the client leaves."""
    told = None
    while not (document := visit.workspace.documents.find(visit.user, id)).settled:
        if document.status != told:
            told = document.status
            yield event(_document(document), "progress")
        if problem := visit.workspace.ingestion.problem:
            raise StillroomError(problem)
        if visit.stop.wait(_POLL_SECONDS):
            raise Cancelled
    yield event(_document(document), "error" if document.error else "done")


def _source(source: Source) -> dict[str, Any]:
    return {"id": source.id, "name": source.name, "description": source.description, "level": source.level}


def _document(document: Document) -> dict[str, Any]:
    return {
        key: getattr(document, key)
        for key in ("id", "name", "status", "error", "warning", "pages", "chunks", "size", "sha256")
    }
