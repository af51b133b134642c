"""Looking after a store: what it holds, its seeds and its derived rows."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from greffier_domain.refusals import Refused
from greffier_server.bootstrap import open_database
from greffier_server.cli.games import warn_of_games_left_out
from greffier_server.cli.progress import with_progress
from greffier_server.cli.shared import DatabaseOption, Failure, counted, print_table
from greffier_server.cli.store import journal_of, with_advice
from greffier_server.storage.campaign import opening
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.campaign.mending import mend
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database
from greffier_server.storage.maintenance.catalogue import list_campaigns
from greffier_server.storage.maintenance.soundness import check_journal, check_store, refuse_damage


def renew_seeds(database: DatabaseOption = None) -> None:
    with open_database(database, create=False) as store:
        renewed, refused = _for_each(store.campaigns(), partial(opening.renew_seeds, store))
    print(f"Renewed the dice seeds of {counted(renewed)}.")
    _fail_if(refused)


def rebuild(
    campaign: Annotated[str | None, typer.Argument(metavar="[CAMPAIGN]", help="By default, all of them.")] = None,
    database: DatabaseOption = None,
) -> None:
    with open_database(database, create=False) as store:
        chosen = store.search_campaigns() if campaign is None else [journal_of(store, campaign).campaign]
        if store.structural_damage():
            refuse_damage(check_store(store), "nothing was rebuilt")
        _, refused = _for_each(chosen, partial(_rebuild, store))
    _fail_if(refused)


def _rebuild(store: Database, campaign: str) -> None:
    journal = Journal(store, campaign, Journal(store, campaign).head())
    check_journal(journal)
    written = mend(store, campaign, partial(with_progress, description="Rebuilding"))
    store.drop_read_models(campaign)
    print(f"Rebuilt the campaign {campaign}: {journal.seq} entries. Rows written again: {written}.")
    if keyring := Keyring.load(store, campaign):  # No rebuild mends it, and none may leave it unsaid.
        keyring.require_fits(journal.campaign_alone().own)


def _for_each(campaigns: list[str], work: Callable[[str], None]) -> tuple[list[str], list[str]]:
    """The campaigns done, and why the others were not. Damage or a missing game does not hold up the rest."""
    done, refused = [], []
    for campaign in campaigns:
        try:
            work(campaign)
            done.append(campaign)
        except Refused as cause:
            refused.append(f"{campaign}: {cause}")
        except Damaged as damage:
            damage.campaign = campaign
            refused.append(with_advice(damage))
    return done, refused


def _fail_if(refused: list[str]) -> None:
    if refused:
        warn_of_games_left_out()
        raise Failure("\n".join(refused))


def campaigns(database: DatabaseOption = None) -> None:
    with open_database(database, read_only=True) as store:
        if store.evident_damage():
            refuse_damage(check_store(store), "nothing was listed")
        listed = list_campaigns(store)
    if not listed:
        return print("This database holds no campaign yet.")
    rows = []
    for found in listed:
        games = ", ".join(key + " (missing)" * (key in found.get("missing", ())) for key in found["systems"])
        gms = ", ".join(found["gms"].values())
        rows.append((found["id"], found["name"], games, str(found["entries"]), found["last_at"], gms))
    print_table(("id", "name", "games", "entries", "last played", "GMs"), rows)
    return _fail_if([with_advice(Damaged.load(found["damage"])) for found in listed if "damage" in found])
