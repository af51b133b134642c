"""The browser table: one page, the files that it loads, and what installs it on a home screen."""

import hashlib
from functools import lru_cache
from typing import Annotated, Any
from urllib.parse import quote

import orjson
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from starlette.staticfiles import NotModifiedResponse, StaticFiles

from greffier_domain import limits
from greffier_server.api import bundle
from greffier_server.api.compression import compressed
from greffier_server.api.context import CampaignId
from greffier_server.protocol.links import is_local
from greffier_server.protocol.problems import NOT_FOUND

router = APIRouter(tags=["Browser table"])

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types service-worker",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_WITH_CONTROLS = {
    "Content-Security-Policy": "; ".join(_POLICY).replace("connect-src", "connect-src http://127.0.0.1:*")
}
_IMMUTABLE = {"Cache-Control": "public, max-age=31536000, immutable"}
_WEB_MANIFEST = "application/manifest+json"
_LEATHER = "#2c1a16"
_CONDITIONS = StaticFiles()


def _replies(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {kind: {} for kind in media_types}}, 304: {"description": "Unchanged."}}


def _headers_of_a_page(request: Request) -> dict[str, str]:
    """On the host's machine, it may also call the controls, which have a port of their own."""
    return _HEADERS | _WITH_CONTROLS if is_local(str(request.base_url)) else _HEADERS


@router.get("/", response_class=HTMLResponse)
async def home(request: Request) -> Response:
    """Create a campaign, or go back to one. The fragment may hold `admin=KEY`."""
    return HTMLResponse(bundle.current().home, headers=_headers_of_a_page(request))


@router.get("/c/{id}", response_class=HTMLResponse)
async def table(request: Request, campaign: CampaignId) -> Response:
    """The table. The fragment holds `token=TOKEN` or `invite=INVITE`, and may hold `duel=ID`."""
    return HTMLResponse(bundle.current().table, headers=_headers_of_a_page(request))


@router.get("/c/{id}/app.webmanifest", response_class=Response, responses=_replies(_WEB_MANIFEST))
async def web_manifest(
    request: Request, campaign: CampaignId, seat: Annotated[str, Query(pattern="^[A-Za-z0-9_-]{0,64}$")] = ""
) -> Response:
    """What a home screen keeps. `seat` is a member's id: the token stays on the device. It reads no campaign."""
    icons = [
        {"src": f"../../static/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    manifest = {
        "name": "Greffier",
        "start_url": f"../{quote(campaign, safe='')}?seat={seat}",
        "scope": "../../",
        "display": "standalone",
        "background_color": _LEATHER,
        "theme_color": _LEATHER,
        "icons": icons,
    }
    body = orjson.dumps(manifest)
    return _unless_held(request, Response(body, 200, {**_HEADERS, "ETag": _etag(body)}, _WEB_MANIFEST))


@router.get("/service-worker.js", response_class=Response, responses=_replies("text/javascript"))
async def service_worker(request: Request) -> Response:
    """It keeps the page and its files for when the server is away. It lies at the root, which is its scope."""
    return _send(request, bundle.current().worker)


@router.get("/static/{name:path}", response_class=Response, responses=_replies(*bundle.MEDIA_TYPES.values()))
async def static(request: Request, name: str) -> Response:
    """A script, a style sheet or an image of the page, its `version.txt`, or its libraries' `licences.txt`."""
    file = bundle.current().files.get(name)
    if file is None:
        raise NOT_FOUND(what=name[: limits.NAME_CHARS])
    return _send(request, file)


def _send(request: Request, file: bundle.File) -> Response:
    headers = {**_HEADERS, **(_IMMUTABLE if file.is_immutable else {}), "ETag": _etag(file.body)}
    response = _unless_held(request, Response(file.body, 200, headers, file.media_type))
    return response if file.media_type == "image/png" else compressed(request, response, is_constant=True)


def _unless_held(request: Request, response: Response) -> Response:
    if not _CONDITIONS.is_not_modified(response.headers, request.headers):
        return response
    unchanged = NotModifiedResponse(response.headers)
    unchanged.headers.update({name: response.headers[name] for name in _HEADERS})
    return unchanged


@lru_cache(256)
def _etag(body: bytes) -> str:
    return f'"{hashlib.sha256(body).hexdigest()[:32]}"'
