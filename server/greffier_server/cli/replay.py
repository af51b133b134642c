"""`replay`: a campaign file's log, or its state at any entry, with no server and no database."""

import sys
from collections import deque
from collections.abc import Iterable
from datetime import tzinfo
from typing import Annotated, Literal

import orjson
import typer

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from greffier_projections.reports import FORMATS, FormatName
from greffier_projections.reports.log import Log
from greffier_projections.reports.markup import plain
from greffier_projections.reports.report import Report, find_zone
from greffier_projections.reports.sheet_tables import sheet_tables
from greffier_projections.views.state import snapshot
from greffier_projections.visibility import GM
from greffier_server.bootstrap import installed
from greffier_server.cli.shared import Failure, FileArgument, opened, with_progress

commands = typer.Typer()


@commands.command()
def replay(
    path: FileArgument,
    until: Annotated[
        int | None,
        typer.Option(min=1, metavar="SEQ", envvar="GREFFIER_UNTIL", help="Stop after this entry, as things were then."),
    ] = None,
    format: Annotated[
        Literal[FormatName, "json"],
        typer.Option(envvar="GREFFIER_FORMAT", help="With json, the state; with any other, the log."),
    ] = "text",
    session: Annotated[
        str | None, typer.Option(envvar="GREFFIER_SESSION", help="Only this session, by its title or its id.")
    ] = None,
    lang: Annotated[Language | None, typer.Option(envvar="GREFFIER_LANG", help="By default, the campaign's.")] = None,
    tz: Annotated[
        str | None, typer.Option(envvar="GREFFIER_TZ", help="An IANA time zone. By default, this machine's.")
    ] = None,
) -> None:
    """Verify a campaign file, then print its log or its state as a GM sees them."""
    zone = find_zone(tz) if tz else None
    if tz and zone is None:
        raise Failure(f"“{tz}” is not a time zone; write Europe/Paris, for example")
    with opened(path) as raw:
        file = CampaignFile(raw)
        total = file.header.entries
        if until and until > total:
            raise Failure(f"there is no entry {until}: the file ends at entry {total}")
        with ScratchJournal(file.header.campaign, installed().games) as journal:
            deque(with_progress(Audit(file, journal).entries(), total, "Verifying"), maxlen=0)
            chosen = _choose(journal.sessions(until or total), session) if session else None
            if format == "json":
                state = snapshot(journal.world(chosen["last"] if chosen else until or total), GM)
                sys.stdout.buffer.write(orjson.dumps(state) + b"\n")
            else:
                report = _report(journal, journal.world(until or total), chosen, lang, zone)
                sys.stdout.buffer.writelines(piece.encode() for piece in FORMATS[format].write(report))


def _report(
    journal: ScratchJournal, world: World, session: Json | None, lang: Language | None, zone: tzinfo | None
) -> Report:
    language = lang or world.register.options.language
    first, last = (session["first"], session["last"]) if session else (1, world.seq)
    entries: Iterable[Entry] = journal.entries(first, last)
    if not sys.stdout.isatty():  # On a terminal the bar would tangle with the log.
        entries = with_progress(entries, last - first + 1, "Writing")
    lines = Log(journal, world, GM, language).lines(
        first - 1,
        ((entry, journal.marks(entry.seq)) for entry in entries),
        keep=lambda view: not session or view.get("session") == session["id"],
    )
    sheets = sheet_tables(journal.world(first - 1), journal.world(last), GM, language) if session else ()
    return Report(world.register.name, language, lines, session["title"] if session else "", zone, sheets)


def _choose(sessions: list[Json], wanted: str) -> Json:
    found = [session for session in sessions if wanted == session["id"] or fold(wanted) == fold(session["title"])]
    if len(found) == 1:
        return found[0]
    listed = "".join(f"\n  {session['id']}  {plain(session['title'])}" for session in found or sessions)
    if found:
        raise Failure(f"several sessions are called “{wanted}”; give the id of one:{listed}")
    raise Failure(f"there is no session “{wanted}”; the file has{':' + listed if listed else ' none'}")
