"""`verify`. It streams, so memory does not follow the campaign's length."""

import re
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.own_audit import OwnAudit
from greffier_projections.audit.parallel import ParallelAudit
from greffier_projections.audit.receipts import Receipts, weakened
from greffier_projections.audit.stretches import stretch_ends, usable_cores
from greffier_projections.audit.summary import COLUMNS, Summary
from greffier_projections.audit.trust import Trust
from greffier_server.cli.progress import progress_bar, with_progress
from greffier_server.cli.shared import Failure, FileArgument, named, opened, print_table
from greffier_server.cli.trust_report import beyond_the_signatures, entries, print_trust
from greffier_server.installed import installed_games

_RECEIPT = re.compile(r"([1-9][0-9]{0,12}):([0-9a-f]{64})")


def verify(
    path: FileArgument,
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="SEQ:HASH", envvar="GREFFIER_RECEIPT", help="An entry as noted at the time. Repeatable."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", envvar="GREFFIER_STRICT", help="Exit 1 if a part of the file is unchecked.")
    ] = False,
) -> None:
    receipts = _read_receipts(receipt or [])
    try:
        with opened(path) as raw:
            file = CampaignFile(raw)
            is_vouched_for = (
                _check_own_file(file, receipts)
                if file.header.member
                else _check_whole_file(file, named(path), receipts)
            )
    except Unsound as unsound:
        print(f"Not sound: {unsound}")
        raise typer.Exit(1) from None
    if strict and not is_vouched_for:
        raise typer.Exit(1)


def _check_whole_file(file: CampaignFile, path: Path | None, receipts: Receipts) -> bool:
    total = file.header.entries
    ends = stretch_ends(total, usable_cores(), storing=False)
    with (
        ParallelAudit(file, path, installed_games, ends, receipts) as audit,
        progress_bar(total, "Verifying") as advance,
    ):
        summary = audit.verify(advance)
    checked = len(receipts) - len(weakened(receipts, summary.erased_by))
    print(f"Sound: {total} entries of “{summary.campaign_name}”, {checked} receipts checked.")
    print(f"Receipt of the last entry: {total}:{file.header.head}")
    _print_signatures(summary.trust)
    if older := summary.older:
        print(f"{entries(older)} played under older rules: the dice are checked, the outcome is not.")
    _print_erasures(summary.erased_by, receipts)
    print_trust(summary.trust, summary.names, sees_every_roll=True)
    _print_unchecked(beyond_the_signatures(summary.trust, summary.names, total, summary.erased_by))
    _print_summary(summary)
    return not older and not weakened(receipts, summary.erased_by)


def _check_own_file(file: CampaignFile, receipts: Receipts) -> bool:
    audit = OwnAudit(file, receipts)
    deque(with_progress(audit.entries(), file.header.entries, "Verifying"), maxlen=0)
    summary = audit.summary
    checked = len(receipts) - len(weakened(receipts, summary.erased_by))
    print(f"Sound, as far as a member’s own file shows: {file.header.entries} entries, {checked} receipts checked.")
    print(f"The dice of {summary.rolls} rolls follow from their seeds, and each entry shown whole from its hash.")
    _print_signatures(summary.trust)
    _print_erasures(summary.erased_by, receipts)
    print_trust(summary.trust, summary.names, sees_every_roll=False)
    unchecked = {
        "hidden from this member": summary.hidden,
        "withheld in part, so that only the dice and the signatures are checked": summary.partly_withheld,
        "erased, by an entry that is withheld": list(file.chain.awaiting),
        "whose seed was committed to in a hidden entry": summary.uncommitted,
    }
    withheld = [f"{entries(seqs)} {why}" for why, seqs in unchecked.items() if seqs]
    if summary.trust.signatures and (summary.hidden or summary.partly_withheld):
        withheld.append("the past beyond a withheld entry, which later signatures cover only in the whole campaign")
    beyond = beyond_the_signatures(summary.trust, summary.names, file.header.entries, summary.erased_by)
    _print_unchecked(["the rules, which need the whole campaign", *withheld, *beyond])
    return False


def _print_signatures(trust: Trust) -> None:
    if trust.signatures:
        print(f"Every signature matches its command and the past that its device had seen: {trust.signatures} checked.")


def _print_unchecked(things: Iterable[str]) -> None:
    print()
    for thing in things:
        print(f"Not checked: {thing}.")


def _print_erasures(erased_by: dict[int, int], receipts: Receipts) -> None:
    if erased_by:
        print(f"{entries(list(erased_by))} had words erased.")
    for seq, last in weakened(receipts, erased_by).items():
        print(f"The receipt of entry {seq} is older than an erasure, and proves nothing up to entry {last} included.")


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
    print("\nWhat each member did by hand:")
    print_table(("member", *COLUMNS), rows)
