"""The host's controls: the network, the tunnel, the bot, the backups, and quitting."""

import asyncio
import re
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.types import ASGIApp, Receive, Scope, Send

from greffier_domain import limits
from greffier_domain.refusals import Refusal, malformed
from greffier_domain.support.json_input import TOO_LARGE
from greffier_domain.text import Text
from greffier_domain.values import Id, Value
from greffier_server.api.context import AsAdmin, Services, json_response, read_value
from greffier_server.api.openapi import body
from greffier_server.api.rosters import FILE_BODY
from greffier_server.files import in_words
from greffier_server.hosting.backups import UPLOADED, Restore
from greffier_server.hosting.host import Host
from greffier_server.protocol.links import tidy_address
from greffier_server.settings import FIXED_ADDRESS
from greffier_server.storage.engine.database import UnusableStore

router = APIRouter(tags=["The host's machine"])

HOST = "/api/v1/host"
_FORWARDING = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via", "cf-connecting-ip")
_OWN_PAGES = r"http://(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?"

NOT_AT_THE_HOST = Refusal(
    "not_at_the_host",
    Text(
        "Cela ne se fait que sur l’ordinateur qui héberge Greffier, sans passer par un tunnel ou un proxy.",
        "That can only be done on the computer that hosts Greffier, and not through a tunnel or a proxy.",
    ),
    "forbidden",
)
SET_AT_THE_START = Refusal(
    "set_at_the_start",
    Text(
        "Ce réglage a été donné au lancement, par {flag}. Relancez Greffier pour le changer.",
        "That was set when Greffier was started, by {flag}. Start it again to change that.",
    ),
)
BAD_ADDRESS = malformed(
    "bad_address",
    "Il faut une adresse comme https://table.example.org, sans « # » ni « ? ».",
    "It takes an address such as https://table.example.org, with no “#” or “?”.",
)
TEMPORARY_ADDRESS = malformed(
    "bad_address",
    "C’est l’adresse d’un tunnel, qui change à chaque fois. Les invitations la portent déjà.",
    "That is a tunnel’s address, which changes each time. Invites already use it.",
)
NO_TOKEN = malformed(
    "bad_argument",
    "Collez le jeton du robot. Il n’a ni espace ni accent.",
    "Paste the bot’s token. It has no space and no accent.",
)
NO_BOT = Refusal(
    "bot_missing",
    Text(
        "Cette installation n’a pas le robot Discord. Installez greffier avec son option « discord ».",
        "This installation lacks the Discord bot. Install greffier with its “discord” extra.",
    ),
)
NO_BACKUP = Refusal(
    "backup_failed",
    Text("La sauvegarde a échoué. Détail technique : {cause}", "The backup failed. In detail: {cause}"),
)


class Switch(Value):
    on: bool


class BotSwitch(Switch):
    token: Annotated[str, Field(max_length=limits.REASON_CHARS)] | None = None


class FixedAddress(Value):
    address: Annotated[str, Field(max_length=limits.REASON_CHARS)] | None = None


class Restoring(Value):
    backup: Annotated[str, Field(max_length=limits.REASON_CHARS)]
    campaigns: Annotated[tuple[Id, ...], Field(min_length=1)]


class LanStatus(BaseModel):
    is_on: bool
    can_change: bool
    urls: list[str]
    cause: str | None


class OnlineStatus(BaseModel):
    state: Literal["missing", "off", "connecting", "online", "dropped"]
    address: str | None = None
    cause: str | None = None
    has_moved: bool = False
    file: str | None = Field(None, description="While cloudflared is missing, its installer for this system.")
    command: str | None = None


class BotStatus(BaseModel):
    state: Literal["missing", "off", "starting", "on", "refused", "failed"]
    has_token: bool
    name: str | None = None
    invite: str | None = None
    cause: str | None = None


class CampaignRestored(BaseModel):
    campaign: str
    name: str
    entries: int
    lost: int | None
    has_earlier_links: bool
    has_no_links: bool


