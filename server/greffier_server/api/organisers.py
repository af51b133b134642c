"""Organisers: the host makes, changes and revokes them, and each reads their own use of the limits."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from greffier_domain import limits
from greffier_domain.support.merge import Json
from greffier_domain.values import Between, Name, Positive, Value
from greffier_server.api.campaigns import base_url
from greffier_server.api.context import AsAdmin, Bearer, json_response, read_value, services
from greffier_server.api.founders import AsOrganiser, Founder
from greffier_server.api.openapi import body
from greffier_server.protocol import links
from greffier_server.storage.maintenance import organisers
from greffier_server.storage.maintenance.metering import Use

router = APIRouter(tags=["Organisers"])

ONE = "/api/v1/organisers/{organiser}"

CampaignLimit = Annotated[int, Between(1, limits.ORGANISER_CAMPAIGNS_AT_MOST)]


class OrganiserChange(Value):
    name: Name | None = None
    campaigns: CampaignLimit | None = None
    storage_mib: Positive | None = None


class NewOrganiser(OrganiserChange):
    name: Name


class OrganiserKey(BaseModel):
    id: str
    key: str = Field(description="It is not kept, so it cannot be shown again.")
    link: str


class Allowed(BaseModel):
    campaigns: int
    storage_mib: int


class Used(BaseModel):
    campaigns: int
    bytes: int


class OrganiserUse(Allowed):
    id: str
    name: str
    used: Used
    storage: Literal["ok", "low", "full"]


class Organisers(BaseModel):
    organisers: list[OrganiserUse]
    defaults: Allowed


class OrganiserLink(BaseModel):
    link: str
    qr: str
    local: bool = Field(description="It works on the server's machine alone.")


_DEFAULTS: Json = {"campaigns": limits.ORGANISER_CAMPAIGNS, "storage_mib": limits.ORGANISER_STORAGE_BYTES // limits.MIB}


@router.post("/api/v1/organisers", status_code=201, response_model=OrganiserKey, openapi_extra=body(NewOrganiser))
async def add_organiser(request: Request, admin: AsAdmin) -> Response:
    """Needs the admin key. The new key creates, imports, lists, recovers and deletes its own campaigns only."""
    wanted = _DEFAULTS | (await read_value(request, NewOrganiser)).dump()
    organiser, key = await asyncio.to_thread(organisers.add, admin.campaigns.database, **wanted)
    return _keyed(request, organiser.id, key)


@router.get("/api/v1/organisers", response_model=Organisers)
async def list_organisers(admin: AsAdmin) -> Response:
    """Needs the admin key."""

    def listed() -> list[Json]:
        return [_shown(admin.campaigns.room.meter.use(each)) for each in organisers.everyone(admin.campaigns.database)]

    return json_response(
        {"organisers": await Founder(admin.campaigns, None).read_slowly(listed), "defaults": _DEFAULTS}
    )


@router.post(ONE, response_model=OrganiserUse, openapi_extra=body(OrganiserChange))
async def change_organiser(request: Request, admin: AsAdmin, organiser: str) -> Response:
    """Needs the admin key. What is left out stays. A limit below what they use deletes nothing."""
    changes, room = (await read_value(request, OrganiserChange)).dump(), admin.campaigns.room
    changed = await asyncio.to_thread(organisers.change, admin.campaigns.database, organiser, **changes)
    room.measure_again()
    return json_response(_shown(await Founder(admin.campaigns, None).read_slowly(room.meter.use, changed)))


@router.post(f"{ONE}/key", status_code=201, response_model=OrganiserKey)
async def renew_organiser_key(request: Request, admin: AsAdmin, organiser: str) -> Response:
    """Needs the admin key. The old key stops working, and their campaigns stay theirs."""
    key = await asyncio.to_thread(organisers.renew_key, admin.campaigns.database, organiser)
    return _keyed(request, organiser, key)


@router.delete(ONE, status_code=204)
async def revoke_organiser(admin: AsAdmin, organiser: str) -> Response:
    """Needs the admin key. Their campaigns play on, and become the host's, with no limit."""
    await asyncio.to_thread(organisers.revoke, admin.campaigns.database, organiser)
    return Response(status_code=204)


@router.get("/api/v1/organiser", response_model=OrganiserUse)
async def own_use(request: Request, organiser: AsOrganiser) -> Response:
    """Needs an organiser's key. Their name, their limits and what they use."""
    campaigns = services(request).campaigns
    return json_response(_shown(await Founder(campaigns, organiser).read_slowly(campaigns.room.meter.use, organiser)))


@router.get("/api/v1/organiser/link", response_model=OrganiserLink)
async def own_link(request: Request, organiser: AsOrganiser, bearer: Bearer) -> Response:
    """Needs an organiser's key. Its link under today's address. `qr` is a data URI."""
    link = links.organiser_link(base := base_url(request), bearer.credentials if bearer else "")
    qr = await Founder(services(request).campaigns, organiser).read_slowly(links.qr_code, link)
    return json_response({"link": link, "qr": qr, "local": links.is_local(base)})


def _keyed(request: Request, organiser: str, key: str) -> Response:
    return json_response({"id": organiser, "key": key, "link": links.organiser_link(base_url(request), key)}, 201)


def _shown(use: Use) -> Json:
    shown = use.organiser.model_dump(include={"id", "name", "campaigns", "storage_mib"})
    return shown | {"used": {"campaigns": len(use.sizes), "bytes": use.size}, "storage": use.storage}
