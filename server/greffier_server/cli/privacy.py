"""`mask`, `erase`, `member erase` and `member leave`. Each says what goes and what stays, and asks first."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_server.cli.remote import LangOption, LinkOption, at_table, find_named
from greffier_server.cli.shared import YesOption, confirm, harmless

if TYPE_CHECKING:
    from greffier_server.client import Client

member = typer.Typer(no_args_is_help=True)

EntryArgument = Annotated[int, typer.Argument(metavar="SEQ", min=1, help="The entry's number.")]
ReasonOption = Annotated[str, typer.Option(envvar="GREFFIER_REASON", help="The table will read it.")]

_PATIENCE_SECONDS = 600


def mask(
    entry: EntryArgument, reason: ReasonOption, link: LinkOption, yes: YesOption = False, lang: LangOption = None
) -> None:
    _send("mask", _about_entry(entry, reason=reason), link, lang, yes)


def reveal(entry: EntryArgument, link: LinkOption, yes: YesOption = False, lang: LangOption = None) -> None:
    _send("reveal", _about_entry(entry), link, lang, yes)


def erase(
    entry: EntryArgument, reason: ReasonOption, link: LinkOption, yes: YesOption = False, lang: LangOption = None
) -> None:
    _send("erase", _about_entry(entry, reason=reason), link, lang, yes)


@member.command("erase")
def erase_member(
    who: Annotated[str, typer.Argument(metavar="ID_OR_NAME", help="For one who has left, the id.")],
    link: LinkOption,
    yes: YesOption = False,
    lang: LangOption = None,
) -> None:
    """Remove a member, and erase their name and all their free text for good."""

    async def subject(table: "Client") -> tuple[str, Json]:
        members = (await table.get("state"))["state"]["members"]
        former = (await table.get("entries", author=who, limit=1))["entries"] if who not in members else []
        found = who if former else find_named(members, who, "member")
        return former[0]["author_name"] if former else members[found]["name"], {"member": found}

    _send("member.erase", subject, link, lang, yes)


@member.command()
def leave(link: LinkOption, yes: YesOption = False, lang: LangOption = None) -> None:
    """Give up the seat that the link opens."""

    async def subject(table: "Client") -> tuple[str, Json]:
        return table.me.name, {}

    _send("member.leave", subject, link, lang, yes)


_Subject = Callable[["Client"], Awaitable[tuple[str, Json]]]
"""Finds what a command is about, in words, and its arguments."""


def _about_entry(entry: int, **more: str) -> _Subject:
    async def subject(table: "Client") -> tuple[str, Json]:
        found = (await table.get(f"entries/{entry}"))["entry"]
        return f"#{entry} {found.get('text', '')}", {"entry": entry, **more}

    return subject


def _send(command_type: str, subject: _Subject, link: str, lang: Language | None, yes: bool) -> None:
    async def ask_first(table: "Client") -> Json:
        about, args = await subject(table)
        preview = await table.preview(command_type, args)
        told = about, preview.get("confirmation") or preview["text"], *preview.get("notices", ())
        print(*map(harmless, told), sep="\n")
        return args

    args = at_table(link, lang, ask_first)
    confirm(yes)
    # Erasing from a long campaign rewrites much of it.
    done = at_table(link, lang, lambda table: table.send(command_type, args), patience=_PATIENCE_SECONDS)
    print(harmless(f"#{done.seq} {done.text}"))
