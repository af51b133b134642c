"""Bringing a store of an earlier format to today's. Its journals and keyrings stay as they are."""

import logging
from contextlib import suppress

from eventsourcing.persistence import PersistenceError

from greffier_server.files import in_words
from greffier_server.storage.campaign.mending import mend_all
from greffier_server.storage.engine.database import STORE_VERSION, Database, UnreadableStore, UnusableStore
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from greffier_server.storage.maintenance.soundness import DamageFound

logger = logging.getLogger(__name__)


def upgrade(database: Database, backups: BackupFolder | None) -> None:
    """If it is cut short, each campaign that is left is rebuilt when it is first read."""
    if cause := database.structural_damage():
        raise UnreadableStore(f"the store is damaged, so it was not upgraded: {cause}")
    logger.warning("Upgrading the store from format %d to %d. This is done once.", database.version, STORE_VERSION)
    try:
        if backups and database.campaigns():
            logger.warning("It was backed up first, to %s", backups.make(database))
    except DamageFound:  # Its sound campaigns must still open.
        logger.warning("It could not be backed up first, because it is damaged.")
    except (UnusableStore, PersistenceError, OSError) as error:
        raise UnusableStore(
            f"the store was not upgraded, because it could not be backed up first: {in_words(error)}. "
            "Mend that, or set GREFFIER_BACKUPS to another folder, or to “off”"
        ) from error
    database.set_version(STORE_VERSION)  # From here on, an earlier release refuses it instead of misreading it.
    mend_all(database, beside_play=False)
    with suppress(PersistenceError):  # It only saves room.
        database.compact()
