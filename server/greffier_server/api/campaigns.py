"""Founding campaigns, and the ways into them."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Header, Request, Response

from greffier_domain import limits
from greffier_domain.commands.configuration import SystemKeys
from greffier_domain.journal.recording import SPECTATOR
from greffier_domain.journal.signatures import Hex32, fingerprint
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_domain.values import Id, Name, Value
from greffier_projections.visibility import STRANGER, Viewer
from greffier_server.api import shapes
from greffier_server.api.context import (
    CAMPAIGN,
    AnyCampaign,
    AsAdmin,
    AsGmInPerson,
    Bearer,
    CampaignId,
    Reading,
    Writing,
    address_of,
    json_response,
    read_value,
    require_person,
    services,
)
from greffier_server.api.founders import AsFounder, AsOwner
from greffier_server.api.openapi import body
from greffier_server.application import access
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.protocol import links
from greffier_server.protocol.problems import BAD_INVITE, BAD_TOKEN
from greffier_server.storage.maintenance.catalogue import list_campaigns, list_some

router = APIRouter(tags=["Campaigns and members"])

IdempotencyKey = Annotated[
    str | None, Header(max_length=limits.REASON_CHARS, description="Random. Sending it again gives the first reply.")
]
JoinKey = Annotated[
    str | None,
    Header(
        min_length=limits.KEY_MIN_CHARS,
        max_length=limits.REASON_CHARS,
        description="Random and secret. Sending it again with the same invite gives the same token.",
    ),
]


class NewCampaign(Value):
    name: Name
    systems: SystemKeys
    options: Json | None = None
    gm_name: Name = "MJ"


class NewMember(Value):
    invite: Id
    name: Name


class NewBot(Value):
    name: Name


class NewDevice(Value):
    key: Hex32


def base_url(request: Request) -> str:
    return services(request).host.public_url or str(request.base_url)


def _access(request: Request, campaign: OpenCampaign, granted: access.Granted) -> Json:
    link = links.member_link(base_url(request), campaign.id, granted.token)
    return {"id": granted.member, "token": granted.token, "link": link}


@router.post("/api/v1/campaigns", status_code=201, response_model=shapes.Founded, openapi_extra=body(NewCampaign))
async def create_campaign(request: Request, founder: AsFounder) -> Response:
    """Needs the admin key or an organiser's. `token` is the first GM's."""
    args = (await read_value(request, NewCampaign)).dump()
    async with founder.adding():
        campaign, gm = await access.found_campaign(founder.campaigns, args, founder.store)
    founded = {
        **_access(request, campaign, gm),
        "id": campaign.id,
        "member": gm.member,
        "invites": campaign.keyring.invites(0),
    }
    return json_response(founded, 201)


@router.get("/api/v1/campaigns", response_model=shapes.Listings)
async def campaigns(founder: AsFounder) -> Response:
    """The admin key gets them all, and an organiser's key their own."""

    def listed() -> list[Json]:
        if not founder.organiser:
            return list_campaigns(founder.campaigns.database)
        sizes = founder.campaigns.room.meter.use(founder.organiser).sizes
        return [found | {"bytes": sizes[found["id"]]} for found in list_some(founder.campaigns.database, sizes)]

    return json_response({"campaigns": await founder.read_slowly(listed)})


@router.get("/api/v1/backups", response_model=shapes.Backups)
async def backups(admin: AsAdmin) -> Response:
    """Needs the admin key. The automatic backups, why the last one failed, and the command that mends any damage."""
    return json_response(await asyncio.to_thread(admin.upkeep.status))


@router.delete(CAMPAIGN, status_code=204)
async def delete_campaign(owner: AsOwner, campaign: CampaignId) -> Response:
    """Needs the admin key or its organiser's. The journal, the sheets and every link go for good, but no export."""
    await owner.campaigns.delete(campaign)
    return Response(status_code=204)


@router.get(f"{CAMPAIGN}/invitation", response_model=shapes.Invitation)
async def invitation(request: Request, campaign: AnyCampaign, bearer: Bearer) -> Response:
    """What an invite, given as the bearer token, leads to."""
    services(request).throttles.joins.take(address_of(request))
    await campaign.refresh()
    register = campaign.world.register
    role = access.invited_role(campaign.keyring, register.invites, bearer.credentials if bearer else "")
    return json_response(
        {"name": STRANGER.under(register).mask(register.name), "role": role, "systems": sorted(register.rulings)}
    )


