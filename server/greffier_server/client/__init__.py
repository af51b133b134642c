"""Greffier's Python client, and its only public Python API. See docs/bots.md."""

from greffier_server.client.errors import BadLink, ClientError, HistoryChanged, Refused, Unreachable
from greffier_server.client.member import Client, join
from greffier_server.client.replies import Command, Die, Entry, Imported, Member

__all__ = [
    "BadLink",
    "Client",
    "ClientError",
    "Command",
    "Die",
    "Entry",
    "HistoryChanged",
    "Imported",
    "Member",
    "Refused",
    "Unreachable",
    "join",
]
