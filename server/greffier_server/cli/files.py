"""`export` and `import`. Each streams, so memory does not follow the campaign's length."""

from pathlib import Path
from typing import Annotated

import typer

from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from greffier_server.bootstrap import open_database
from greffier_server.cli.private_files import private_file
from greffier_server.cli.shared import (
    CampaignArgument,
    DatabaseOption,
    FileArgument,
    LinkPortOption,
    journal_of,
    opened,
    read_settings,
    served_at,
    warn_of_damage,
    with_progress,
)
from greffier_server.protocol.links import member_link
from greffier_server.storage.maintenance.transfer import export_lines, import_campaign

commands = typer.Typer()


@commands.command()
def export(
    campaign: CampaignArgument,
    database: DatabaseOption = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")] = None,
) -> None:
    """Write a campaign's file, secrets included, to standard output or to a file that only you can read."""
    with open_database(database, read_only=True) as store:
        warn_of_damage(store)
        journal = journal_of(store, campaign)
        lines = export_lines(journal)
        with private_file(output) as file:
            file.write(next(lines))  # The header is no entry, so the bar does not count it.
            file.writelines(with_progress(lines, journal.seq, "Exporting"))


@commands.command("import")
def import_(path: FileArgument, database: DatabaseOption = None, port: LinkPortOption = None) -> None:
    """Verify a campaign file, then store all of it or none. Prints a new link for each GM."""
    settings = read_settings(port=port)
    with opened(path) as raw:
        file = CampaignFile(raw)
        campaign, total = file.header.campaign, file.header.entries
        with open_database(database) as store, ScratchJournal(campaign, store.games) as journal:
            imported = import_campaign(
                store, campaign, with_progress(Audit(file, journal).entries(), total, "Importing")
            )
            base = served_at(settings, store)
    print(f"Imported the campaign {campaign}: {total} entries, with new dice seeds.")
    for gm, token in imported.tokens.items():
        print(f"{imported.names[gm]}: {member_link(base, campaign, token)}")
    print("Players need new links too, which a GM makes under Members.")
