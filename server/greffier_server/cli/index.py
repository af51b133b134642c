"""Every command, with its help. Only the one that is run is imported, so `--help` loads no game and no store."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

COMMANDS = {
    "serve": ("serve:serve", "Serve campaigns, and print the link from which a GM creates one."),
    "app": ("launcher:app", "Serve campaigns and open the host's page, or open that of the Greffier that is running."),
    "demo": ("serve:demo", "Serve a ready campaign, with characters and a played session, and print its links."),
    "admin-link": ("serve:admin_link", "Print the link that holds the admin key, from which campaigns are created."),
    "export": (
        "files:export",
        "Write a campaign's file, secrets included, to standard output or to a file that only you can read.",
    ),
    "import": ("files:import_", "Verify a campaign file, then store all of it or none. Prints a new link for each GM."),
    "verify": (
        "verify:verify",
        "Audit a campaign file offline: its chain, its signatures, its dice, and the rules run again.",
    ),
    "replay": ("replay:replay", "Verify a campaign file, then print its log or its state."),
    "renew-seeds": (
        "admin:renew_seeds",
        "Give every member a new dice seed. Run it if a store went back in time by other means than a backup.",
    ),
    "rebuild": (
        "admin:rebuild",
        "Mend the streams, snapshots and indexes from the journal alone. Play goes on meanwhile.",
    ),
    "campaigns": ("admin:campaigns", "List the campaigns, the most recently played first."),
    "games": (
        "games:games",
        "List the installed games, with their versions and packages. Exits 1 if one could not be loaded.",
    ),
    "link": ("links:link", "Print a new link for a GM, or any member, who lost theirs. The old one stops working."),
    "backup": (
        "backups:backup",
        "Copy the whole store, as of one moment, into one private file. Play goes on meanwhile.",
    ),
    "restore": (
        "backups:restore",
        "Load a backup into an empty store, or mend a damaged store with it. No sound campaign is ever replaced.",
    ),
    "check": (
        "check:check",
        "Check the whole store without changing it, and say what to do about any damage. Exits 1 if there is some.",
    ),
    "roll": ("table:roll", "Roll dice at a running table, and print the result with its receipt."),
    "watch": ("table:watch", "Print a running table's log as it grows, through cuts and restarts, until Ctrl+C."),
    "witness": (
        "witness:witness",
        "Witness the rolls of staff and check every entry, until Ctrl+C. Exits 1 if the server is caught lying.",
    ),
    "moves": (
        "table:moves",
        "List what you can do now at a running table. `greffier play` takes the code of a choice.",
    ),
    "play": ("table:play", "Make one of your moves."),
    "bot": ("table:bot", "Add a bot that has your rights, and print its link."),
    "roster": ("rosters:roster", "Import and export characters as CSV, xlsx or JSON."),
    "mask": ("privacy:mask", "Show an entry's free text to GMs only."),
    "reveal": ("privacy:reveal", "Lift an entry's mask or, if it has none, show a private or blind entry to everyone."),
    "erase": ("privacy:erase", "Remove an entry's free text for good."),
    "delete": ("delete:delete", "Remove a whole campaign from the store for good. Servers may go on running."),
    "member": ("privacy:member", "Leave a campaign, or erase a member from it."),
    "discord": ("discord:commands", "Follow a campaign in Discord, or play it there."),
}
"""By name: its module and its function, or its `Typer` if it has commands of its own; then its help."""


def load_command(name: str) -> Any:
    place, help = COMMANDS[name]
    module, attribute = place.split(":")
    found = getattr(import_module(f"{__package__}.{module}"), attribute)
    holder = typer.Typer(add_completion=False)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name, help=help)
    else:
        holder.command(name, help=help)(found)
    return typer.main.get_group(holder).commands[name]


class LazyGroup(TyperGroup):
    """It lists stand-ins that hold only a help text, and loads the real command once that is named."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = {name: TyperCommand(name, help=help) for name, (_, help) in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, stand_in, rest = super().resolve_command(ctx, args)
        return name, load_command(name) if name else stand_in, rest
