"""The FastAPI application: its routes, its errors and its description."""

from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Lifespan, Receive, Scope, Send

from greffier_domain.journal.games import Games
from greffier_server.api import (
    campaigns,
    definitions,
    digest,
    duels,
    errors,
    forums,
    host,
    layouts,
    organisers,
    pages,
    permalinks,
    play,
    push,
    reads,
    reports,
    rosters,
    seat_requests,
    service,
    transfers,
)
from greffier_server.api.openapi import describe
from greffier_server.settings import Settings

ROUTERS = (
    play.router,  # Routes are tried in order, and most requests are commands.
    campaigns.router,
    seat_requests.router,
    transfers.router,
    organisers.router,
    reads.router,
    layouts.router,
    reports.router,
    forums.router,
    digest.router,
    push.router,
    duels.router,
    permalinks.router,
    rosters.router,
    definitions.router,
    host.router,
    service.router,
    pages.router,
)


def create_api(settings: Settings, games: Games, lifespan: Lifespan[FastAPI]) -> FastAPI:
    """`lifespan` must put the `Services` in the application's state."""
    api = FastAPI(
        title="Greffier",
        version=version("greffier"),
        description="The websocket at /api/v1/campaigns/{id}/ws is described in docs/protocol.md.",
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN.
        redoc_url=None,
    )
    api.openapi = cache(partial(describe, api, games))  # type: ignore[method-assign]
    errors.install(api)
    # `include_router` would analyse every route a second time, which takes most of a server's first request.
    api.router.routes.extend(route for router in ROUTERS for route in router.routes)
    api.add_middleware(_head_as_get)
    if origins := [origin.strip().rstrip("/") for origin in settings.allowed_origins.split(",") if origin.strip()]:
        api.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["GET", "HEAD", "POST", "DELETE"], allow_headers=["*"]
        )
    return api


def _head_as_get(app: ASGIApp) -> ASGIApp:
    """FastAPI gives a GET route no HEAD. The server leaves the body out, since its own scope still says HEAD."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        await app({**scope, "method": "GET"} if scope.get("method") == "HEAD" else scope, receive, send)

    return answer
