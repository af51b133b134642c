"""`witness`: a player's device that runs from their own installation, and not from the host's page."""

from typing import TYPE_CHECKING

from greffier_server.cli.remote import LangOption, LinkOption, at_table
from greffier_server.cli.shared import harmless

if TYPE_CHECKING:
    from greffier_server.client import Client, Entry


def witness(link: LinkOption, lang: LangOption = None) -> None:
    async def attend(table: "Client") -> None:
        campaign = table.state["campaign"]["name"]
        if table.me.role == "player":
            _say(f"Witnessing “{campaign}” as {table.me.name}, from the device {table.fingerprint}. Ctrl+C stops.")
        else:
            _say(f"Checking each entry of “{campaign}”. Only a player’s link can also witness. Ctrl+C stops.")
        async for entry in table.entries():
            if news := _news(table, entry):
                _say(f"#{entry.seq} {news}")

    at_table(link, lang, attend, live=True, witness=True)


def _news(table: "Client", entry: "Entry") -> str | None:
    if entry.witness and entry.witness.get("fingerprint") == table.fingerprint:
        return f"witnessed: {entry.text or 'a hidden roll'}"
    return entry.text if entry.command.type == "device.enrol" else None


def _say(text: str) -> None:
    print(harmless(text), flush=True)