class Restored(BaseModel):
    campaigns: list[CampaignRestored]
    failure: str | None = Field(description="It stopped there, after those campaigns.")


class HostStatus(BaseModel):
    controls: str = Field(description="The only address at which the other routes of the host answer.")
    local_url: str
    public_url: str | None
    fixed_address: str | None
    can_fix_address: bool
    lan: LanStatus
    online: OnlineStatus
    bot: BotStatus
    restored: Restored | None
    mended_at_start: Restored | None = Field(description="If the app could not open the store as it was.")


class OfferedBackup(BaseModel):
    name: str
    at: str
    bytes: int
    set_aside: bool = Field(description="It holds what a restore dropped.")


class OfferedBackups(BaseModel):
    backups: list[OfferedBackup]


class SavedCampaign(BaseModel):
    id: str
    name: str
    entries: int
    last_at: str
    is_here: bool
    drops: int = Field(description="The store's entries that restoring it would set aside.")
    brings: int


class BackupContents(BaseModel):
    name: str
    campaigns: list[SavedCampaign]


def for_own_pages(app: ASGIApp, host: Host) -> ASGIApp:
    """The host's page comes from the server's port, so to a browser the controls are another site."""
    shared = CORSMiddleware(app, allow_origin_regex=_OWN_PAGES, allow_methods=["*"], allow_headers=["*"])

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        await (shared if _is_to_the_controls(scope, host) else app)(scope, receive, send)

    return answer


def _is_to_the_controls(scope: Scope, host: Host) -> bool:
    return bool(scope.get("server") and scope["server"][1] == host.controls_port)


async def _at_the_host(request: Request, admin: AsAdmin) -> Services:
    if not _is_to_the_controls(request.scope, admin.host) or any(name in request.headers for name in _FORWARDING):
        raise NOT_AT_THE_HOST()
    return admin


AtTheHost = Annotated[Services, Depends(_at_the_host)]


@router.get(HOST, response_model=HostStatus)
async def status(admin: AsAdmin) -> Response:
    """Needs the admin key. The other routes of the host need it too, and answer only at `controls`."""
    return json_response(await asyncio.to_thread(admin.host.status))


@router.post(f"{HOST}/lan", response_model=HostStatus, openapi_extra=body(Switch))
async def lan(request: Request, admin: AtTheHost) -> Response:
    """Listen on the local network, or stop. The server starts again, with new `controls`."""
    switch = await read_value(request, Switch)
    if not admin.host.can_change_lan:
        raise SET_AT_THE_START(flag="--host")
    admin.host.set_lan(switch.on)
    return await status(admin)


@router.post(f"{HOST}/online", response_model=HostStatus, openapi_extra=body(Switch))
async def online(request: Request, admin: AtTheHost) -> Response:
    """Open the tunnel, or close it."""
    await asyncio.to_thread(admin.host.go_online if (await read_value(request, Switch)).on else admin.host.go_offline)
    return await status(admin)


@router.post(f"{HOST}/address", response_model=HostStatus, openapi_extra=body(FixedAddress))
async def address(request: Request, admin: AtTheHost) -> Response:
    """What links start with while there is no tunnel. The store keeps it. With no `address`, it is forgotten."""
    typed, database = (await read_value(request, FixedAddress)).address, admin.campaigns.database
    if admin.settings.public_url:
        raise SET_AT_THE_START(flag="--public-url")
    if not typed:
        await asyncio.to_thread(database.forget, FIXED_ADDRESS)
        admin.host.fixed_address = None
    elif not (tidy := tidy_address(typed)):
        raise BAD_ADDRESS().at("address")
    elif admin.host.is_temporary(tidy):
        raise TEMPORARY_ADDRESS().at("address")
    else:
        await asyncio.to_thread(database.remember, FIXED_ADDRESS, tidy)
        admin.host.fixed_address = tidy
    return await status(admin)


