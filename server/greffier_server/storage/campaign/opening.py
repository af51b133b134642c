"""Loading a campaign for play. One that comes from a backup first gets new dice seeds."""

from contextlib import suppress

from eventsourcing.persistence import IntegrityError

from greffier_domain.journal.world import CAMPAIGN_ID
from greffier_domain.refusals import Refused
from greffier_server.protocol.problems import UNKNOWN_CAMPAIGN
from greffier_server.storage.campaign.aggregates import Aggregates
from greffier_server.storage.campaign.draft import Draft
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import BACKED_UP_AT, Database


def open_for_play(database: Database, campaign: str) -> tuple[Aggregates, Keyring]:
    if not CAMPAIGN_ID.fullmatch(campaign):
        raise UNKNOWN_CAMPAIGN()
    if backed_up_at := database.find_setting(BACKED_UP_AT + campaign):
        renew_seeds(database, campaign, only_at=int(backed_up_at))
        database.forget(BACKED_UP_AT + campaign)
    return _load(database, campaign)


def renew_seeds(database: Database, campaign: str, *, only_at: int | None = None) -> None:
    """With `only_at`, nothing is done if the journal has gone past that entry: another process has renewed them."""
    while True:
        draft = Draft(database, *_load(database, campaign, any_secret=only_at is not None))
        if only_at is not None and draft.aggregates.world.seq > only_at:
            return None
        draft.renew_seeds()
        with suppress(IntegrityError):  # A server took that place in the journal first.
            return database.append(draft.rows.events, draft.rows.snapshots)


def renew_seeds_of_a_backup(database: Database) -> list[str]:
    """Gives the campaigns that were still as a backup held them. One that cannot be opened waits until it can."""
    names = (name.removeprefix(BACKED_UP_AT) for name in database.settings() if name.startswith(BACKED_UP_AT))
    renewed = []
    for campaign in sorted(names):
        with suppress(Refused, Damaged):
            open_for_play(database, campaign)
            renewed.append(campaign)
    return renewed


def _load(database: Database, campaign: str, *, any_secret: bool = False) -> tuple[Aggregates, Keyring]:
    """`any_secret` will do for new seeds, and a restore may have had to draw another."""
    # The aggregates are read first: the keyring may then be ahead of them, but never behind.
    journal = Journal(database, campaign)
    aggregates = journal.aggregates()
    if not aggregates.world.seq or not (keyring := Keyring.load(database, campaign)):
        raise UNKNOWN_CAMPAIGN()
    if not any_secret:
        keyring.require_fits(aggregates.world)
    journal.require_indexes(aggregates.campaign)
    return aggregates, keyring
