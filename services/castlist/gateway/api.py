"""The gateway's HTTP API, assembled."""

from fastapi import FastAPI

from castlist.gateway.guard import TokenGuard


def build_api(token: str) -> FastAPI:
    api = FastAPI(title="castlist", docs_url=None, redoc_url=None)
    api.add_middleware(TokenGuard, token=token, open_paths=("/healthz", "/readyz"))
    return api
