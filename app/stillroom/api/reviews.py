"""The routes for reviews. Only a person verifies a cell, so no route does."""

from collections.abc import Iterator
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from stillroom.api.replies import Json, event, streamed
from stillroom.api.visit import Visit, Visiting
from stillroom.core.column import MAX_COLUMNS, Column, ValueKind
from stillroom.core.errors import AccessDenied, InvalidInput, NotFound
from stillroom.core.text import shorten
from stillroom.reviews.records import MAX_ROWS, Review

router = APIRouter(tags=["Reviews"])
_DELETING = "delete_document"
_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "csv": "text/csv",
}


class NewColumn(BaseModel):
    kind: ValueKind
    question: str
    title: str = ""


class NewReview(BaseModel):
    name: str
    sources: list[str] = Field(min_length=1, max_length=1000, description="By name or id")
    documents: list[str] = Field([], max_length=MAX_ROWS, description="Only these, by name or id")
    template: str | None = None
    columns: list[NewColumn] = Field([], max_length=MAX_COLUMNS)


@router.get("/v1/reviews", summary="List the reviews")
def list_reviews(visit: Visiting) -> dict[str, Any]:
    return {"data": [_record(visit, each) for each in visit.workspace.reviews.all(visit.user) if _is_open(visit, each)]}


@router.post("/v1/reviews", summary="Create a review, without filling it", status_code=201)
def create_review(asked: NewReview, visit: Visiting) -> Response:
    workspace, user, sources = visit.workspace, visit.user, [visit.source(each).id for each in asked.sources]
    shared = workspace.review_templates.find(user, asked.template).columns if asked.template else ()
    if not (columns := [*shared, *(Column(each.kind, each.question, each.title) for each in asked.columns)]):
        raise InvalidInput("Give a template, or at least one column.")
    return Json(_record(visit, workspace.reviews.create(user, asked.name, sources, columns, asked.documents)), 201)


@router.get("/v1/reviews/{review}", summary="Get a review, with its cells")
def get_review(review: str, visit: Visiting) -> dict[str, Any]:
    found = _find(visit, review)
    return _record(visit, found) | {"cells": list(visit.workspace.review_exports.records(visit.user, found.id))}


@router.post(
    "/v1/reviews/{review}/fill",
    summary="Fill what is missing or out of date",
    description="Each cell is a progress event, and the last is done or error. It stops if the client leaves.",
    response_class=Response,
    responses={200: {"content": {"text/event-stream": {}}}},
)
def fill_review(review: str, visit: Visiting) -> Response:
    found = _find(visit, review)
    visit.workspace.reviews.fill_all(visit.user, found.id)

    def events() -> Iterator[bytes]:
        for step in visit.workspace.filling.fill(visit.user, found.id, visit.stop):
            yield event({"message": step.activity, "done": step.done, "total": step.total}, "progress")
        yield event(_record(visit, found), "done")

    return streamed(events(), visit.threads)


@router.get(
    "/v1/reviews/{review}/export",
    summary="Export a review",
    response_class=Response,
    responses={200: {"content": {each: {} for each in _MEDIA_TYPES.values()}}},
)
def export_review(review: str, visit: Visiting, format: Literal["xlsx", "docx", "csv"] = "xlsx") -> Response:
    data = visit.workspace.review_exports.as_bytes(visit.user, _find(visit, review).id, f".{format}")
    return Response(data, media_type=_MEDIA_TYPES[format])


@router.delete("/v1/reviews/{review}", summary="Delete a review")
def delete_review(review: str, visit: Visiting) -> dict[str, Any]:
    found = _find(visit, review)
    if not visit.key.approves(_DELETING):
        raise AccessDenied(f"Deleting a review needs a key that allows {_DELETING}.")
    visit.workspace.reviews.delete(visit.user, found.id)
    return {"id": found.id, "deleted": True}


def _is_open(visit: Visit, review: Review) -> bool:
    """One of the vault is for a key that may read the vault."""
    vaults = {each.id for each in visit.workspace.sources.local(visit.user) if each.personal}
    return visit.key.opens_vault or vaults.isdisjoint(review.source_ids)


def _find(visit: Visit, reference: str) -> Review:
    if not _is_open(visit, review := visit.workspace.reviews.find(visit.user, reference)):
        raise NotFound(f"There is no review “{shorten(reference, 80)}”.")
    return review


def _record(visit: Visit, review: Review) -> dict[str, Any]:
    return visit.workspace.reviews.table(visit.user, review.id).as_record()
