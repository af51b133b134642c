"""`export` and `import`. Each streams, so memory does not follow the campaign's length."""

from pathlib import Path
from typing import Annotated

import typer

from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.parallel import ParallelAudit
from greffier_projections.audit.stretches import stretch_ends, usable_cores
from greffier_server.bootstrap import open_database
from greffier_server.cli.private_files import private_file
from greffier_server.cli.progress import with_progress
from greffier_server.cli.shared import CampaignArgument, DatabaseOption, FileArgument, LinkPortOption, named, opened
from greffier_server.cli.store import journal_of, read_settings, served_at, warn_of_damage
from greffier_server.installed import installed_games
from greffier_server.protocol.links import member_link
from greffier_server.storage.maintenance.transfer import export_lines, import_campaign


def export(
    campaign: CampaignArgument,
    database: DatabaseOption = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")] = None,
) -> None:
    with open_database(database, read_only=True) as store:
        warn_of_damage(store)
        journal = journal_of(store, campaign)
        lines = export_lines(journal)
        with private_file(output) as file:
            file.write(next(lines))  # The header is no entry, so the bar does not count it.
            file.writelines(with_progress(lines, journal.seq, "Exporting"))


def import_(path: FileArgument, database: DatabaseOption = None, port: LinkPortOption = None) -> None:
    settings = read_settings(port=port)
    with opened(path) as raw:
        file = CampaignFile(raw)
        campaign, total = file.header.campaign, file.header.entries
        ends = stretch_ends(total, usable_cores(), storing=True)
        with open_database(database) as store, ParallelAudit(file, named(path), installed_games, ends) as audit:
            imported = import_campaign(store, campaign, with_progress(audit.entries(), total, "Importing"))
            base = served_at(settings, store)
    print(f"Imported the campaign {campaign}: {total} entries, with new dice seeds.")
    for gm, token in imported.tokens.items():
        print(f"{imported.names[gm]}: {member_link(base, campaign, token)}")
    print("Players need new links too, which a GM makes under Members.")
