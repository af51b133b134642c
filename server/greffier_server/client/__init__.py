"""Greffier's Python client, and its only public Python API. See docs/bots.md."""

from greffier_server.client.errors import Alarm, BadLink, ClientError, HistoryChanged, Refused, Unreachable
from greffier_server.client.member import Client, join
from greffier_server.client.replies import Choice, Command, Die, Entry, Imported, Member, Move, RosterFile

__all__ = [
    "Alarm",
    "BadLink",
    "Choice",
    "Client",
    "ClientError",
    "Command",
    "Die",
    "Entry",
    "HistoryChanged",
    "Imported",
    "Member",
    "Move",
    "Refused",
    "RosterFile",
    "Unreachable",
    "join",
]
