"""`roster import`, `roster export` and `roster template`."""

import json
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from greffier_domain import limits
from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_server.cli.private_files import private_file
from greffier_server.cli.questions import Answer, answers_to, as_flags
from greffier_server.cli.remote import LangOption, LinkOption, at_table
from greffier_server.cli.shared import Failure, harmless, opened

if TYPE_CHECKING:
    from greffier_server.client import Client
    from greffier_server.client.replies import Imported

F = TypeVar("F", bound=str)

_TABLES: tuple[Literal["csv", "xlsx"], ...] = ("csv", "xlsx")
_FORMATS: tuple[Literal["csv", "xlsx", "json"], ...] = (*_TABLES, "json")

roster = typer.Typer(no_args_is_help=True)

SystemOption = Annotated[
    str | None, typer.Option(envvar="GREFFIER_SYSTEM", metavar="KEY", help="The game, if the campaign has several.")
]
Target = Annotated[Path, typer.Argument(metavar="FILE", help="Its extension picks the format. - prints CSV.")]


@roster.command("import")
def import_(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, xlsx or JSON, or - for standard input.")],
    link: LinkOption,
    system: SystemOption = None,
    preview: Annotated[
        bool, typer.Option("--preview", envvar="GREFFIER_PREVIEW", help="Show the sheets and store nothing.")
    ] = False,
    hidden: Annotated[
        bool, typer.Option("--hidden", envvar="GREFFIER_HIDDEN", help="Hide the sheets from the players.")
    ] = False,
    offstage: Annotated[
        bool, typer.Option("--offstage", envvar="GREFFIER_OFFSTAGE", help="Players learn nothing of these characters.")
    ] = False,
    update: Annotated[
        bool,
        typer.Option("--update", help="Change the characters that are in play, by name."),
    ] = False,
    no_owners: Annotated[bool, typer.Option("--no-owners", help="Ignore the column of players.")] = False,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="If it is not Unicode: windows-1252, mac-roman or cp850."),
    ] = None,
    choose: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN:CHOICE", help="A field or ignore for a column; blank or a number for its n/a."),
    ] = None,
    seen: Annotated[
        int | None, typer.Option(metavar="ENTRY", help="With --update: store just what that preview showed.")
    ] = None,
    lang: LangOption = None,
) -> None:
    """Add all the characters of a file to a running campaign, or none. It asks before it drops or overwrites."""
    with opened(path) as file:
        content = file.read(limits.ROSTER_BYTES + 1)

    answers: list[Answer] = []

    async def run(table: "Client") -> "Imported | Sequence[Json]":
        send = partial(
            table.import_roster,
            content,
            system=system,
            hidden=hidden,
            offstage=offstage,
            update=update,
            owners=not no_owners,
            encoding=dict(answers).get("encoding", encoding),
            choose=[*(choose or ()), *(value for name, value in answers if name == "choose")],
            seen=int(dict(answers).get("seen", seen or 0)) or None,
        )
        return await _import(send, preview=preview, update=update)

    while isinstance(done := at_table(link, lang, run), Sequence):
        answers += answers_to(done)
    for warning in done.warnings:
        print(harmless(f"Warning: {warning}"), file=sys.stderr)
    if done.namesakes:
        print("Add --update to change the characters that are already in play.", file=sys.stderr)
    count = len(done.sheets or done.characters)
    characters = f"{count} character{'s' * (count != 1)}"
    if preview:
        print(f"Would import {characters}{f' and update {len(done.updated)}' * update}. Nothing was stored.")
        if needed := [*answers, *([("seen", str(done.seen))] if done.updated and not seen else [])]:
            print(harmless(f"To store just this, replace --preview with: {as_flags(needed)}"))
    else:
        print(f"Imported {characters}{f' and updated {len(done.updated)}' * update}.")


async def _import(
    send: Callable[..., Awaitable["Imported"]], *, preview: bool, update: bool
) -> "Imported | Sequence[Json]":
    """What was done, or the questions that stand in its way."""
    from greffier_server.client import Refused

    shown = await send(preview=True) if preview or update else None
    if shown and shown.questions:
        return shown.questions
    try:
        done = shown if shown and preview else await send()
    except Refused as refused:
        if questions := list(refused.problem.get("questions", ())):
            return questions
        raise
    if shown:
        _show(shown)
    return done


def _show(previewed: "Imported") -> None:
    for change in previewed.changes:
        print(harmless(change["text"]))
    for listed in previewed.sheets:
        print(harmless(f"{listed['name']} ({listed['player']})" if "player" in listed else listed["name"]))
        beside = {field: value for field, value in listed.items() if field not in ("name", "player", "sheet")}
        for field, value in (*beside.items(), *listed["sheet"].items()):
            if value not in ("", [], {}):
                print(harmless(f"  {field}: {json.dumps(value, ensure_ascii=False)}"))


@roster.command()
def export(
    path: Target,
    link: LinkOption,
    system: SystemOption = None,
    view: Annotated[
        Literal["gm", "players"], typer.Option(envvar="GREFFIER_VIEW", help="With players, no secret character.")
    ] = "gm",
    lang: LangOption = None,
) -> None:
    """Save the characters whose sheets you may see. A GM's file says which of them are secret."""
    format = _format(path, *_FORMATS)
    asked: Literal["mine", "players"] = "players" if view == "players" else "mine"
    file = at_table(link, lang, lambda table: table.export_roster(format, system=system, view=asked))
    _save(path, file)
    if count := file.left_out:
        print(f"{count} secret {'character was' if count == 1 else 'characters were'} left out.", file=sys.stderr)


@roster.command()
def template(
    path: Target,
    system: Annotated[str, typer.Option(envvar="GREFFIER_SYSTEM", metavar="KEY", help="The game.")],
    lang: Annotated[Language, typer.Option(envvar="GREFFIER_LANG")] = "en",
) -> None:
    """Save a game's columns, with one example. Needs no server."""
    # openpyxl and the games are slow to import, and the other commands leave them to the server.
    from greffier_projections.rosters.writing import write_template
    from greffier_server.installed import installed

    _save(path, write_template(installed().games.system(system), _format(path, *_TABLES), lang))


def _format(path: Path, *formats: F) -> F:
    extension = ".csv" if str(path) == "-" else path.suffix.lower()
    for format in formats:
        if extension == f".{format}":
            return format
    raise Failure(f"the name of “{path}” must end in .{' or .'.join(formats)}")


def _save(path: Path, content: bytes) -> None:
    with private_file(path) as file:
        file.write(content)
