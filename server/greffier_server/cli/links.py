"""`link`: new links for those who lost theirs, or whose links may have leaked."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

import typer

from greffier_domain.state import Register
from greffier_domain.support.names import fold
from greffier_server.application.access import renew_invites, renew_link
from greffier_server.application.campaigns import Campaigns
from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import CampaignArgument, DatabaseOption, Failure, LinkPortOption, harmless
from greffier_server.cli.store import journal_of, read_settings, served_at
from greffier_server.protocol.links import member_link
from greffier_server.settings import Settings
from greffier_server.storage.engine.database import Database


def link(
    campaign: CampaignArgument,
    member: Annotated[
        str | None, typer.Option(envvar="GREFFIER_MEMBER", metavar="ID_OR_NAME", help="By default, the only GM.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="For every member and bot, and renew the invites.")] = False,
    database: DatabaseOption = None,
    port: LinkPortOption = None,
) -> None:
    settings = read_settings(port=port)
    if everyone and member:
        raise Failure("give either --member or --all")
    with open_database(database, create=False) as store:
        register = journal_of(store, campaign).campaign_alone().own.register
        asyncio.run(_renew(settings, store, campaign, None if everyone else [_choose(register, member)]))


def renew_every_link(settings: Settings, store: Database, campaign: str) -> None:
    asyncio.run(_renew(settings, store, campaign, None))


def _choose(register: Register, wanted: str | None) -> str:
    members = register.members
    if wanted is None:
        found = register.gms
    else:
        found = [wanted] if wanted in members else [key for key in members if fold(members[key].name) == fold(wanted)]
    if len(found) == 1:
        return found[0]
    cause = "several members fit" if found else f"no member is called “{wanted}”"
    choices = "".join(f"\n  {key}  {members[key].name} ({members[key].role})" for key in found or members)
    raise Failure(f"{cause}; give --member one of these ids:{choices}")


async def _renew(settings: Settings, store: Database, campaign_id: str, chosen: Sequence[str] | None) -> None:
    """With nobody `chosen`, every link and the invites."""
    base = served_at(settings, store)
    async with Campaigns.open(store) as campaigns:
        campaign = await campaigns.get(campaign_id)
        if chosen is None:
            await renew_invites(campaign)
        members = campaign.world.register.members
        for member in chosen or members:
            granted = await renew_link(campaign, member, None)
            print(f"{harmless(members[member].name)}: {member_link(base, campaign_id, granted.token)}")
