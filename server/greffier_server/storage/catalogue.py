"""The campaigns in a store, for whoever runs it."""

from greffier_domain.support.merge import Json
from greffier_server.storage.database import Database
from greffier_server.storage.journal import Journal


def list_campaigns(database: Database) -> list[Json]:
    """The most recently played first."""
    listed = []
    for campaign in database.campaigns():
        journal = Journal(database, campaign)
        own = journal.campaign_alone().own
        register, last = own.register, next(journal.entries(own.seq, own.seq))
        listed.append(
            {
                "id": campaign,
                "name": register.name,
                "systems": sorted(register.rulings),
                "entries": own.seq,
                "last_at": last.at,
                "gms": {gm: register.members[gm].name for gm in register.gms},
            }
        )
    return sorted(listed, key=lambda found: found["last_at"], reverse=True)
