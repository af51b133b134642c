"""The browser table: one page, and the bundle that it loads."""

import hashlib
from functools import cache
from pathlib import Path

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader
from starlette.staticfiles import NotModifiedResponse, StaticFiles

from greffier_domain import limits
from greffier_server.api.compression import compressed
from greffier_server.api.context import CampaignId
from greffier_server.protocol.problems import NOT_FOUND

router = APIRouter(tags=["Browser table"])

BUNDLE = Path(__file__).parents[1] / "static"
"""What Vite makes of `server/web`."""
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

_FILES = StaticFiles()
_NAMES = {path.name for path in BUNDLE.glob("*") if path.suffix in _MEDIA_TYPES}


@cache
def _file(name: str) -> tuple[bytes, str]:
    """Its bytes and its ETag."""
    body = (BUNDLE / name).read_bytes()
    return body, f'"{hashlib.sha256(body).hexdigest()[:32]}"'


@cache
def _page(root: str) -> str:
    """Links are relative, for a proxy with a prefix."""
    templates = Environment(loader=FileSystemLoader(BUNDLE), autoescape=True)
    main = orjson.loads((BUNDLE / "manifest.json").read_bytes())["src/main.tsx"]
    return templates.get_template("index.html").render(root=root, scripts=[main["file"]], styles=main["css"])


@router.get("/", response_class=HTMLResponse)
def home() -> Response:
    """Create a campaign, or go back to one. The fragment may hold `admin=KEY`."""
    return HTMLResponse(_page("."), headers=_HEADERS)


@router.get("/c/{id}", response_class=HTMLResponse)
def table(campaign: CampaignId) -> Response:
    """The table. The fragment holds `token=TOKEN` or `invite=INVITE`, and may hold `duel=ID`."""
    return HTMLResponse(_page(".."), headers=_HEADERS)


@router.get(
    "/static/{name:path}",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}, 304: {"description": "Unchanged."}},
)
async def static(request: Request, name: str) -> Response:
    """A script, a style sheet or an image of the page."""
    if name not in _NAMES:
        raise NOT_FOUND(what=name[: limits.NAME_CHARS])
    body, etag = _file(name)
    response = Response(body, media_type=_MEDIA_TYPES[Path(name).suffix], headers={**_HEADERS, "ETag": etag})
    if _FILES.is_not_modified(response.headers, request.headers):
        response = NotModifiedResponse(response.headers)
        response.headers.update(_HEADERS)
    return compressed(request, response, is_constant=True)
