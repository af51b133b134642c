"""What every route starts from: the request's language, its body, and who is calling."""

import hmac
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Literal, TypeVar

import orjson
from fastapi import Depends, Path, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from greffier_domain import limits
from greffier_domain.journal.games import Games
from greffier_domain.journal.world import World
from greffier_domain.refusals import GM_ONLY, NOT_FOR_MODERATORS, Refused
from greffier_domain.support.json_input import TOO_LARGE, read_json, require_storable
from greffier_domain.text import Language
from greffier_domain.values import Value
from greffier_projections.visibility import STRANGER, Viewer
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.durable import Caller
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.application.push.notifier import Notifier
from greffier_server.application.upkeep import Upkeep
from greffier_server.application.workers import Asker
from greffier_server.hosting.host import Host
from greffier_server.protocol.problems import BAD_ADMIN_KEY, NOT_FOR_BOTS, preferred_language
from greffier_server.protocol.throttle import Throttles
from greffier_server.settings import Settings
from greffier_server.storage.campaign.journal import LATEST
from greffier_server.storage.campaign.keyring import digest
from greffier_server.storage.queries.reading import Reader

T = TypeVar("T")

_PIECES_PER_CHUNK = 250
ValueT = TypeVar("ValueT", bound=Value)

CAMPAIGN = "/api/v1/campaigns/{id}"

