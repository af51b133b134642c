"""`roll`, `watch`, `moves`, `play` and `bot`: a seat at a running table."""

import asyncio
import json
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from greffier_domain.state import Visibility
from greffier_server.cli.moves import arguments, find_choice, listed
from greffier_server.cli.remote import LangOption, LinkOption, at_table, find_named
from greffier_server.cli.shared import harmless

if TYPE_CHECKING:
    from greffier_server.client import Client, Entry


_UNMARKED = (None, "public", "standing", "entered")
"""An entry's text already tells of entered dice."""

Output = Literal["text", "json"]
OutputOption = Annotated[Output, typer.Option("--format", envvar="GREFFIER_FORMAT", help="json: one entry per line.")]


def roll(
    notation: Annotated[list[str], typer.Argument(metavar="DICE", help="Such as 2d6+1, d% or 4d6kh3.")],
    link: LinkOption,
    label: Annotated[str | None, typer.Option(envvar="GREFFIER_LABEL", help="What the roll is for.")] = None,
    character: Annotated[str | None, typer.Option(envvar="GREFFIER_CHARACTER", help="A name or an id.")] = None,
    visibility: Annotated[Visibility, typer.Option(envvar="GREFFIER_VISIBILITY")] = "public",
    to: Annotated[
        list[str] | None, typer.Option(help="Who else sees a private roll: a name or an id. Repeatable.")
    ] = None,
    output: OutputOption = "text",
    lang: LangOption = None,
) -> None:
    async def play(table: "Client") -> "Entry":
        args = {"notation": " ".join(notation), "label": label, "character": await _find(table, character)}
        members = (await table.get("state"))["state"]["members"] if to else {}
        addressees = [find_named(members, wanted, "member") for wanted in to or ()]
        given = {name: value for name, value in args.items() if value}
        return await table.send("roll", given, visibility=visibility, to=addressees)

    entry = at_table(link, lang, play)
    print(_line(entry, output))
    if output == "text":
        print(harmless(f"Receipt: {entry.seq}:{entry.hash}"))


def watch(
    link: LinkOption,
    last: Annotated[int, typer.Option(envvar="GREFFIER_LAST", min=0, help="Start this many entries back.")] = 10,
    moves: Annotated[bool, typer.Option("--moves", envvar="GREFFIER_MOVES", help="Also print your moves.")] = False,
    output: OutputOption = "text",
    lang: LangOption = None,
) -> None:
    async def tell_moves(table: "Client") -> None:
        async for waiting in table.waiting():
            print(listed(waiting, output), flush=True)

    async def tell_entries(table: "Client") -> None:
        async for entry in table.entries(after=max(table.seq - last, 0)):
            print(_line(entry, output), flush=True)

    async def follow(table: "Client") -> None:
        await asyncio.gather(tell_entries(table), *([tell_moves(table)] if moves else []))

    at_table(link, lang, follow, live=True, waiting=moves, sign=False)


def moves(link: LinkOption, output: OutputOption = "text", lang: LangOption = None) -> None:
    print(listed(at_table(link, lang, lambda table: table.moves()), output))


def play(
    code: Annotated[str, typer.Argument(metavar="CODE", help="As `greffier moves` prints it.")],
    link: LinkOption,
    added: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="What the choice needs.")] = None,
    output: OutputOption = "text",
    lang: LangOption = None,
) -> None:
    async def choose(table: "Client") -> "Entry":
        choice = find_choice(await table.moves(), code)
        return await table.play(choice, **await arguments(table, choice, added or ()))

    print(_line(at_table(link, lang, choose), output))


def bot(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As the log will show it.")], link: LinkOption
) -> None:
    print(harmless(at_table(link, None, lambda table: table.add_bot(name))))


async def _find(table: "Client", wanted: str | None) -> str | None:
    return find_named((await table.get("state"))["state"]["characters"], wanted, "character") if wanted else None


def _line(entry: "Entry", output: Output) -> str:
    if output == "json":
        return json.dumps(entry.model_dump(mode="json", exclude_unset=True))
    if entry.at is None:
        return f"#{entry.seq} (hidden)"
    trust = "server’s word" if entry.assurance == "server" else entry.assurance
    marks = "".join(f"({mark}) " for mark in (entry.visibility, entry.status, trust) if mark not in _UNMARKED)
    return harmless(f"#{entry.seq} {entry.at.astimezone():%H:%M} {marks}{entry.text}")
