"""The campaigns in a store, for whoever runs it."""

from greffier_domain.commands.membership import CampaignConfigured
from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_server.storage.database import Database
from greffier_server.storage.journal import Journal

_CONFIGURED = CampaignConfigured.__name__


def list_campaigns(database: Database) -> list[Json]:
    """The most recently played first."""
    listed = []
    for campaign in database.campaigns():
        journal = Journal(database, campaign)
        head = journal.head()
        last = next(journal.entries(head, head))
        listed.append({"id": campaign, **describe(journal.until(head)), "entries": head, "last_at": last.at})
    return sorted(listed, key=lambda found: found["last_at"], reverse=True)


def describe(journal: Journal) -> Json:
    """Its name, games and GMs."""
    try:
        register = journal.campaign_alone().own.register
    except Refused:
        return _describe_without_its_games(journal)
    gms = {gm: register.members[gm].name for gm in register.gms}
    return {"name": register.name, "systems": sorted(register.rulings), "gms": gms}


def _describe_without_its_games(journal: Journal) -> Json:
    """Its aggregates cannot be loaded, so its latest settings are read as they were stored."""
    lines = (line for line in journal.lines(1, journal.seq, backwards=True) if _CONFIGURED.encode() in line)
    records = (record for line in lines for record in Entry.from_line(line, journal.games).events)
    settings = next(record.data for record in records if record.type == _CONFIGURED and not record.system)
    systems = sorted(settings["rulings"])
    missing = [key for key in systems if key not in journal.games.systems]
    return {"name": settings["name"], "systems": systems, "gms": {}, "missing": missing}