CampaignId = Annotated[str, Path(alias="id")]
Position = Annotated[int | None, Query(ge=0, le=LATEST)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
Lang = Annotated[Language | None, Query(description="Overrides Accept-Language and the campaign's language.")]


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    games: Games
    campaigns: Campaigns
    throttles: Throttles
    admin_key: str
    upkeep: Upkeep
    host: Host
    notifier: Notifier


@dataclass(frozen=True, slots=True)
class RequestContext:
    """One member's request. `world` and `reader` are of the same moment."""

    campaigns: Campaigns
    campaign: OpenCampaign
    caller: Caller
    world: World
    reader: Reader

    @property
    def who(self) -> tuple[str, str]:
        """The member, among those of every campaign: what rates are counted by."""
        return self.campaign.id, self.caller.viewer.id

    async def read_slowly(self, work: Callable[..., T], *args: Any, is_continued: bool = False) -> T:
        asker = Asker(self.campaign.id, self.caller.viewer.member)
        return await self.campaigns.workers.read(asker, work, *args, is_continued=is_continued)

    async def read_briefly(self, work: Callable[..., T], *args: Any) -> T:
        """For work that is nearly always brief, and that can be called twice."""
        return await self.campaigns.workers.briefly(
            work, *args, asker=Asker(self.campaign.id, self.caller.viewer.member)
        )

    async def stream_slowly(self, pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
        """The first chunk is read before the reply begins, so that a store that is away still gets its 503."""

        def read() -> bytes:
            return b"".join(islice(pieces, _PIECES_PER_CHUNK))

        async def chunks(chunk: bytes) -> AsyncIterator[bytes]:
            while chunk:
                yield chunk
                chunk = await self.read_slowly(read, is_continued=True)

        return chunks(await self.read_slowly(read))


def services(request: Request) -> Services:
    found: Services = request.app.state.services
    return found


def language_of(request: Request) -> Language:
    wish = preferred_language(request.query_params.get("lang"), request.headers.get("accept-language"))
    return wish or getattr(request.state, "language", "en")


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def json_response(content: object, status: int = 200) -> Response:
    """Bytes are taken for JSON that is already encoded."""
    body = content if isinstance(content, bytes) else orjson.dumps(content)
    return Response(body, status, {"Cache-Control": "no-store"}, "application/json")


async def read_bytes(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise TOO_LARGE(limit=limit)
    return bytes(body)


async def read_data(request: Request) -> Any:
    return read_json(await read_bytes(request, limits.COMMAND_BYTES))


async def read_value(request: Request, kind: type[ValueT]) -> ValueT:
    data = await read_data(request)
    require_storable(data)
    return kind.parse(data)


async def _campaign(request: Request, campaign_id: CampaignId) -> OpenCampaign:
    campaign = await services(request).campaigns.get(campaign_id)
    request.state.language = campaign.world.register.options.language
    return campaign


AnyCampaign = Annotated[OpenCampaign, Depends(_campaign)]
"""The campaign, with nobody authenticated. It may be behind another process until `refresh` is called."""


async def _context(
    request: Request, campaign: OpenCampaign, bearer: HTTPAuthorizationCredentials | None
) -> RequestContext:
    try:
        caller = await campaign.authenticate(bearer.credentials if bearer else "")
    except Refused:
        services(request).throttles.failed_logins.take(address_of(request))
        raise
    reader = Reader(campaign.journal, caller.viewer, language_of(request))
    return RequestContext(services(request).campaigns, campaign, caller, campaign.world, reader)


async def _reading(request: Request, campaign_id: CampaignId, bearer: Bearer, lang: Lang = None) -> RequestContext:
    campaign = await _campaign(request, campaign_id)
    await campaign.refresh()
    return await _context(request, campaign, bearer)


async def _writing(request: Request, campaign_id: CampaignId, bearer: Bearer, lang: Lang = None) -> RequestContext:
    # No refresh: the write path checks the head and the token itself.
    context = await _context(request, await _campaign(request, campaign_id), bearer)
    services(request).throttles.commands.take(context.who)
    return context


Reading = Annotated[RequestContext, Depends(_reading)]
Writing = Annotated[RequestContext, Depends(_writing)]


def count_search(request: Request, context: RequestContext) -> None:
    """A search is any read whose cost grows with the campaign."""
    services(request).throttles.searches.take(context.who)


async def _searching(request: Request, context: Reading) -> RequestContext:
    count_search(request, context)
    return context


Searching = Annotated[RequestContext, Depends(_searching)]


View = Literal["mine", "players"]


def viewer_for(context: RequestContext, view: View) -> Viewer:
    return STRANGER.under(context.world.register) if view == "players" else context.caller.viewer


async def _viewing(
    context: Reading, view: Annotated[View, Query(description="`players`: what a spectator would get.")] = "mine"
) -> Viewer:
    return viewer_for(context, view)


Viewing = Annotated[Viewer, Depends(_viewing)]


async def _as_gm(request: Request, context: Reading) -> RequestContext:
    if not context.world.register.is_gm(context.caller.viewer.id):
        raise (NOT_FOR_MODERATORS if context.caller.viewer.is_staff else GM_ONLY)(
            what=request.url.path.rpartition("/")[2]
        )
    return context


AsGm = Annotated[RequestContext, Depends(_as_gm)]
"""Not a moderator."""


def require_person(context: RequestContext) -> None:
    """A bot never gets a credential, or its access could outlive its removal."""
    if context.caller.viewer.id != context.caller.viewer.member:
        raise NOT_FOR_BOTS()


async def _as_gm_in_person(context: AsGm) -> RequestContext:
    require_person(context)
    return context


AsGmInPerson = Annotated[RequestContext, Depends(_as_gm_in_person)]


def holds_key(request: Request, bearer: HTTPAuthorizationCredentials | None, *keys: str | None) -> bool:
    """A host may choose a key that can be guessed, so past the limit of wrong ones the right one is refused too."""
    if bearer is None:
        return False
    is_right = any(hmac.compare_digest(digest(bearer.credentials), digest(key)) for key in keys if key)
    services(request).throttles.wrong_keys.take(address_of(request), cost=0 if is_right else 1)
    return is_right


async def _as_admin(request: Request, bearer: Bearer, lang: Lang = None) -> Services:
    found = services(request)
    if not holds_key(request, bearer, found.admin_key):
        raise BAD_ADMIN_KEY()
    return found


AsAdmin = Annotated[Services, Depends(_as_admin)]
