"""`export`, `import` and `verify`. Each streams, so memory does not follow the campaign's length."""

import re
import sys
from collections import deque
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.summary import COLUMNS, Summary
from greffier_projections.audit.verification import Audit
from greffier_server.bootstrap import installed, open_database
from greffier_server.cli.shared import (
    CampaignArgument,
    DatabaseOption,
    Failure,
    FileArgument,
    base_url,
    journal_of,
    opened,
    print_table,
    read_settings,
    with_progress,
)
from greffier_server.protocol.links import member_link
from greffier_server.storage.transfer import export_lines, import_campaign

commands = typer.Typer()

_SEQS_LISTED = 10
_RECEIPT = re.compile(r"([1-9][0-9]{0,12}):([0-9a-f]{64})")


@commands.command()
def export(
    campaign: CampaignArgument,
    database: DatabaseOption = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")] = None,
) -> None:
    """Write a campaign's file to standard output."""
    with open_database(database, create=False) as store:
        journal = journal_of(store, campaign)
        with output.open("wb") if output else nullcontext(sys.stdout.buffer) as file:
            file.writelines(with_progress(export_lines(journal), journal.seq + 1, "Exporting"))


@commands.command("import")
def import_(path: FileArgument, database: DatabaseOption = None) -> None:
    """Verify a campaign file, then store all of it or none. Prints a new link for each GM."""
    base = base_url(read_settings())
    with opened(path) as raw:
        file = CampaignFile(raw)
        campaign, total = file.header.campaign, file.header.entries
        with open_database(database) as store, ScratchJournal(campaign, store.games) as journal:
            imported = import_campaign(
                store, campaign, with_progress(Audit(file, journal).entries(), total, "Importing")
            )
    print(f"Imported the campaign {campaign}: {total} entries, with new dice seeds.")
    for gm, token in imported.tokens.items():
        print(f"{imported.names[gm]}: {member_link(base, campaign, token)}")
    print("Players need new links too, which a GM makes under Members.")


@commands.command()
def verify(
    path: FileArgument,
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="SEQ:HASH", envvar="GREFFIER_RECEIPT", help="An entry as noted at the time. Repeatable."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", envvar="GREFFIER_STRICT", help="Exit 1 unless the rules vouch for every entry.")
    ] = False,
) -> None:
    """Audit a campaign file offline: its chain, its seeds, its dice, and the rules run again."""
    receipts = _read_receipts(receipt or [])
    try:
        with opened(path) as raw:
            file = CampaignFile(raw)
            with ScratchJournal(file.header.campaign, installed().games) as journal:
                audit = Audit(file, journal, receipts)
                deque(with_progress(audit.entries(), file.header.entries, "Verifying"), maxlen=0)
    except Unsound as unsound:
        print(f"Not sound: {unsound}")
        raise typer.Exit(1) from None
    print(f"Sound: {journal.seq} entries of “{journal.head.register.name}”, {len(receipts)} receipts checked.")
    print(f"Receipt of the last entry: {journal.seq}:{journal.head.hash}")
    if older := audit.summary.older:
        print(f"{_entries(older)} played under older rules: the dice are checked, the outcome is not.")
    _print_summary(audit.summary)
    if strict and older:
        raise typer.Exit(1)


def _entries(seqs: list[int]) -> str:
    listed = ", ".join(map(str, seqs[:_SEQS_LISTED])) + ", ..." * (len(seqs) > _SEQS_LISTED)
    return f"{len(seqs)} {'entry' if len(seqs) == 1 else 'entries'} ({listed})"


def _read_receipts(given: list[str]) -> dict[int, str]:
    receipts: dict[int, str] = {}
    for text in given:
        found = _RECEIPT.fullmatch(text.strip().lower())
        if found is None:
            raise Failure(f"the receipt “{text}” is not SEQ:HASH, with a hash of 64 hexadecimal digits")
        if receipts.setdefault(int(found[1]), found[2]) != found[2]:
            raise Failure(f"two receipts disagree about entry {found[1]}")
    return receipts


def _print_summary(summary: Summary) -> None:
    rows = [(summary.names[key], *(str(counts[name]) for name in COLUMNS)) for key, counts in summary.counts.items()]
    print_table(("member", *COLUMNS), rows)