@router.post(f"{HOST}/bot", response_model=HostStatus, openapi_extra=body(BotSwitch))
async def bot(request: Request, admin: AtTheHost) -> Response:
    """Start the Discord bot, or stop it. A `token` that Discord accepts is kept for the next time."""
    switch, host = await read_value(request, BotSwitch), admin.host
    if not switch.on:
        await asyncio.to_thread(host.bot.stop)
    elif not host.bot.is_installed():
        raise NO_BOT()
    elif re.fullmatch("[!-~]+", switch.token) if switch.token else host.bot.has_token():
        await asyncio.to_thread(host.bot.start, host.local_url, switch.token)
    else:
        raise NO_TOKEN().at("token")
    return await status(admin)


@router.delete(f"{HOST}/bot", response_model=HostStatus)
async def forget_bot(admin: AtTheHost) -> Response:
    """Stop the bot, and forget its token."""
    await asyncio.to_thread(admin.host.bot.forget_token)
    return await status(admin)


@router.get(f"{HOST}/backups", response_model=OfferedBackups)
async def backups(admin: AtTheHost) -> Response:
    """The automatic backups, and what restores have set aside."""
    return json_response({"backups": await asyncio.to_thread(admin.host.backups.listed, admin.campaigns.database)})


@router.post(f"{HOST}/backups", response_model=OfferedBackups)
async def back_up(admin: AtTheHost) -> Response:
    """Make one now, unless the latest already holds everything."""
    try:
        await admin.campaigns.workers.upkeep(admin.upkeep.back_up_now)
    except (UnusableStore, OSError) as error:
        raise NO_BACKUP(cause=in_words(error)) from None
    return await backups(admin)


@router.get(f"{HOST}/backups/{{name}}", response_model=BackupContents)
async def contents(admin: AtTheHost, name: str) -> Response:
    """Its campaigns, each compared with the store's."""
    found = await asyncio.to_thread(admin.host.backups.contents, admin.campaigns.database, name)
    return json_response({"name": name, "campaigns": found})


@router.get(f"{HOST}/backups/{{name}}/file", response_class=FileResponse)
async def download(admin: AtTheHost, name: str) -> Response:
    """It holds every secret of the store."""
    path = await asyncio.to_thread(admin.host.backups.path_of, admin.campaigns.database, name)
    return FileResponse(path, headers={"Cache-Control": "no-store"}, media_type="application/vnd.sqlite3")


@router.post(f"{HOST}/upload", response_model=BackupContents, openapi_extra=FILE_BODY)
async def upload(request: Request, admin: AtTheHost) -> Response:
    """A backup from elsewhere. It is held, as `uploaded`, until the next restore or upload."""
    try:
        with admin.host.backups.place_for_upload().open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > limits.BACKUP_UPLOAD_BYTES:
                    raise TOO_LARGE(limit=limits.BACKUP_UPLOAD_BYTES)
                await asyncio.to_thread(file.write, chunk)
        return await contents(admin, UPLOADED)
    except BaseException:
        admin.host.backups.drop_upload()
        raise


@router.post(f"{HOST}/restore", status_code=202, response_model=HostStatus, openapi_extra=body(Restoring))
async def restore(request: Request, admin: AtTheHost) -> Response:
    """The server stops, puts those campaigns back as that backup holds them, and starts again with `restored`."""
    asked = await read_value(request, Restoring)
    path = await asyncio.to_thread(admin.host.backups.path_of, admin.campaigns.database, asked.backup)
    admin.host.start_again(Restore(path, asked.campaigns))
    return json_response(await asyncio.to_thread(admin.host.status), 202)


@router.post(f"{HOST}/mend", status_code=202, response_model=HostStatus)
async def mend(admin: AtTheHost) -> Response:
    """The same for whatever is damaged, from the last good backup. It keeps all that can still be read."""
    admin.host.start_again(Restore())
    return json_response(await asyncio.to_thread(admin.host.status), 202)


@router.post(f"{HOST}/quit", status_code=202, response_model=HostStatus)
async def stop(admin: AtTheHost) -> Response:
    """As with Ctrl+C."""
    admin.host.quit()
    return json_response(await asyncio.to_thread(admin.host.status), 202)
