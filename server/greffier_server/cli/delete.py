"""`delete`. It says what goes and what stays, and asks first."""

from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import CampaignArgument, DatabaseOption, YesOption, confirm, harmless
from greffier_server.cli.store import journal_of
from greffier_server.settings import StoreSettings
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from greffier_server.storage.maintenance.catalogue import describe
from greffier_server.storage.maintenance.erasing import delete_campaign, scrub


def delete(campaign: CampaignArgument, database: DatabaseOption = None, yes: YesOption = False) -> None:
    with open_database(database, create=False) as store:
        try:
            journal = journal_of(store, campaign)
            print(harmless(f"“{describe(journal)['name']}”, {journal.seq} entries"))
            print("Its journal, its sheets and its links go for good. Exports and your own backups keep their copy.")
            confirm(yes)
            delete_campaign(store, campaign)
        finally:  # An earlier run may have been cut short just here.
            scrub(store)
            if (folder := BackupFolder.of(StoreSettings(database=database))) and folder.holds_erased_words(store):
                print(f"The automatic backups were replaced by {folder.make(store)}.")
    print(f"Deleted the campaign {campaign}.")
