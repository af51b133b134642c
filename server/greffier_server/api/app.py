"""The wiring: one ASGI application from the settings and an open database."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from greffier_server.api import campaigns, errors, forums, pages, permalinks, play, reads, reports, rosters, service
from greffier_server.api.context import Services
from greffier_server.api.openapi import describe
from greffier_server.application.campaigns import Campaigns
from greffier_server.gateway.connection import Gateway
from greffier_server.protocol.throttle import Throttles
from greffier_server.settings import Settings
from greffier_server.storage.database import Database

ROUTERS = (
    campaigns.router,
    play.router,
    reads.router,
    reports.router,
    forums.router,
    permalinks.router,
    rosters.router,
    service.router,
    pages.router,
)


def create_app(settings: Settings, database: Database) -> ASGIApp:
    admin_key = settings.admin_key or database.admin_key()

    @asynccontextmanager
    async def lifespan(api: FastAPI) -> AsyncIterator[None]:
        async with Campaigns.open(database) as campaigns:
            throttles = Throttles(settings.rate_limit)
            api.state.services = Services(settings, campaigns, throttles, admin_key)
            api.state.gateway = Gateway(campaigns, throttles)
            heartbeat = asyncio.create_task(api.state.gateway.beat())
            yield
            heartbeat.cancel()

    api = FastAPI(
        title="Greffier",
        version=version("greffier"),
        description="The websocket at /api/v1/campaigns/{id}/ws is described in docs/protocol.md.",
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN.
        redoc_url=None,
    )
    api.openapi = cache(partial(describe, api))  # type: ignore[method-assign]
    errors.install(api)
    for router in ROUTERS:
        api.include_router(router)
    if origins := [origin.strip().rstrip("/") for origin in settings.allowed_origins.split(",") if origin.strip()]:
        api.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"])

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # Sockets skip FastAPI, whose layers would wrap every frame.
        await (api.state.gateway if scope["type"] == "websocket" else api)(scope, receive, send)

    return app