@router.post(f"{CAMPAIGN}/members", status_code=201, response_model=shapes.Access, openapi_extra=body(NewMember))
async def join(request: Request, campaign: AnyCampaign, idempotency_key: JoinKey = None) -> Response:
    """Join with an invite, which decides the role. Needs no token."""
    throttles = services(request).throttles
    throttles.joins.take(address_of(request))
    joiner = await read_value(request, NewMember)
    try:
        granted = await access.join(campaign, joiner.invite, joiner.name, idempotency_key)
    except Refused as refused:
        if refused.refusal is BAD_INVITE:
            throttles.failed_logins.take(address_of(request))
        raise
    return json_response(_access(request, campaign, granted), 201)


@router.post(f"{CAMPAIGN}/bots", status_code=201, response_model=shapes.Access, openapi_extra=body(NewBot))
async def add_bot(request: Request, context: Writing, idempotency_key: IdempotencyKey = None) -> Response:
    """A token for a bot, which acts on the caller's behalf. `member.remove` revokes it."""
    viewer = context.caller.viewer
    if context.world.register.members[viewer.id].role == "spectator":
        raise SPECTATOR()
    require_person(context)
    bot = await read_value(request, NewBot)
    granted = await access.add_bot(context.campaign, context.caller, bot.name, idempotency_key)
    return json_response(_access(request, context.campaign, granted), 201)


@router.post(f"{CAMPAIGN}/members/{{member}}/token", status_code=201, response_model=shapes.Relinked)
async def renew_link(request: Request, context: AsGmInPerson, member: str) -> Response:
    """GM only, and no bot. A new link for a member; the old one stops working."""
    return _relinked(request, context.campaign, await access.renew_link(context.campaign, member, context.caller))


@router.post(f"{CAMPAIGN}/members/{{member}}/recover", status_code=201, response_model=shapes.Relinked)
async def recover_link(request: Request, owner: AsOwner, campaign: AnyCampaign, member: str) -> Response:
    """The same with the admin key or its organiser's, for a GM who has lost their own link."""
    return _relinked(request, campaign, await access.renew_link(campaign, member, None))


def _relinked(request: Request, campaign: OpenCampaign, granted: access.Granted) -> Response:
    link = links.member_link(base_url(request), campaign.id, granted.token)
    return json_response({"token": granted.token, "link": link, "qr": links.qr_code(link)}, 201)


@router.get(f"{CAMPAIGN}/invites", response_model=shapes.Invites)
async def invites(request: Request, context: AsGmInPerson) -> Response:
    """GM only, and no bot. `qr` is a data URI. `local` warns that the links work on the server's machine alone."""
    base, shown = base_url(request), {}
    for role, invite in context.campaign.keyring.invites(context.world.register.invites).items():
        link = links.invite_link(base, context.campaign.id, invite)
        shown[role] = {"invite": invite, "link": link, "qr": await context.read_slowly(links.qr_code, link)}
    return json_response({"invites": shown, "local": links.is_local(base)})


@router.post(f"{CAMPAIGN}/devices", response_model=shapes.Me, openapi_extra=body(NewDevice))
async def enrol(request: Request, context: Writing) -> Response:
    """Enrol a public key with which the caller will sign, unless they already have it. Not for spectators."""
    await access.enrol(context.campaign, context.caller, (await read_value(request, NewDevice)).key)
    if not context.campaign.admits(context.caller):
        raise BAD_TOKEN()
    return _me(context.campaign.world, context.caller.viewer)


@router.get(f"{CAMPAIGN}/me", response_model=shapes.Me)
async def me(context: Reading) -> Response:
    """The caller, their devices, and the commitment to their next dice as of the latest entry."""
    return _me(context.world, context.caller.viewer)


def _me(world: World, viewer: Viewer) -> Response:
    commitment, _ = world.seeds[viewer.id]
    seat = viewer.mask(world.register.members[viewer.id].dump())
    devices = [each.dump() | {"fingerprint": fingerprint(each.key)} for each in world.register.devices_of(viewer.id)]
    head = {"seq": world.seq, "hash": world.hash}
    return json_response({"id": viewer.id, **seat, "devices": devices, "commitment": commitment, **head})
