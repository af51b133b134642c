"""`verify`. It streams, so memory does not follow the campaign's length."""

import re
from collections import deque
from pathlib import Path
from typing import Annotated

import typer

from greffier_domain.text import Language, Text
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.own_audit import OwnAudit
from greffier_projections.audit.parallel import ParallelAudit
from greffier_projections.audit.receipts import Receipts, weakened
from greffier_projections.audit.stretches import stretch_ends, usable_cores
from greffier_server.cli.audit_report import Report
from greffier_server.cli.progress import progress_bar, with_progress
from greffier_server.cli.shared import Failure, FileArgument, named, opened
from greffier_server.installed import installed_games

_RECEIPT = re.compile(r"([1-9][0-9]{0,12}):([0-9a-f]{64})")
_VERIFYING = Text("Contrôle", "Verifying")
_NOT_SOUND = Text("Non conforme :", "Not sound:")


def verify(
    path: FileArgument,
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="SEQ:HASH", envvar="GREFFIER_RECEIPT", help="An entry as noted at the time. Repeatable."),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            envvar="GREFFIER_STRICT",
            help="Also exit 1 for withheld entries, older rules, or a receipt that an erasure weakened.",
        ),
    ] = False,
    lang: Annotated[Language, typer.Option(envvar="GREFFIER_LANG", help="The language of the summary.")] = "en",
) -> None:
    receipts = _read_receipts(receipt or [])
    try:
        with opened(path) as raw:
            file = CampaignFile(raw)
            is_vouched_for = (
                _check_own_file(file, receipts, lang)
                if file.header.member
                else _check_whole_file(file, named(path), receipts, lang)
            )
    except Unsound as unsound:
        print(_NOT_SOUND[lang], unsound)
        raise typer.Exit(1) from None
    if strict and not is_vouched_for:
        raise typer.Exit(1)


def _check_whole_file(file: CampaignFile, path: Path | None, receipts: Receipts, language: Language) -> bool:
    total = file.header.entries
    ends = stretch_ends(total, usable_cores(), storing=False)
    with (
        ParallelAudit(file, path, installed_games, ends, receipts) as audit,
        progress_bar(total, _VERIFYING[language]) as advance,
    ):
        summary = audit.verify(advance)
    Report(summary, total, receipts, language).print_whole(summary, file.header.head)
    return not summary.older and not weakened(receipts, summary.erased_by)


def _check_own_file(file: CampaignFile, receipts: Receipts, language: Language) -> bool:
    audit = OwnAudit(file, receipts)
    deque(with_progress(audit.entries(), file.header.entries, _VERIFYING[language]), maxlen=0)
    Report(audit.summary, file.header.entries, receipts, language).print_own(audit.summary, list(file.chain.awaiting))
    return False


def _read_receipts(given: list[str]) -> dict[int, str]:
    receipts: dict[int, str] = {}
    for text in given:
        found = _RECEIPT.fullmatch(text.strip().lower())
        if found is None:
            raise Failure(f"the receipt “{text}” is not SEQ:HASH, with a hash of 64 hexadecimal digits")
        if receipts.setdefault(int(found[1]), found[2]) != found[2]:
            raise Failure(f"two receipts disagree about entry {found[1]}")
    return receipts
