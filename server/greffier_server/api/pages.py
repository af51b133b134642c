"""The browser table: one page, and the files of `web/` that it loads."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from greffier_domain import limits
from greffier_server.api.context import CampaignId
from greffier_server.protocol.problems import NOT_FOUND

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


@dataclass(frozen=True, slots=True)
class Asset:
    content: bytes
    media_type: str
    etag: str

    @classmethod
    def read(cls, path: Path) -> "Asset":
        content = path.read_bytes()
        return cls(content, _MEDIA_TYPES[path.suffix], f'"{hashlib.sha256(content).hexdigest()[:32]}"')


@cache
def _assets() -> dict[str, Asset]:
    paths = sorted(path for path in WEB.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(WEB).as_posix(): Asset.read(path) for path in paths}


@cache
def _page(root: str) -> str:
    """Links are relative, for a proxy with a prefix. Preloads spare a round trip for each level of imports."""
    modules = (name for name in _assets() if name.endswith(".js"))
    preloads = "".join(f'<link rel="modulepreload" href="{root}/static/{name}" />' for name in modules)
    return (WEB / "index.html").read_text("utf-8").replace("{root}", root).replace("<!--preloads-->", preloads)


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
    asset = _assets().get(name)
    if asset is None:
        raise NOT_FOUND(what=name[: limits.NAME_CHARS])
    headers = {**_HEADERS, "ETag": asset.etag}
    if request.headers.get("if-none-match") == asset.etag:
        return Response(status_code=304, headers=headers)
    return Response(asset.content, headers=headers, media_type=asset.media_type)
