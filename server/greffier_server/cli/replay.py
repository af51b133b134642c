"""`replay`: a campaign file's log, or its state at any entry, with no server and no database."""

import sys
from collections import deque
from collections.abc import Iterable
from contextlib import nullcontext
from datetime import tzinfo
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import orjson
import typer

from greffier_domain.format1.missing_diffs import MissingDiffs
from greffier_domain.journal.history import Earlier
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
from greffier_projections.reports.stretch import Stretch
from greffier_projections.views.sessions import session_spans, summary_of
from greffier_projections.views.state import snapshot
from greffier_projections.visibility import GM, STRANGER, Viewer
from greffier_server.cli.private_files import private_file
from greffier_server.cli.progress import with_progress
from greffier_server.cli.shared import Failure, FileArgument, opened
from greffier_server.installed import installed


def _secrets_by_flag_only(context: typer.Context, view: str | None) -> str | None:
    """A variable that was left in the environment must not put secrets in a forum's post."""
    source = context.get_parameter_source("view")
    return None if view == "gm" and source and source.name == "ENVIRONMENT" else view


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
    view: Annotated[
        Literal["gm", "players"] | None,
        typer.Option(
            envvar="GREFFIER_VIEW",
            callback=_secrets_by_flag_only,
            help="With players, what a spectator would get. That is the default, except for text and json.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file instead.")] = None,
) -> None:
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
            chosen = _choose(list(session_spans(Earlier(journal, until or total))), session) if session else None
            is_for_players = view == "players" if view else format != "json" and FORMATS[format].is_to_share
            viewer = STRANGER.under(journal.head.register) if is_for_players else GM
            if format == "json":
                state = snapshot(journal.world(chosen["last"] if chosen else until or total), viewer)
                pieces: Iterable[bytes] = [orjson.dumps(state) + b"\n"]
            else:
                report = _report(journal, journal.world(until or total), chosen, viewer, lang, zone)
                pieces = (piece.encode() for piece in FORMATS[format].write(report))
            with private_file(output) if output else nullcontext(sys.stdout.buffer) as written:
                written.writelines(pieces)


def _report(
    journal: ScratchJournal,
    world: World,
    session: Json | None,
    viewer: Viewer,
    lang: Language | None,
    zone: tzinfo | None,
) -> Report:
    language = lang or world.register.options.language
    span = range(session["first"], session["last"] + 1) if session else range(1, world.seq + 1)
    stretch = Stretch(journal, span, world.seq, journal.amendments) if session else None
    seqs: Iterable[int] = chain(span, stretch.amended_by if stretch else ())
    if not sys.stdout.isatty():  # On a terminal the bar would tangle with the log.
        seqs = with_progress(seqs, len(span), "Writing")
    missing_diffs = MissingDiffs(world.campaign, journal, lambda: journal.amendments(1, world.seq))
    marked = (
        (next(journal.entries(seq, seq)), missing_diffs.completed(seq, journal.marks(seq), world.seq)) for seq in seqs
    )
    lines = Log(journal, world, viewer, language).lines(
        span[0] - 1, marked, lambda view: view["seq"] in span or "hidden" not in view
    )
    sheets = sheet_tables(*stretch.worlds(), viewer, language) if stretch else ()
    name, title = viewer.mask([world.register.name, session["title"] if session else ""])
    summary = summary_of(session["id"], Earlier(journal, world.seq), viewer) if session else ""
    return Report(name, language, lines, title, zone, sheets, summary=summary)


def _choose(sessions: list[Json], wanted: str) -> Json:
    found = [session for session in sessions if wanted == session["id"] or fold(wanted) == fold(session["title"])]
    if len(found) == 1:
        return found[0]
    listed = "".join(f"\n  {session['id']}  {plain(session['title'])}" for session in found or sessions)
    if found:
        raise Failure(f"several sessions are called “{wanted}”; give the id of one:{listed}")
    raise Failure(f"there is no session “{wanted}”; the file has{':' + listed if listed else ' none'}")
