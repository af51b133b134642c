"""The browser table: one page, and the files of `web/` that it loads."""

import hashlib
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader
from starlette.staticfiles import NotModifiedResponse, StaticFiles

from greffier_domain import limits
from greffier_server.api.compression import compressed
from greffier_server.api.context import CampaignId
from greffier_server.protocol.problems import NOT_FOUND

router = APIRouter(tags=["Browser table"])

WEB = next(folder / "web" for folder in Path(__file__).parents[1:3] if (folder / "web/index.html").exists())
"""A wheel has it inside this package, and a checkout beside it."""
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
_NAMES = sorted(path.relative_to(WEB).as_posix() for path in WEB.rglob("*") if path.suffix in _MEDIA_TYPES)
_STYLE = "style.css"
"""The style sheets in one request, in the order of the cascade."""
_CASCADE = (
    *("theme", "controls", "forms", "house-rules", "layout", "sheet", "stage", "aids", "forum", "log", "dock"),
    *("crowd", "creation", "defined", "rules", "figures", "landing"),
)


@cache
def _file(name: str) -> tuple[bytes, str]:
    """Its bytes and its ETag."""
    parts = [f"css/{sheet}.css" for sheet in _CASCADE] if name == _STYLE else [name]
    body = b"".join((WEB / part).read_bytes() for part in parts)
    return body, f'"{hashlib.sha256(body).hexdigest()[:32]}"'


@cache
def _page(root: str) -> str:
    """Links are relative, for a proxy with a prefix."""
    templates = Environment(loader=FileSystemLoader(WEB), autoescape=True)
    modules = [name for name in _NAMES if name.endswith(".js")]
    return templates.get_template("index.html").render(root=root, modules=modules)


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
    if name != _STYLE and name not in _NAMES:
        raise NOT_FOUND(what=name[: limits.NAME_CHARS])
    body, etag = _file(name)
    response = Response(body, media_type=_MEDIA_TYPES[Path(name).suffix], headers={**_HEADERS, "ETag": etag})
    if _FILES.is_not_modified(response.headers, request.headers):
        response = NotModifiedResponse(response.headers)
        response.headers.update(_HEADERS)
    return compressed(request, response, is_constant=True)
