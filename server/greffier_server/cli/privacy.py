"""`mask`, `erase`, `member erase`, `member leave` and `delete`. Each says what goes and what stays, and asks first."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from greffier_domain.support.merge import Json
from greffier_domain.text import Language
from greffier_server.bootstrap import open_database
from greffier_server.cli.remote import LangOption, LinkOption, at_table, find_named, harmless
from greffier_server.cli.shared import CampaignArgument, DatabaseOption, Failure, journal_of
from greffier_server.settings import StoreSettings
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from greffier_server.storage.maintenance.catalogue import describe
from greffier_server.storage.maintenance.erasing import delete_campaign, scrub

if TYPE_CHECKING:
    from greffier_server.client import Client

commands = typer.Typer()
member = typer.Typer(no_args_is_help=True, help="Leave a campaign, or erase a member from it.")
commands.add_typer(member, name="member")

EntryArgument = Annotated[int, typer.Argument(metavar="SEQ", min=1, help="The entry's number.")]
ReasonOption = Annotated[str, typer.Option(envvar="GREFFIER_REASON", help="The table will read it.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]

_PATIENCE_SECONDS = 600


@commands.command()
def mask(
    entry: EntryArgument, reason: ReasonOption, link: LinkOption, yes: YesOption = False, lang: LangOption = None
) -> None:
    """Show an entry's free text to GMs only."""
    _send("mask", _about_entry(entry, reason=reason), link, lang, yes)


@commands.command()
def reveal(entry: EntryArgument, link: LinkOption, yes: YesOption = False, lang: LangOption = None) -> None:
    """Lift an entry's mask or, if it has none, show a private or blind entry to everyone."""
    _send("reveal", _about_entry(entry), link, lang, yes)


@commands.command()
def erase(
    entry: EntryArgument, reason: ReasonOption, link: LinkOption, yes: YesOption = False, lang: LangOption = None
) -> None:
    """Remove an entry's free text for good."""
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


@commands.command()
def delete(campaign: CampaignArgument, database: DatabaseOption = None, yes: YesOption = False) -> None:
    """Remove a whole campaign from the store for good. Servers may go on running."""
    with open_database(database, create=False) as store:
        try:
            journal = journal_of(store, campaign)
            print(harmless(f"“{describe(journal)['name']}”, {journal.seq} entries"))
            print("Its journal, its sheets and its links go for good. Exports and your own backups keep their copy.")
            _confirm(yes)
            delete_campaign(store, campaign)
        finally:  # An earlier run may have been cut short just here.
            scrub(store)
            if (folder := BackupFolder.of(StoreSettings(database=database))) and folder.holds_erased_words(store):
                print(f"The automatic backups were replaced by {folder.make(store)}.")
    print(f"Deleted the campaign {campaign}.")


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
    _confirm(yes)
    # Erasing from a long campaign rewrites much of it.
    done = at_table(link, lang, lambda table: table.send(command_type, args), patience=_PATIENCE_SECONDS)
    print(harmless(f"#{done.seq} {done.text}"))


def _confirm(yes: bool) -> None:
    if not yes and not typer.confirm("Go on?"):
        raise Failure("nothing was changed")
