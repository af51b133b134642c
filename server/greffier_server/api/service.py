"""What belongs to no campaign: the games, health and metrics."""

import asyncio
from functools import cache

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from greffier_domain.journal.games import Games
from greffier_projections.views.catalogue import describe_systems
from greffier_server.api import shapes
from greffier_server.api.compression import compressed
from greffier_server.api.context import Bearer, holds_key, json_response, services
from greffier_server.protocol.problems import BAD_METRICS_TOKEN

router = APIRouter(tags=["Service"])


@cache
def _systems_json(games: Games) -> bytes:
    return orjson.dumps(describe_systems(games))


@router.get("/api/v1/systems", response_model=shapes.Systems)
def systems(request: Request) -> Response:
    """Each game's options, sheet, commands, vocabulary and ready characters."""
    reply = Response(_systems_json(services(request).games), media_type="application/json")
    return compressed(request, reply, is_constant=True)


@router.get("/healthz", response_model=shapes.Health)
async def alive() -> Response:
    return json_response({"status": "ok"})


@router.get("/readyz", response_model=shapes.Health)
async def ready(request: Request) -> Response:
    """503 while the store is away."""
    await asyncio.to_thread(services(request).campaigns.database.ping)
    return json_response({"status": "ok"})


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request, bearer: Bearer) -> Response:
    """Needs the admin key or `GREFFIER_METRICS_TOKEN`."""
    found = services(request)
    if not holds_key(request, bearer, found.admin_key, found.settings.metrics_token):
        raise BAD_METRICS_TOKEN()
    return Response(await asyncio.to_thread(generate_latest), media_type=CONTENT_TYPE_LATEST)
