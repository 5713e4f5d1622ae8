"""The review page's own files. They hold nothing of any episode, and so need no token."""

from collections.abc import Mapping
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePath

from fastapi import APIRouter, HTTPException, Request, Response

PAGE_PATH = "/review"

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "media", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # with no policy allowed, no string can become markup
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def page_files() -> dict[str, Traversable]:
    """By the path at which each is served."""
    results = files("castlist.output")
    parts = [*(results / "review").iterdir(), results / "templates" / "page.css"]
    served = {
        f"{PAGE_PATH}/{part.name}": part for part in parts if PurePath(part.name).suffix in _MEDIA_TYPES
    }
    served[PAGE_PATH] = served.pop(f"{PAGE_PATH}/index.html")
    return served


def page_routes(served: Mapping[str, Traversable]) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    @routes.get(PAGE_PATH)
    @routes.get(f"{PAGE_PATH}/{{name}}")
    def part(request: Request) -> Response:
        if not (file := served.get(request.scope["path"])):
            raise HTTPException(HTTPStatus.NOT_FOUND, "the page has no such file")
        return Response(
            file.read_bytes(), media_type=_MEDIA_TYPES[PurePath(file.name).suffix], headers=_HEADERS
        )

    return routes
