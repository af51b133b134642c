"""The campaigns in a store, for whoever runs it."""

from collections.abc import Iterable
from contextlib import suppress

from greffier_domain.commands.configuration import CampaignConfigured
from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database
from greffier_server.storage.maintenance.organisers import owners

_CONFIGURED = CampaignConfigured.__name__


def list_campaigns(database: Database) -> list[Json]:
    """Every one, with its organiser if it has one."""
    listed = list_some(database, database.campaigns())
    with suppress(Damaged):
        whose = owners(database)
        for found in listed:
            if owner := whose.get(found["id"]):
                found["organiser"] = {"id": owner.id, "name": owner.name}
    return listed


def list_some(database: Database, campaigns: Iterable[str]) -> list[Json]:
    """The most recently played first. Damage shows if it keeps a campaign from opening."""
    listed = [_listing(Journal(database, campaign)) for campaign in campaigns]
    return sorted(listed, key=lambda found: found["last_at"], reverse=True)


def _listing(journal: Journal) -> Json:
    found = {"id": journal.campaign, **_unknown(journal), "entries": 0, "last_at": ""}
    try:
        head = found["entries"] = journal.head()
        if (last := journal.entry(head)) is None:
            raise Damaged("journal", "it is missing", journal.campaign, 1)
        found |= {"last_at": last.at, **describe(journal.until(head))}
        keyring = Keyring.load(journal.database, journal.campaign)
        with suppress(Refused):
            world = journal.until(head).campaign_alone().own
            if keyring:
                keyring.require_fits(world)
    except Damaged as damage:
        found["damage"] = damage.dump()
    return found


def describe(journal: Journal) -> Json:
    """Its name, games and GMs."""
    try:
        try:
            register = journal.campaign_alone().own.register
        except Refused:
            return _describe_without_its_games(journal)
    except Damaged as damage:
        return {**_unknown(journal), "damage": damage.dump()}
    gms = {gm: register.members[gm].name for gm in register.gms}
    return {"name": register.name, "systems": sorted(register.rulings), "gms": gms}


def member_names(journal: Journal) -> list[str]:
    """Empty if its games are missing."""
    with suppress(Refused):
        return [member.name for member in journal.campaign_alone().own.register.members.values()]
    return []


def _unknown(journal: Journal) -> Json:
    return {"name": journal.campaign, "systems": [], "gms": {}}


def _describe_without_its_games(journal: Journal) -> Json:
    """Its aggregates cannot be loaded, so its latest settings are read as they were stored."""
    lines = (line for line in journal.lines(1, journal.seq, backwards=True) if _CONFIGURED.encode() in line)
    records = (record for line in lines for record in Entry.from_line(line, journal.games).events)
    settings = next(record.data for record in records if record.type == _CONFIGURED and not record.system)
    systems = sorted(settings["rulings"])
    missing = [key for key in systems if key not in journal.games.systems]
    return {"name": settings["name"], "systems": systems, "gms": {}, "missing": missing}
