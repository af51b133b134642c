"""Having a seat back, on a new device or at a new address."""

import time
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Request, Response
from pydantic import BaseModel

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_domain.values import Between, Id, Value
from greffier_server.api.campaigns import base_url
from greffier_server.api.context import (
    CAMPAIGN,
    AnyCampaign,
    AsGmInPerson,
    Bearer,
    address_of,
    json_response,
    read_value,
    services,
)
from greffier_server.api.openapi import body
from greffier_server.application import seat_requests
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.protocol import links

router = APIRouter(tags=["Campaigns and members"])

_REQUESTS = f"{CAMPAIGN}/seat-requests"
RequestId = Annotated[str, Path(alias="request")]


class SeatAsked(Value):
    member: Id
    key: Annotated[str, Between(limits.KEY_MIN_CHARS, limits.REASON_CHARS)]
    """Random and secret: whoever has it gets the token."""


class Seat(BaseModel):
    member: str
    name: str


class Seats(BaseModel):
    seats: list[Seat]


class SeatOutcome(BaseModel):
    status: Literal["waiting", "accepted", "refused", "lapsed"]
    name: str | None = None
    code: str | None = None
    token: str | None = None
    link: str | None = None


class WaitingSeat(Seat):
    id: str
    code: str


class WaitingSeats(BaseModel):
    requests: list[WaitingSeat]


def _network_of(request: Request) -> str:
    """One subscriber has a whole /64 of IPv6 addresses."""
    with suppress(ValueError):
        address = IPv6Address(address_of(request))
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return address_of(request)


async def _seats(request: Request, campaign: OpenCampaign, invite: str) -> dict[str, str]:
    throttles = services(request).throttles
    throttles.joins.take(address_of(request))
    await campaign.refresh()
    try:
        return seat_requests.seats_for(campaign, invite)
    except Refused:
        throttles.failed_logins.take(address_of(request))
        raise


async def _asked(request: Request, campaign: OpenCampaign) -> SeatAsked:
    services(request).throttles.searches.take((campaign.id, _network_of(request)))
    return await read_value(request, SeatAsked)


def _told(request: Request, campaign: OpenCampaign, outcome: seat_requests.Outcome, status: int = 200) -> Response:
    link = outcome.token and links.member_link(base_url(request), campaign.id, outcome.token)
    told = {**outcome._asdict(), "link": link}
    return json_response({name: value for name, value in told.items() if value is not None}, status)


@router.get(f"{CAMPAIGN}/seats", response_model=Seats)
async def seats(request: Request, campaign: AnyCampaign, bearer: Bearer) -> Response:
    """The seats that can be asked for with an invite, given as the bearer token."""
    found = await _seats(request, campaign, bearer.credentials if bearer else "")
    return json_response({"seats": [{"member": member, "name": name} for member, name in found.items()]})


@router.post(_REQUESTS, status_code=201, response_model=SeatOutcome, openapi_extra=body(SeatAsked))
async def ask_for_seat(request: Request, campaign: AnyCampaign, bearer: Bearer) -> Response:
    """Ask for one of those, with the invite as the bearer token. The asker tells `code` to a GM."""
    invite, network = bearer.credentials if bearer else "", _network_of(request)
    await _seats(request, campaign, invite)
    services(request).throttles.seat_requests.take((campaign.id, network))
    asked = await read_value(request, SeatAsked)
    outcome = await seat_requests.ask(campaign, invite, asked.member, asked.key, network, time.time())
    return _told(request, campaign, outcome, 201)


@router.post(f"{_REQUESTS}/status", response_model=SeatOutcome, openapi_extra=body(SeatAsked))
async def follow_seat_request(request: Request, campaign: AnyCampaign) -> Response:
    """What became of the request that was made with this key. Once it is accepted, this gives the token."""
    asked = await _asked(request, campaign)
    return _told(request, campaign, await seat_requests.follow(campaign, asked.member, asked.key, time.time()))


@router.post(f"{_REQUESTS}/withdraw", response_model=SeatOutcome, openapi_extra=body(SeatAsked))
async def withdraw_seat_request(request: Request, campaign: AnyCampaign) -> Response:
    """Take back the request that was made with this key, unless a GM has answered it."""
    asked = await _asked(request, campaign)
    return _told(request, campaign, await seat_requests.withdraw(campaign, asked.member, asked.key, time.time()))


@router.get(_REQUESTS, response_model=WaitingSeats)
async def waiting_seat_requests(context: AsGmInPerson) -> Response:
    """GM only, and no bot. Those that wait, the oldest first."""
    return json_response({"requests": await seat_requests.pending(context.campaign, time.time())})


@router.post(f"{_REQUESTS}/{{request}}/accept", response_model=WaitingSeats)
async def accept_seat_request(context: AsGmInPerson, which: RequestId) -> Response:
    """GM only, and no bot. The asker gets the seat, whose old link stops working. Gives those that still wait."""
    await seat_requests.accept(context.campaign, which, context.caller, time.time())
    return await waiting_seat_requests(context)


@router.post(f"{_REQUESTS}/{{request}}/refuse", response_model=WaitingSeats)
async def refuse_seat_request(context: AsGmInPerson, which: RequestId) -> Response:
    """GM only, and no bot. Gives those that still wait."""
    await seat_requests.refuse(context.campaign, which, time.time())
    return await waiting_seat_requests(context)
