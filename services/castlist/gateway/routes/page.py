"""The review page's own files. They hold nothing of any episode, and so need no token."""

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

PAGE_PATH = "/review"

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


def page_routes() -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    parts = StaticFiles(packages=[("castlist.output", "review")])

    @routes.get(PAGE_PATH)
    @routes.get(f"{PAGE_PATH}/{{name}}")
    async def part(request: Request, name: str = "index.html") -> Response:
        response = await parts.get_response(name, request.scope)
        response.headers.update(_HEADERS)
        return response

    return routes
