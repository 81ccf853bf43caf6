"""Put the routes together, with their errors and their documentation."""

import importlib.metadata
from typing import Any

import jinja2
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from stillroom.api import chat, library, reviews, tools
from stillroom.api.replies import ErrorBody, Json, error, status_of
from stillroom.core.errors import StillroomError
from stillroom.core.faults import describe
from stillroom.core.paths import RESOURCES
from stillroom.core.text import shorten

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "The request is wrong, or is refused"},
    503: {"model": ErrorBody, "description": "Stillroom is busy, or is stopping"},
}
_NOTHING_LOADED = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


def build_app() -> FastAPI:
    """FastAPI's own page of docs loads its scripts from the internet, so ours is plain HTML."""
    version = importlib.metadata.version("stillroom")
    app = FastAPI(
        title="Stillroom",
        version=version,
        docs_url=None,
        redoc_url=None,
        default_response_class=Json,
        redirect_slashes=False,
    )
    for module in (chat, library, reviews, tools):  # The key is only declared here. The guard checks it.
        app.include_router(module.router, dependencies=[Depends(HTTPBearer(auto_error=False))], responses=_ERRORS)
    for kind in (StillroomError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)

    @app.get("/docs", include_in_schema=False)
    def docs() -> Response:
        page = jinja2.Template((RESOURCES / "api-docs.html").read_text(encoding="utf-8"), autoescape=True)
        return HTMLResponse(page.render(api=app.openapi()), headers=_NOTHING_LOADED)

    return app


async def _explain(request: Request, failure: Exception) -> Response:
    if isinstance(failure, HTTPException):
        return error(failure.status_code, failure.detail, failure.headers)
    if isinstance(failure, RequestValidationError):
        found = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in failure.errors()[:3])
        return error(400, shorten(" ".join(found), 600))
    return error(status_of(failure), describe(failure))
