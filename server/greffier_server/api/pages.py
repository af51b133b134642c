"""The browser table: one page, and the files of `web/` that it loads."""

import hashlib
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from greffier_domain import limits
from greffier_server.api.context import CampaignId
from greffier_server.problems import NOT_FOUND

router = APIRouter(tags=["Browser table"])

WEB = Path(__file__).parents[1] / "web"
# Not `mimetypes`, which on Windows reads a registry that often calls scripts plain text.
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


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(WEB).as_posix(): path for path in WEB.rglob("*") if path.suffix in _MEDIA_TYPES}


def _page(root: str) -> Response:
    """Its links are relative, so that a proxy may serve it under a prefix."""
    return HTMLResponse((WEB / "index.html").read_text("utf-8").replace("{root}", root), headers=_HEADERS)


@router.get("/", response_class=HTMLResponse)
def home() -> Response:
    """Create a campaign, or go back to one. The fragment may hold `admin=KEY`."""
    return _page(".")


@router.get("/c/{id}", response_class=HTMLResponse)
def table(campaign: CampaignId) -> Response:
    """The table. The fragment holds `token=TOKEN` or `invite=INVITE`, and may hold `duel=ID`."""
    return _page("..")


@router.get(
    "/static/{name:path}",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}, 304: {"description": "Unchanged."}},
)
def static(request: Request, name: str) -> Response:
    if name not in _files():
        raise NOT_FOUND(what=name[: limits.NAME_CHARS])
    path = _files()[name]
    content = path.read_bytes()
    headers = {**_HEADERS, "ETag": f'"{hashlib.sha256(content).hexdigest()[:32]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[path.suffix])
